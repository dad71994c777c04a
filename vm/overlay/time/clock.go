package time

import (
	"internal/host"
	"internal/rt"
)

func now() (sec int64, nsec int32, mono int64) {
	wall := host.UnixNanos()
	return wall / 1e9, int32(wall % 1e9), rt.Nanotime()
}

// The monotonic clock starts with the program already, and the machine makes timers' values from it.
var startNano int64

func runtimeNow() (sec int64, nsec int32, mono int64) {
	if b := rt.CurrentBubble(); b != nil {
		return b.Now / 1e9, int32(b.Now % 1e9), 0
	}
	return now()
}

func runtimeNano() int64 {
	if b := rt.CurrentBubble(); b != nil {
		return b.Now
	}
	return rt.Nanotime()
}

func runtimeIsBubbled() bool { return rt.CurrentBubble() != nil }

func Sleep(d Duration) {
	if d <= 0 {
		return
	}
	if b := rt.CurrentBubble(); b != nil {
		b.SleepUntil(when(d))
	} else {
		rt.ParkUntil(when(d), "sleep")
	}
}
