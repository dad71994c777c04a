package signal

import (
	"internal/host"
	"internal/rt"
	"syscall"
)

// The goroutine that passes signals on. It is idle while it waits for the next.
var (
	receiver       rt.G
	isReceiverIdle bool
)

func signal_enable(signal uint32) {
	if result := host.CatchSignal(signal); result < 0 {
		rt.Fatal("os/signal: cannot catch signals: " + syscall.Errno(-result).Error())
	}
}

func signal_disable(signal uint32)      { host.ReleaseSignal(signal) }
func signal_ignore(signal uint32)       { host.IgnoreSignal(signal) }
func signal_ignored(signal uint32) bool { return host.IsSignalIgnored(signal) }

//go:nosplit
func signal_recv() uint32 {
	for {
		if signal := host.TakeSignal(); signal != 0 {
			return signal
		}
		receiver, isReceiverIdle = rt.Current(), true
		if rt.ParkForIO(host.SignalBell(), false, 0) < 0 {
			rt.Fatal("os/signal: cannot wait for signals")
		}
		isReceiverIdle = false
	}
}

//go:nosplit
func signalWaitUntilIdle() {
	// There is no receiver until some signal has been caught.
	for host.SignalBell() >= 0 && (!isReceiverIdle || host.IsSignalPending()) {
		if isReceiverIdle {
			rt.Ready(receiver)
		}
		rt.Yield()
	}
}
