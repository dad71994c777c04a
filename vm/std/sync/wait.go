package sync

import (
	"internal/rt"
	"unsafe"
)

type WaitGroup struct {
	count   int64
	waiting queue
}

//go:nosplit
func (wg *WaitGroup) Add(delta int) {
	if wg.count += int64(delta); wg.count < 0 {
		panic("sync: negative WaitGroup counter")
	} else if wg.count == 0 {
		wakeAll(&wg.waiting)
	}
}

func (wg *WaitGroup) Done() { wg.Add(-1) }

//go:nosplit
func (wg *WaitGroup) Wait() {
	if wg.count != 0 {
		wait(&wg.waiting, "sync.WaitGroup.Wait")
	}
}

func (wg *WaitGroup) Go(f func()) {
	wg.Add(1)
	go func() {
		defer func() {
			// A panic must end the program before a waiter can go on and exit with success.
			if failure := recover(); failure != nil {
				panic(failure)
			}
			wg.Done()
		}()
		f()
	}()
}

// Unlocking L may run any code, so a goroutine takes a ticket first, and does not park if its ticket is called meanwhile.
type Cond struct {
	L       Locker
	home    uintptr // where it was first used
	issued  uint64
	called  uint64
	parked  uint64 // how many tickets have reached waiting
	waiting queue
}

func NewCond(l Locker) *Cond { return &Cond{L: l} }

//go:nosplit
func (c *Cond) checkHome() {
	if here := uintptr(unsafe.Pointer(c)); c.home == 0 {
		c.home = here
	} else if c.home != here {
		panic("sync.Cond is copied")
	}
}

func (c *Cond) Wait() {
	c.checkHome()
	ticket := c.issued
	c.issued++
	c.L.Unlock()
	c.park(ticket)
	c.L.Lock()
}

// park keeps the queue in the order of the tickets, by letting holders of earlier ones join it first.
//
//go:nosplit
func (c *Cond) park(ticket uint64) {
	for ticket >= c.called {
		if c.parked = max(c.parked, c.called); c.parked == ticket {
			c.parked++
			wait(&c.waiting, "sync.Cond.Wait")
			return
		}
		rt.Yield()
	}
}

//go:nosplit
func (c *Cond) Signal() {
	c.checkHome()
	if c.called < c.issued {
		if c.called++; c.waiting != 0 {
			rt.Ready(dequeue(&c.waiting))
		}
	}
}

//go:nosplit
func (c *Cond) Broadcast() {
	c.checkHome()
	c.called = c.issued
	wakeAll(&c.waiting)
}

type Once struct {
	done bool
	turn Mutex
}

func (o *Once) Do(f func()) {
	if !o.done {
		o.first(f)
	}
}

func (o *Once) first(f func()) {
	o.turn.Lock()
	defer func() {
		o.done = true
		o.turn.Unlock()
	}()
	if !o.done {
		f()
	}
}

// A memo runs something once, and repeats its panic, if it had one, to every caller.
type memo struct {
	once     Once
	returned bool
	failure  any
}

func (m *memo) run(f func()) {
	m.once.Do(func() {
		defer func() {
			// Panicking here keeps the first caller's trace.
			if m.failure = recover(); m.failure != nil {
				panic(m.failure)
			}
		}()
		f()
		m.returned = true
	})
	if !m.returned {
		panic(m.failure)
	}
}

func OnceFunc(f func()) func() {
	state := struct {
		memo
		f func()
	}{f: f}
	return func() {
		if !state.returned {
			state.run(func() { state.f(); state.f = nil })
		}
	}
}

func OnceValue[T any](f func() T) func() T {
	state := struct {
		memo
		f     func() T
		value T
	}{f: f}
	return func() T {
		if !state.returned {
			state.run(func() { state.value, state.f = state.f(), nil })
		}
		return state.value
	}
}

func OnceValues[T1, T2 any](f func() (T1, T2)) func() (T1, T2) {
	state := struct {
		memo
		f      func() (T1, T2)
		first  T1
		second T2
	}{f: f}
	return func() (T1, T2) {
		if !state.returned {
			state.run(func() { state.first, state.second = state.f(); state.f = nil })
		}
		return state.first, state.second
	}
}
