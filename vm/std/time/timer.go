package time

import (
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

// setChannel schedules c's next value, or none if when is zero, and reports whether one was still to be received.
func setChannel(c <-chan Time, when int64, period Duration) bool {
	now := Now()
	if now.loc != &localLoc && (len(timerZones) == 0 || timerZones[len(timerZones)-1] != now.loc) {
		timerZones = append(timerZones, now.loc)
	}
	channel := *(*unsafe.Pointer)(unsafe.Pointer(&c))
	return rt.SetTimer(channel, when, int64(period), now.wall-uint64(now.ext), unsafe.Pointer(now.loc))
}

// A Timer has a channel or a function. Its channel is kept twice, since the user may change C.
type Timer struct {
	C       <-chan Time
	channel <-chan Time
	alarm
}

func After(d Duration) <-chan Time { return NewTimer(d).C }

func NewTimer(d Duration) *Timer {
	c := make(chan Time)
	setChannel(c, deadline(d), 0)
	return &Timer{C: c, channel: c}
}

func AfterFunc(d Duration, f func()) *Timer {
	t := &Timer{alarm: alarm{run: f, made: true}}
	t.schedule(deadline(d))
	return t
}

func (t *Timer) Stop() bool            { return t.set(0, "Stop") }
func (t *Timer) Reset(d Duration) bool { return t.set(deadline(d), "Reset") }

func (t *Timer) set(when int64, method string) (wasActive bool) {
	if t.channel != nil {
		return setChannel(t.channel, when, 0)
	} else if !t.made {
		panic("time: " + method + " called on uninitialized Timer")
	}
	return t.schedule(when)
}

type Ticker struct {
	C       <-chan Time
	channel <-chan Time
}

func Tick(d Duration) <-chan Time {
	if d <= 0 {
		return nil
	}
	return NewTicker(d).C
}

func NewTicker(d Duration) *Ticker {
	if d <= 0 {
		panic("non-positive interval for NewTicker")
	}
	c := make(chan Time)
	setChannel(c, deadline(d), d)
	return &Ticker{c, c}
}

func (t *Ticker) Stop() {
	if t.channel != nil {
		setChannel(t.channel, 0, 0)
	}
}

func (t *Ticker) Reset(d Duration) {
	if d <= 0 {
		panic("non-positive interval for Ticker.Reset")
	} else if t.channel == nil {
		panic("time: Reset called on uninitialized Ticker")
	}
	setChannel(t.channel, deadline(d), d)
}
