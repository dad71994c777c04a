// Package unique interns comparable values.
package unique

import (
	"internal/rt"
	"sync"
	"unsafe"
)

// A Handle stands for a value. Two handles are equal exactly if the values that made them were.
type Handle[T comparable] struct{ value *T }

// Value returns a copy of the value that made h.
func (h Handle[T]) Value() T { return *h.value }

// A key keeps apart values of different types T, even where T is an interface.
type key[T comparable] struct{ value T }

var (
	lock sync.Mutex
	// canonical maps each key to a weak handle on the one copy of its value.
	canonical map[any]unsafe.Pointer
	// sweepAt is the size at which the entries of collected copies are next removed.
	sweepAt int
)

// Make returns the handle of value. It may be called from any goroutine. It keeps copies of the strings in value, and
// escape analysis relies on that.
func Make[T comparable](value T) Handle[T] {
	lock.Lock()
	defer lock.Unlock()
	if weak, found := canonical[key[T]{value}]; found {
		if kept := rt.WeakValue(weak); kept != nil {
			return Handle[T]{(*T)(kept)}
		}
	}
	if len(canonical) >= sweepAt {
		sweep()
	}
	kept := new(T)
	*kept = value
	rt.CloneStrings(kept)
	canonical[key[T]{*kept}] = rt.MakeWeak(unsafe.Pointer(kept))
	return Handle[T]{kept}
}

// sweep makes a new map, since a key that holds a NaN can't be deleted.
func sweep() {
	live := map[any]unsafe.Pointer{}
	for key, weak := range canonical {
		if rt.WeakValue(weak) != nil {
			live[key] = weak
		}
	}
	canonical, sweepAt = live, 2*len(live)+64
}
