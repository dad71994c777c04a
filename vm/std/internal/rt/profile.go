package rt

import "unsafe"

// Labels returns a goroutine's profiling labels, which it passes on to those that it starts.
func Labels(g G) unsafe.Pointer

// SetLabels changes those of the running goroutine.
func SetLabels(labels unsafe.Pointer)

// NextGoroutine steps through the program's goroutines, from zero and back to it. The caller must be pinned.
func NextGoroutine(after G) G

// StackOf fills pcs with a goroutine's calls, innermost first, and returns how many it wrote.
//
//go:noescape
func StackOf(g G, pcs []uintptr) int

// Goroutines counts all that have been started, and those that are in each state. The running one is runnable.
func Goroutines() (started, runnable, parked, inSystemCalls uint64)

// A HeapSite has the exact counts of one place in the user's code, library calls from there included.
type HeapSite struct {
	PC                       uintptr // zero for what has no such place
	Objects, Bytes           int64
	InUseObjects, InUseBytes int64
}

// HeapSites returns every site that has allocated. Sites are told apart from the start if the user's code imports
// runtime/pprof or net/http/pprof, and otherwise from the first call of this.
func HeapSites() []HeapSite {
	const spare, words = 16, int(unsafe.Sizeof(HeapSite{}) / 8)
	for n := heapSites(nil); ; {
		sites := make([]HeapSite, n+spare)
		if n = heapSites(unsafe.Slice((*uint64)(unsafe.Pointer(&sites[0])), len(sites)*words)); n <= len(sites) {
			return sites[:n]
		}
	}
}

//go:noescape
func heapSites(words []uint64) int

// LastCollection returns the bytes that the latest collection found alive, and those of the stacks and variables.
func LastCollection() (live, roots uint64)

// Watches counts the finalizers and cleanups that have been started, and those that wait their turn.
func Watches() (finalized, dueFinalizers, cleaned, dueCleanups uint64)

// Counters has the function that reads each of runtime/metrics' counts of GODEBUG settings, by the metric's name.
var Counters map[string]func() uint64
