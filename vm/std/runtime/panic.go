package runtime

// beginPanic records that its caller's frame runs the deferred calls from now on. The value is nil for Goexit.
func beginPanic(value any)

// nextDeferred takes the goroutine's latest deferred call, whichever frame deferred it.
func nextDeferred() (call func(), ok bool)

// resumeIfRecovered does not return if the deferred call has recovered the panic.
func resumeIfRecovered()

func recoverValue() any

func endGoroutine()

// gopanic is the built-in panic.
//
//go:noinline
func gopanic(value any) {
	if value == nil {
		value = new(PanicNilError)
	}
	beginPanic(value)
	for call, ok := nextDeferred(); ok; call, ok = nextDeferred() {
		call()
		resumeIfRecovered()
	}
	// A call through a variable keeps the analysis of every panic from reading all that printing needs.
	reportUnrecovered()
}

var reportUnrecovered func() = reportPanics

// gorecover is the built-in recover. The machine counts calls from this frame.
//
//go:noinline
func gorecover() any { return recoverValue() }

// Goexit runs the goroutine's deferred calls and ends it. If that is the main goroutine, the others go on.
//
//go:noinline
func Goexit() {
	beginPanic(nil)
	for call, ok := nextDeferred(); ok; call, ok = nextDeferred() {
		call()
	}
	endGoroutine()
}
