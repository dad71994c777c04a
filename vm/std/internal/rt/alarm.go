package rt

// An Alarm has a function called at a time, which must not block.
type Alarm struct {
	// Ring is given Arg, zero, and the nanoseconds by which it is late.
	Ring   func(arg any, _ uintptr, delay int64)
	Arg    any
	Clock  *Clock
	when   int64
	period int64
	rank   uint32 // orders the alarms of one time
	slot   int32  // one more than its index in its clock's heap, or zero
}

// A Clock has one goroutine that rings all of its alarms. That waits with a deadline only while there are alarms, so it
// hides no deadlock.
type Clock struct {
	alarms  []*Alarm // a binary heap, the earliest first
	ringer  G
	started bool
}

// RealClock keeps the time of Nanotime.
var RealClock Clock

// Set moves the alarm to when, or removes it if that is zero. It rings again after each period, unless that is zero. The
// result says whether the alarm was pending.
//
//go:nosplit
func (a *Alarm) Set(when, period int64) (wasPending bool) {
	c := a.Clock
	wasPending, wasFirst := a.slot != 0, a.slot == 1
	if wasPending {
		c.remove(a)
	}
	if a.period = period; when != 0 {
		c.add(a, when)
	}
	if !c.started {
		c.started = true
		go ringRealAlarms()
		// Until it has run, it counts as one of the program's goroutines.
		for c.ringer == 0 {
			Yield()
		}
	} else if c.ringer != 0 && (wasFirst || a.slot == 1) {
		Ready(c.ringer)
	}
	return wasPending
}

//go:nosplit
func ringRealAlarms() {
	Daemon()
	RealClock.ringer = Current()
	for {
		if next := RealClock.ringDue(Nanotime()); next == 0 {
			Park("timer")
		} else {
			ParkUntil(next, "timer")
		}
	}
}

// ringDue rings the alarms that are due, and returns the time of the next, or zero. Missed periods are skipped.
//
//go:nosplit
func (c *Clock) ringDue(now int64) (next int64) {
	for len(c.alarms) > 0 {
		first := c.alarms[0]
		delay := now - first.when
		if delay < 0 {
			return first.when
		}
		if c.remove(first); first.period != 0 {
			c.add(first, Later(now-delay%first.period, first.period))
		}
		first.Ring(first.Arg, 0, delay)
	}
	return 0
}

// Later adds a positive duration to a time, and stops at the last time that there is.
func Later(when, duration int64) int64 { return when + min(duration, 1<<63-1-when) }

//go:nosplit
func (c *Clock) add(a *Alarm, when int64) {
	if a.when = when; c != &RealClock {
		// As in Go, a test in a bubble can't come to rely on the order of what happens at one time.
		a.rank = uint32(Random())
	}
	c.alarms = append(c.alarms, a)
	c.settle(a, len(c.alarms))
}

//go:nosplit
func (c *Clock) remove(a *Alarm) {
	last := c.alarms[len(c.alarms)-1]
	c.alarms[len(c.alarms)-1] = nil
	if c.alarms = c.alarms[:len(c.alarms)-1]; last != a {
		c.settle(last, int(a.slot))
	}
	a.slot = 0
}

// settle puts a in the heap, starting from a vacant slot.
//
//go:nosplit
func (c *Clock) settle(a *Alarm, slot int) {
	alarms := c.alarms
	for {
		next := slot / 2
		if next == 0 || !a.isBefore(alarms[next-1]) {
			if next = 2 * slot; next < len(alarms) && alarms[next].isBefore(alarms[next-1]) {
				next++
			}
			if next > len(alarms) || !alarms[next-1].isBefore(a) {
				break
			}
		}
		alarms[slot-1] = alarms[next-1]
		alarms[slot-1].slot, slot = int32(slot), next
	}
	alarms[slot-1], a.slot = a, int32(slot)
}

//go:nosplit
func (a *Alarm) isBefore(b *Alarm) bool {
	return a.when < b.when || a.when == b.when && a.rank < b.rank
}
