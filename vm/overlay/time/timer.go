package time

import (
	"internal/host"
	"internal/rt"
	"unsafe"
)

// A wholeTimer is the object that a Timer or a Ticker is the start of. It has the size of Go's.
type wholeTimer struct {
	Timer
	// The machine runs the timer if it has this channel, and then the alarm is never set. AfterFunc has none, and nor
	// does any timer under GODEBUG=asynctimerchan=1.
	channel unsafe.Pointer
	alarm   rt.Alarm
	bubble  *rt.Bubble
	_       [3]uintptr
}

func newTimer(when, period int64, f func(any, uintptr, int64), arg any, channel unsafe.Pointer) *Timer {
	if asynctimerchan.Value() == "2" {
		// Go's runtime has this second way to buffer channels, for debugging itself.
		channel = nil
	}
	t := &wholeTimer{Timer: Timer{initTimer: true}, channel: channel, bubble: rt.CurrentBubble()}
	t.alarm = rt.Alarm{Ring: f, Arg: arg, Clock: &rt.RealClock}
	if t.bubble != nil {
		t.alarm.Clock = &t.bubble.Clock
	}
	t.set(when, period, "reset")
	return &t.Timer
}

func stopTimer(t *Timer) bool { return (*wholeTimer)(unsafe.Pointer(t)).set(0, 0, "stop") }

func resetTimer(t *Timer, when, period int64) bool {
	return (*wholeTimer)(unsafe.Pointer(t)).set(when, period, "reset")
}

func (t *wholeTimer) set(when, period int64, verb string) (wasActive bool) {
	if t.bubble != nil && rt.CurrentBubble() == nil {
		rt.Fatal(verb + " of synctest timer from outside bubble")
	}
	if t.channel == nil {
		return t.alarm.Set(when, period)
	}
	setting := rt.TimerSetting{When: when, Period: period, Zone: unsafe.Pointer(Local), Layout: rt.GoTimeWithoutMonotonic}
	if t.bubble == nil {
		setting.Wall, setting.Layout = host.UnixNanos()-rt.Nanotime(), rt.GoTime
	} else if when != 0 && when <= t.bubble.Now {
		defer t.bubble.NoteTimer()
	}
	return rt.SetTimer(t.channel, setting)
}
