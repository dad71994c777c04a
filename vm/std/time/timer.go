package time

import (
	"internal/godebug"
	"internal/rt"
	"unsafe"
)

// deadline returns the monotonic time after d, which is never zero.
func deadline(d Duration) int64 { return max(1, saturate(rt.Nanotime(), int64(max(d, 0)))) }

func Sleep(d Duration) {
	if d > 0 {
		for end := deadline(d); rt.Nanotime() < end; {
			rt.ParkUntil(end, "sleep")
		}
	}
}

// The machine runs timers that have a channel. This holds every Local that one was given, since they do not keep it alive.
var timerZones []*Location

// Before Go 1.23 a timer's channel was buffered, and could hold a stale value after Stop or Reset.
var buffersTimers = godebug.New("asynctimerchan").Value() == "1"

// A source keeps a timer's channel, since the user may change C. It and the blank fields below give timers the objects
// and bytes that they have in Go.
type source struct {
	channel chan Time
	_       [2]uintptr
}

func newSource(d, period Duration) *source {
	s := &source{channel: make(chan Time)}
	s.set(deadline(d), period)
	return s
}

// set schedules the next value, or none if when is zero, and reports whether one was still to be received.
func (s *source) set(when int64, period Duration) bool {
	now := Now()
	if now.loc != &localLoc && (len(timerZones) == 0 || timerZones[len(timerZones)-1] != now.loc) {
		timerZones = append(timerZones, now.loc)
	}
	channel := *(*unsafe.Pointer)(unsafe.Pointer(&s.channel))
	return rt.SetTimer(channel, when, int64(period), now.wall-uint64(now.ext), unsafe.Pointer(now.loc))
}

// A Timer has a channel or a function.
type Timer struct {
	C      <-chan Time
	source *source
	alarm
	_ [6]uintptr
}

func After(d Duration) <-chan Time { return NewTimer(d).C }

// As in Go, a Timer or a Ticker is on the heap however it is used.
//
//go:noinline
func NewTimer(d Duration) *Timer {
	if buffersTimers {
		t := &Timer{alarm: alarm{channel: make(chan Time, 1), made: true}}
		t.C = t.channel
		t.schedule(deadline(d))
		return t
	}
	s := newSource(d, 0)
	return &Timer{C: s.channel, source: s}
}

func AfterFunc(d Duration, f func()) *Timer {
	t := &Timer{alarm: alarm{run: f, made: true}}
	t.schedule(deadline(d))
	return t
}

func (t *Timer) Stop() bool            { return t.set(0, "Stop") }
func (t *Timer) Reset(d Duration) bool { return t.set(deadline(d), "Reset") }

func (t *Timer) set(when int64, method string) (wasActive bool) {
	if t.source != nil {
		return t.source.set(when, 0)
	} else if !t.made {
		panic("time: " + method + " called on uninitialized Timer")
	}
	return t.schedule(when)
}

type Ticker struct {
	C      <-chan Time
	source *source
	alarm
	_ [6]uintptr
}

func Tick(d Duration) <-chan Time {
	if d <= 0 {
		return nil
	}
	return NewTicker(d).C
}

//go:noinline
func NewTicker(d Duration) *Ticker {
	if d <= 0 {
		panic("non-positive interval for NewTicker")
	}
	if buffersTimers {
		t := &Ticker{alarm: alarm{channel: make(chan Time, 1), period: d, made: true}}
		t.C = t.channel
		t.schedule(deadline(d))
		return t
	}
	s := newSource(d, d)
	return &Ticker{C: s.channel, source: s}
}

func (t *Ticker) Stop() {
	if t.source != nil {
		t.source.set(0, 0)
	} else if t.made {
		t.schedule(0)
	}
}

func (t *Ticker) Reset(d Duration) {
	if d <= 0 {
		panic("non-positive interval for Ticker.Reset")
	} else if t.source != nil {
		t.source.set(deadline(d), d)
	} else if t.made {
		t.period = d
		t.schedule(deadline(d))
	} else {
		panic("time: Reset called on uninitialized Ticker")
	}
}
