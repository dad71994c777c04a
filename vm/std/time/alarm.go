package time

import "internal/rt"

// An alarm starts a function at a time, or sends the time on a buffered channel. One goroutine, the clock, serves them all. It waits with a deadline only while
// there are alarms, so it hides no deadlock.
type alarm struct {
	run     func()
	channel chan Time
	when    int64
	period  Duration // after which the channel gets the time again, unless it is zero
	slot    int      // one more than its index in alarms, or zero
	made    bool
}

// A binary heap, the earliest first.
var alarms []*alarm

var clock rt.G
var clockStarted bool

// schedule moves the alarm to when, or removes it if that is zero. It reports whether the alarm was pending.
//
//go:nosplit
func (a *alarm) schedule(when int64) (wasPending bool) {
	wasPending, wasFirst := a.slot != 0, a.slot == 1
	if wasPending {
		a.remove()
	}
	if when != 0 {
		a.when = when
		alarms = append(alarms, a)
		a.settle(len(alarms))
	}
	if !clockStarted {
		clockStarted = true
		go ring()
		// Until it has run, it counts as one of the program's goroutines.
		for clock == 0 {
			rt.Yield()
		}
	} else if clock != 0 && (wasFirst || a.slot == 1) {
		rt.Ready(clock)
	}
	return wasPending
}

//go:nosplit
func (a *alarm) remove() {
	last := alarms[len(alarms)-1]
	alarms[len(alarms)-1] = nil
	if alarms = alarms[:len(alarms)-1]; last != a {
		last.settle(a.slot)
	}
	a.slot = 0
}

// settle puts a in the heap, starting from a vacant slot.
//
//go:nosplit
func (a *alarm) settle(slot int) {
	for {
		next := slot / 2
		if next == 0 || alarms[next-1].when <= a.when {
			if next = 2 * slot; next < len(alarms) && alarms[next].when < alarms[next-1].when {
				next++
			}
			if next > len(alarms) || alarms[next-1].when >= a.when {
				break
			}
		}
		alarms[slot-1] = alarms[next-1]
		alarms[slot-1].slot, slot = slot, next
	}
	alarms[slot-1], a.slot = a, slot
}

func ring() {
	rt.Daemon()
	clock = rt.Current()
	for {
		go nextDue()()
	}
}

//go:nosplit
func nextDue() func() {
	for {
		if len(alarms) == 0 {
			rt.Park("timer")
		} else if first := alarms[0]; first.when > rt.Nanotime() {
			rt.ParkUntil(first.when, "timer")
		} else if first.remove(); first.channel == nil {
			return first.run
		} else {
			first.send()
		}
	}
}

// send drops the value if the last one hasn't been received, and skips the periods that have been missed.
//
//go:nosplit
func (a *alarm) send() {
	if period := int64(a.period); period != 0 {
		a.schedule(saturate(a.when, (rt.Nanotime()-a.when)/period*period+period))
	}
	select {
	case a.channel <- Now():
	default:
	}
}
