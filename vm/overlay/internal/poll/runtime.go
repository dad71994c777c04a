package poll

import "internal/rt"

func runtimeNano() int64           { return rt.Nanotime() }
func runtime_Semacquire(s *uint32) { rt.Acquire(s, "semacquire", false) }
func runtime_Semrelease(s *uint32) { rt.Release(s) }

// The machine keeps a descriptor's state under its number. A context must not be zero, so it is that number plus one.

func runtime_pollServerInit() {}

func runtime_pollOpen(fd uintptr) (ctx uintptr, errno int) {
	if result := adopt(fd); result < 0 {
		return 0, -result
	}
	return fd + 1, 0
}

func runtime_pollClose(ctx uintptr)               { disown(ctx - 1) }
func runtime_pollUnblock(ctx uintptr)             { evictWaiters(ctx - 1) }
func runtime_pollReset(ctx uintptr, mode int) int { return obstacle(ctx-1, mode == 'w') }

func runtime_pollWait(ctx uintptr, mode int) int {
	for {
		if result := parkUntilReady(ctx-1, mode == 'w'); result != pollNoError || takeReadiness(ctx-1, mode == 'w') {
			return result
		}
	}
}

// The mode is 'r', 'w' or their sum.
func runtime_pollSetDeadline(ctx uintptr, delay int64, mode int) {
	if mode != 'w' {
		setDeadline(ctx-1, false, delay)
	}
	if mode != 'r' {
		setDeadline(ctx-1, true, delay)
	}
}

func runtime_isPollServerDescriptor(fd uintptr) bool

// adopt returns zero, or an error's number with its sign changed if fd can't be watched.
func adopt(fd uintptr) int

func disown(fd uintptr)
func evictWaiters(fd uintptr)

// setDeadline takes nanoseconds from now, or zero for no deadline.
func setDeadline(fd uintptr, write bool, delay int64)

// obstacle says whether fd is closing, or past its deadline.
func obstacle(fd uintptr, write bool) int

// parkUntilReady returns an obstacle at once. If there is none, it returns when fd is ready or there may be one.
func parkUntilReady(fd uintptr, write bool) int

// takeReadiness says whether parkUntilReady returned because fd was ready.
func takeReadiness(fd uintptr, write bool) bool
