package testing

import (
	"errors"
	"runtime"
	"time"
)

type T struct {
	common
	suite    *suite
	above    *T
	returned chan bool     // tells Run that the test has finished or paused; false if it should end its caller too
	resume   chan struct{} // closed to let its parallel subtests go on
	paused   []*T
}

// A suite is one pass over the tests.
type suite struct {
	selection
	deadline time.Time
	free     int // how many more tests may run at once; sequential ones use their parent's turn
	waiting  []chan struct{}
	ran      bool
}

//go:nosplit
func (s *suite) takeTurn() {
	if s.free--; s.free < 0 {
		turn := make(chan struct{})
		s.waiting = append(s.waiting, turn)
		<-turn
	}
}

//go:nosplit
func (s *suite) giveTurn() {
	if s.free++; len(s.waiting) > 0 {
		close(s.waiting[0])
		s.waiting = s.waiting[1:]
	}
}

// active holds the tests that are running, for the message about a timeout.
var active = map[*common]bool{}

func (t *T) startClock() { t.started, active[&t.common] = time.Now(), true }

func (t *T) stopClock() {
	t.duration += time.Since(t.started)
	delete(active, &t.common)
}

// runSuite runs top as the parent of the top-level tests.
func runSuite(s *suite, top func(root *T)) (passed bool) {
	root := &T{common: common{live: options.verbose}, suite: s, returned: make(chan bool, 2)}
	s.free = options.parallel - 1
	go root.execute(top)
	<-root.returned
	return !root.failed
}

// stopping is set once a test has failed under -failfast.
var stopping bool

func (t *T) Run(name string, f func(t *T)) bool {
	if t.cleaning != nil {
		panic("testing: t.Run called during t.Cleanup")
	}
	sub := &T{common: t.child(name), suite: t.suite, above: t, returned: make(chan bool, 2)}
	run, wanted := t.suite.admits(sub.name)
	if !run || stopping {
		return true
	}
	t.suite.ran = t.suite.ran || wanted
	if sub.live {
		announce(sub.name, "=== RUN   "+sub.name+"\n")
	}
	go sub.execute(f)
	if !<-sub.returned {
		runtime.Goexit()
	}
	return !sub.failed
}

func (t *T) Parallel() {
	if t.parallel {
		panic("testing: t.Parallel called multiple times")
	} else if t.exclusive {
		panic(parallelConflict)
	}
	t.parallel = true
	t.stopClock()
	if t.above.paused = append(t.above.paused, t); t.above.resume == nil {
		t.above.resume = make(chan struct{})
	}
	if t.live {
		announce(t.name, "=== PAUSE "+t.name+"\n")
	}
	t.returned <- true
	<-t.above.resume
	t.suite.takeTurn()
	if t.live {
		announce(t.name, "=== CONT  "+t.name+"\n")
	}
	t.startClock()
}

func (t *T) Deadline() (deadline time.Time, ok bool) {
	return t.suite.deadline, !t.suite.deadline.IsZero()
}

// execute is a test's goroutine. Each later step is deferred, since the one before it may leave by Goexit.
func (t *T) execute(f func(*T)) {
	defer t.finish()
	defer t.cleanUp()
	defer t.awaitParallel()
	t.startClock()
	f(t)
	t.ended = true
}

// checkParallel is what testing/cryptotest links to, since it changes the whole process as Setenv does.
func checkParallel(t *T) { t.claimProcess() }

func (t *T) awaitParallel() {
	if t.paused == nil || !t.ended {
		return
	}
	t.stopClock()
	t.suite.giveTurn()
	close(t.resume)
	for _, sub := range t.paused {
		<-sub.returned
	}
	t.suite.takeTurn()
	t.startClock()
}

func (t *T) finish() {
	failure := recover()
	t.stopClock()
	byAncestor := failure == nil && !t.ended && t.ancestorEnded()
	if byAncestor {
		t.Error(errGoexit.Error() + ": subtest may have called FailNow on a parent test")
	} else if failure == nil && !t.ended {
		failure = errGoexit
	}
	if failure != nil {
		t.collapse()
		panic(failure)
	}
	if t.above != nil {
		t.report()
	}
	t.done, stopping = true, stopping || t.failed && options.failFast
	if t.parallel {
		t.suite.giveTurn()
	}
	t.returned <- !byAncestor
}

var errGoexit = errors.New("test executed panic(nil) or runtime.Goexit")

func (t *T) ancestorEnded() bool {
	for above := t.above; above != nil; above = above.above {
		if above.ended {
			return true
		}
	}
	return false
}

// collapse reports t and all above it, since a panic is about to end the program.
func (t *T) collapse() {
	for t.Fail(); t.above != nil; t = t.above {
		t.report()
		t.above.stopClock()
		t.above.cleanUp()
	}
}
