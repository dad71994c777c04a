package rt

import "unsafe"

// A Bubble is a group of goroutines whose clock moves only when all of them are durably blocked: each waits for
// something that only another of them, or that clock, can bring about.
type Bubble struct {
	Now    int64 // in Unix nanoseconds; the machine reads it
	Clock  Clock
	waiter G
	done   bool
}

// CurrentBubble returns the running goroutine's bubble, or nil.
func CurrentBubble() *Bubble

func enterBubble(b *Bubble)
func leaveBubble() (othersRemain bool)

// bubbleIsQuiet says whether all the others are durably blocked. The machine readies the root once they are.
func bubbleIsQuiet() bool

// serveBubbleTimers wakes those who wait for a channel's timer that is due, and returns the time of the next, or zero.
func serveBubbleTimers() (next int64)

// RunBubble runs f in a new bubble, and keeps its clock. It returns when nothing more can happen there, and says whether
// f has ended, and whether goroutines were left blocked.
func RunBubble(start int64, f func()) (ended, blocked bool) {
	b := &Bubble{Now: start, Clock: Clock{ringer: Current(), started: true}}
	enterBubble(b)
	go func() {
		defer func() { b.done = true }()
		f()
	}()
	for b.step() {
	}
	blocked = leaveBubble()
	b.Clock.ringer = 0
	KeepAlive(unsafe.Pointer(b))
	return b.done, blocked
}

// step does the next thing that is up to the root, and says whether there was one.
//
//go:nosplit
func (b *Bubble) step() bool {
	next := b.Clock.ringDue(b.Now)
	if timer := serveBubbleTimers(); timer != 0 && (next == 0 || timer < next) {
		next = timer
	}
	switch {
	case !bubbleIsQuiet():
		Park("synctest.Run")
	case b.waiter != 0:
		Ready(b.waiter)
		b.waiter = 0
	case b.done || next == 0:
		return false
	default:
		b.Now = next
	}
	return true
}

// Wait blocks until all the bubble's other goroutines are durably blocked. It says no if one is waiting already.
//
//go:nosplit
func (b *Bubble) Wait() bool {
	if b.waiter != 0 {
		return false
	}
	b.waiter = Current()
	Park("synctest.Wait")
	return true
}

// SleepUntil blocks until the bubble's clock has reached when.
//
//go:nosplit
func (b *Bubble) SleepUntil(when int64) {
	// Stacks never move, and the alarm has left the clock before this frame ends.
	sleeper := Current()
	alarm := Alarm{Ring: wake, Arg: (*G)(NoEscape(unsafe.Pointer(&sleeper))), Clock: &b.Clock}
	(*Alarm)(NoEscape(unsafe.Pointer(&alarm))).Set(when, 0)
	Park("sleep")
	KeepAlive(unsafe.Pointer(&alarm))
}

func wake(sleeper any, _ uintptr, _ int64) { Ready(*sleeper.(*G)) }

// NoteTimer has the root look at the channels' timers, one of which may have become due.
func (b *Bubble) NoteTimer() {
	if b.Clock.ringer != 0 {
		Ready(b.Clock.ringer)
	}
}
