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
	wall := int64(now.wall&^monotonic) - now.ext
	channel := *(*unsafe.Pointer)(unsafe.Pointer(&s.channel))
	return rt.SetTimer(channel, rt.TimerSetting{When: when, Period: int64(period), Wall: wall, Zone: unsafe.Pointer(now.loc)})
}

// A Timer has a channel or a function.
type Timer struct {
	C      <-chan Time
	source *source
	alarm  rt.Alarm
	_      [5]uintptr
}

func After(d Duration) <-chan Time { return NewTimer(d).C }

// As in Go, a Timer or a Ticker is on the heap however it is used.
//
//go:noinline
func NewTimer(d Duration) *Timer {
	if buffersTimers {
		c := make(chan Time, 1)
		t := &Timer{C: c, alarm: rt.Alarm{Ring: sendTime, Arg: c, Clock: &rt.RealClock}}
		t.alarm.Set(deadline(d), 0)
		return t
	}
	s := newSource(d, 0)
	return &Timer{C: s.channel, source: s}
}

func AfterFunc(d Duration, f func()) *Timer {
	t := &Timer{alarm: rt.Alarm{Ring: goFunc, Arg: f, Clock: &rt.RealClock}}
	t.alarm.Set(deadline(d), 0)
	return t
}

func goFunc(f any, _ uintptr, _ int64) { go f.(func())() }

// sendTime drops the value if the last one hasn't been received.
func sendTime(channel any, _ uintptr, _ int64) {
	select {
	case channel.(chan Time) <- Now():
	default:
	}
}

func (t *Timer) Stop() bool            { return t.set(0, "Stop") }
func (t *Timer) Reset(d Duration) bool { return t.set(deadline(d), "Reset") }

func (t *Timer) set(when int64, method string) (wasActive bool) {
	if t.source != nil {
		return t.source.set(when, 0)
	} else if t.alarm.Ring == nil {
		panic("time: " + method + " called on uninitialized Timer")
	}
	return t.alarm.Set(when, 0)
}

type Ticker struct {
	C      <-chan Time
	source *source
	alarm  rt.Alarm
	_      [5]uintptr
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
		c := make(chan Time, 1)
		t := &Ticker{C: c, alarm: rt.Alarm{Ring: sendTime, Arg: c, Clock: &rt.RealClock}}
		t.alarm.Set(deadline(d), int64(d))
		return t
	}
	s := newSource(d, d)
	return &Ticker{C: s.channel, source: s}
}

func (t *Ticker) Stop() {
	if t.source != nil {
		t.source.set(0, 0)
	} else if t.alarm.Ring != nil {
		t.alarm.Set(0, 0)
	}
}

func (t *Ticker) Reset(d Duration) {
	if d <= 0 {
		panic("non-positive interval for Ticker.Reset")
	} else if t.source != nil {
		t.source.set(deadline(d), d)
	} else if t.alarm.Ring != nil {
		t.alarm.Set(deadline(d), int64(d))
	} else {
		panic("time: Reset called on uninitialized Ticker")
	}
}
