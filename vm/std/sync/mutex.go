package sync

import "internal/rt"

type Locker interface {
	Lock()
	Unlock()
}

// Its fields have the names and nesting that fmt shows in Go.
type Mutex struct {
	_  struct{}
	mu struct {
		state int32
		sema  queue
	}
}

// The bits of a Mutex's state. An unlock wakes one waiter to compete with running goroutines, since handing the lock over
// each time would cost a switch per lock from then on. A waiter that loses is handed it next time.
const (
	held      = 1 << iota
	contended // an unlock has someone to wake
	owed      // the first waiter has lost once
	waking    // a woken waiter has yet to run, so no other need be woken
)

//go:nosplit
func (m *Mutex) Lock() {
	if m.mu.state == 0 {
		m.mu.state = held
		return
	}
	m.contend()
}

//go:nosplit
func (m *Mutex) contend() {
	if m.mu.state&held != 0 {
		m.mu.state |= contended
		wait(&m.mu.sema, "sync.Mutex.Lock")
		if m.mu.state &^= waking; m.mu.state&held != 0 {
			m.mu.state |= contended | owed
			enlist(&m.mu.sema, true)
			park(&m.mu.sema, "sync.Mutex.Lock")
		}
		if m.mu.sema != 0 {
			m.mu.state |= contended
		}
	}
	m.mu.state |= held
}

//go:nosplit
func (m *Mutex) TryLock() bool {
	free := m.mu.state&held == 0
	m.mu.state |= held
	return free
}

//go:nosplit
func (m *Mutex) Unlock() {
	if m.mu.state == held {
		m.mu.state = 0
		return
	}
	m.pass()
}

//go:nosplit
func (m *Mutex) pass() {
	switch state := m.mu.state; {
	case state&held == 0:
		rt.Fatal("sync: unlock of unlocked mutex")
	case state&owed != 0:
		m.mu.state = held
		rt.Ready(dequeue(&m.mu.sema))
	case state&waking != 0 || m.mu.sema == 0:
		m.mu.state = state & waking
	default:
		m.mu.state = waking
		rt.Ready(dequeue(&m.mu.sema))
	}
}

// Writers take turns by a Mutex. The one that has it shuts out new readers, and waits for those inside.
type RWMutex struct {
	turn    Mutex
	readers int32
	writing bool
	late    queue // readers that came after the writer
	writer  queue
}

//go:nosplit
func (rw *RWMutex) RLock() {
	if !rw.writing {
		rw.readers++
		return
	}
	rw.awaitWriter()
}

//go:nosplit
func (rw *RWMutex) awaitWriter() {
	if rw.writing {
		wait(&rw.late, "sync.RWMutex.RLock")
	} else {
		rw.readers++
	}
}

//go:nosplit
func (rw *RWMutex) TryRLock() bool {
	if !rw.writing {
		rw.readers++
	}
	return !rw.writing
}

//go:nosplit
func (rw *RWMutex) RUnlock() {
	if rw.readers--; rw.readers < 0 {
		rt.Fatal("sync: RUnlock of unlocked RWMutex")
	} else if rw.readers == 0 && rw.writer != 0 {
		rt.Ready(dequeue(&rw.writer))
	}
}

//go:nosplit
func (rw *RWMutex) Lock() {
	rw.turn.Lock()
	if rw.writing = true; rw.readers > 0 {
		wait(&rw.writer, "sync.RWMutex.Lock")
	}
}

//go:nosplit
func (rw *RWMutex) TryLock() bool {
	if !rw.turn.TryLock() {
		return false
	}
	if rw.readers == 0 {
		rw.writing = true
		return true
	}
	rw.turn.Unlock()
	return false
}

//go:nosplit
func (rw *RWMutex) Unlock() {
	if !rw.writing || rw.readers > 0 {
		rt.Fatal("sync: Unlock of unlocked RWMutex")
	}
	if rw.writing = false; rw.late != 0 {
		rw.readers = wakeAll(&rw.late)
	}
	rw.turn.Unlock()
}

type rlocker RWMutex

func (rw *RWMutex) RLocker() Locker { return (*rlocker)(rw) }
func (r *rlocker) Lock()            { (*RWMutex)(r).RLock() }
func (r *rlocker) Unlock()          { (*RWMutex)(r).RUnlock() }
