package synctest

import (
	"internal/rt"
	"internal/settings"
	"unsafe"
)

// A bubble's clock starts at midnight UTC on 1 January 2000.
const startTime = 946684800 * 1e9

type deadlockError string

func (e deadlockError) Error() string { return string(e) }

func Run(f func()) {
	if value := settings.Value("asynctimerchan"); value != "" && value != "0" {
		panic("synctest.Run not supported with asynctimerchan!=0")
	} else if IsInBubble() {
		panic("synctest.Run called from within a synctest bubble")
	}
	if ended, blocked := rt.RunBubble(startTime, f); blocked && ended {
		panic(deadlockError("deadlock: main bubble goroutine has exited but blocked goroutines remain"))
	} else if blocked {
		panic(deadlockError("deadlock: all goroutines in bubble are blocked"))
	}
}

func Wait() {
	if b := rt.CurrentBubble(); b == nil {
		panic("goroutine is not in a bubble")
	} else if !b.Wait() {
		panic("wait already in progress")
	}
}

func IsInBubble() bool { return rt.CurrentBubble() != nil }

// owners has the bubble of each WaitGroup whose count is above zero.
var owners = map[unsafe.Pointer]*rt.Bubble{}

//go:nosplit
func associate(p unsafe.Pointer) int {
	if owners[p] == nil {
		owners[p] = rt.CurrentBubble()
	}
	if owners[p] != rt.CurrentBubble() {
		return int(OtherBubble)
	}
	return int(CurrentBubble)
}

func disassociate(p unsafe.Pointer) { delete(owners, p) }

func isAssociated(p unsafe.Pointer) bool {
	b := rt.CurrentBubble()
	return b != nil && owners[p] == b
}
