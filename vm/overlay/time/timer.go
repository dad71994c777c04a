package time

import (
	"internal/rt"
	"unsafe"
)

// A wholeTimer is the object that a Timer or a Ticker is the start of. It has the size of Go's.
type wholeTimer struct {
	Timer
	alarm   rt.Alarm
	channel unsafe.Pointer
	_       [4]uintptr
}

func newTimer(when, period int64, f func(any, uintptr, int64), arg any, channel unsafe.Pointer) *Timer {
	t := &wholeTimer{Timer: Timer{initTimer: true}, alarm: rt.Alarm{Ring: f, Arg: arg, Clock: &rt.RealClock}, channel: channel}
	resetTimer(&t.Timer, when, period)
	return &t.Timer
}

func stopTimer(t *Timer) bool { return resetTimer(t, 0, 0) }

//go:nosplit
func resetTimer(timer *Timer, when, period int64) (wasActive bool) {
	t := (*wholeTimer)(unsafe.Pointer(timer))
	if t.channel != nil {
		select {
		case <-t.alarm.Arg.(chan Time):
			wasActive = true
		default:
		}
	}
	return t.alarm.Set(when, period) || wasActive
}
