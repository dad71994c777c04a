package rt

import "unsafe"

// A TimerSetting says when a timer's channel gives values, and how to make them.
type TimerSetting struct {
	// From the time When, which is zero for never, one value waits to be received. Once it has been, When moves to its
	// next future multiple of Period, or to zero if Period is zero.
	When, Period int64
	// Wall is the Unix time, in nanoseconds, at which the clock read zero.
	Wall   int64
	Zone   unsafe.Pointer
	Layout TimeLayout
}

// A TimeLayout is a way in which a time.Time holds a time.
type TimeLayout int

const (
	BuiltInTime TimeLayout = iota
	GoTime
	GoTimeWithoutMonotonic
)

// A channel doesn't keep its zone alive, so these hold each that one was given. Few programs have more than one.
var (
	firstZone  unsafe.Pointer
	laterZones []unsafe.Pointer
)

// SetTimer turns an empty channel of time.Time into an unbuffered timer, or changes its setting, and says whether a value
// was still to be received. Only a blocked receiver keeps such a channel alive, or puts off a deadlock. It goes by the
// clock of the bubble that it was made in, if any.
//
//go:nosplit
func SetTimer(channel unsafe.Pointer, setting TimerSetting) (wasSet bool) {
	if zone := setting.Zone; firstZone == nil {
		firstZone = zone
	} else if zone != firstZone && (len(laterZones) == 0 || laterZones[len(laterZones)-1] != zone) {
		laterZones = append(laterZones, zone)
	}
	return setTimer(channel, &setting)
}

//go:noescape
func setTimer(channel unsafe.Pointer, setting *TimerSetting) bool
