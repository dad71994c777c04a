package runtime

import "internal/settings"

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
		value = replaceNil()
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

// replaceNil is a variable for the same reason: only a program that panics with nil reads the settings.
var replaceNil func() any = valueForNil

func valueForNil() any {
	if settings.Value("panicnil") == "1" {
		return nilPanic{}
	}
	return new(PanicNilError)
}

// A nilPanic stands for nil while its panic is under way, since the machine takes nil itself for Goexit.
type nilPanic struct{}

func (nilPanic) Error() string { return "nil" }

// gorecover is the built-in recover. The machine counts calls from this frame.
//
//go:noinline
func gorecover() any {
	value := recoverValue()
	if _, isNil := value.(nilPanic); isNil {
		return nil
	}
	return value
}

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
