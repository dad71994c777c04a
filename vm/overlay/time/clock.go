package time

import (
	"internal/host"
	"internal/rt"
)

func now() (sec int64, nsec int32, mono int64) {
	wall := host.UnixNanos()
	return wall / 1e9, int32(wall % 1e9), rt.Nanotime()
}

func runtimeNow() (sec int64, nsec int32, mono int64) { return now() }
func runtimeNano() int64                              { return rt.Nanotime() }
func runtimeIsBubbled() bool                          { return false }

func Sleep(d Duration) {
	if d > 0 {
		rt.ParkUntil(when(d), "sleep")
	}
}
