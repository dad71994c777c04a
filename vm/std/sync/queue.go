// Package sync offers locks and the like.
//
// One thread runs all goroutines, so code that calls nothing and has no branch is atomic, and so is a //go:nosplit function
// up to where it parks. The types have Go's sizes, and hold pointers only where Go's do.
package sync

import (
	"internal/rt"
	"unsafe"
)

// A queue is a line of parked goroutines: the index of the last in a ring of waiters, or zero for none. Being a number,
// it lets a lock lie anywhere, and waiting allocates nothing once the table has grown.
type queue = uint32

type waiter struct {
	g    rt.G
	next uint32
}

// The first waiter is not used, except that its next starts the list of free ones.
var waiters []waiter

// enlist puts the running goroutine at the back of q, or at the front. It must then park.
//
//go:nosplit
func enlist(q *queue, front bool) {
	if waiters == nil {
		waiters = make([]waiter, 1, 64)
	}
	self := waiters[0].next
	if self == 0 {
		self = uint32(len(waiters))
		waiters = append(waiters, waiter{})
	}
	waiters[0].next = waiters[self].next
	last := *q
	if last == 0 {
		waiters[self] = waiter{rt.Current(), self}
	} else {
		waiters[self] = waiter{rt.Current(), waiters[last].next}
		waiters[last].next = self
	}
	if last == 0 || !front {
		*q = self
	}
}

//go:nosplit
func wait(q *queue, reason string) {
	enlist(q, false)
	park(q, reason)
}

//go:nosplit
func park(q *queue, reason string) {
	rt.ParkFor(unsafe.Pointer(q), reason)
	rt.KeepAlive(unsafe.Pointer(q))
}

// dequeue removes the first of q, which is not empty.
//
//go:nosplit
func dequeue(q *queue) rt.G {
	last := *q
	first := waiters[last].next
	if first == last {
		*q = 0
	}
	waiters[last].next = waiters[first].next
	waiters[first].next = waiters[0].next
	waiters[0].next = first
	return waiters[first].g
}

//go:nosplit
func wakeAll(q *queue) (count int32) {
	for ; *q != 0; count++ {
		rt.Ready(dequeue(q))
	}
	return count
}
