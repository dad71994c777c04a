package sync

import (
	"internal/rt"
	"unsafe"
)

func throw(message string) { rt.Fatal(message) }
func fatal(message string) { rt.Fatal(message) }

func runtime_Semacquire(s *uint32) { rt.Acquire(s, "semacquire", false) }
func runtime_SemacquireWaitGroup(s *uint32, durable bool) {
	if durable {
		rt.Acquire(s, "sync.WaitGroup.Wait (durable)", false)
	} else {
		rt.Acquire(s, "sync.WaitGroup.Wait", false)
	}
}
func runtime_SemacquireRWMutexR(s *uint32, first bool, _ int) {
	rt.Acquire(s, "sync.RWMutex.RLock", first)
}
func runtime_SemacquireRWMutex(s *uint32, first bool, _ int) {
	rt.Acquire(s, "sync.RWMutex.Lock", first)
}
func runtime_Semrelease(s *uint32, _ bool, _ int) { rt.Release(s) }

// Each waiter of a Cond takes a ticket, and waits until the count of notifications has passed it.

func runtime_notifyListCheck(uintptr) {}

//go:nosplit
func runtime_notifyListAdd(l *notifyList) uint32 {
	l.wait++
	return l.wait - 1
}

//go:nosplit
func runtime_notifyListWait(l *notifyList, ticket uint32) {
	if int32(ticket-l.notify) >= 0 {
		rt.ParkOn(unsafe.Pointer(l), ticket, "sync.Cond.Wait", false)
		rt.KeepAlive(unsafe.Pointer(l))
	}
}

//go:nosplit
func runtime_notifyListNotifyOne(l *notifyList) {
	if l.notify != l.wait {
		rt.WakeOne(unsafe.Pointer(l), l.notify)
		l.notify++
	}
}

//go:nosplit
func runtime_notifyListNotifyAll(l *notifyList) {
	for ; l.notify != l.wait; l.notify++ {
		rt.WakeOne(unsafe.Pointer(l), l.notify)
	}
}
