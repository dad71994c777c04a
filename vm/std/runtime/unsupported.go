package runtime

import "unsafe"

// goesc has no profiler of time or contention, and no tracer. Servers often switch those on in passing, so that only
// prints a notice.

type BlockProfileRecord struct {
	Count  int64
	Cycles int64
	StackRecord
}

func BlockProfile(p []BlockProfileRecord) (n int, ok bool) { return 0, true }
func MutexProfile(p []BlockProfileRecord) (n int, ok bool) { return 0, true }

func SetBlockProfileRate(rate int) { refuseProfile("block", rate > 0) }
func SetCPUProfileRate(hz int)     { refuseProfile("CPU", hz > 0) }

func SetMutexProfileFraction(rate int) int {
	refuseProfile("mutex", rate > 0)
	return 0
}

func refuseProfile(name string, isWanted bool) {
	if isWanted {
		println("runtime: goesc records no", name, "profile")
	}
}

func CPUProfile() []byte { panic("runtime.CPUProfile: goesc records no CPU profile") }

type noTracer struct{}

func (noTracer) Error() string { return "goesc has no execution tracer" }

// StartTrace always fails, so there is never a trace to stop or to read.
func StartTrace() error       { return noTracer{} }
func StopTrace()              {}
func ReadTrace() (buf []byte) { return nil }

func SetCgoTraceback(version int, traceback, context, symbolizer unsafe.Pointer) {
	panic("runtime.SetCgoTraceback: goesc has no cgo")
}
