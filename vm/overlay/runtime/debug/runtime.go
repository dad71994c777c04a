package debug

import (
	"internal/rt"
	"runtime"
	"time"
)

func setGCPercent(percent int32) int32 { return int32(rt.SetGCPercent(percent)) }
func setMemoryLimit(limit int64) int64 { return rt.SetMemoryLimit(limit) }
func setMaxStack(bytes int) int        { return rt.SetMaxStack(bytes) }
func setMaxThreads(threads int) int    { return rt.SetMaxThreads(threads) }
func SetTraceback(level string)        { rt.SetTraceback(level) }

func freeOSMemory() {
	runtime.GC()
	rt.ReleaseMemory()
}

// The machine keeps a duplicate of its own, so the caller is given this one back to close.
func runtime_setCrashFD(fd uintptr) (toClose uintptr) {
	rt.SetCrashOutput(int(fd))
	return fd
}

var panicsOnFault bool

// A nil pointer panics either way, and any other fault ends the process either way.
func setPanicOnFault(enabled bool) (old bool) {
	old, panicsOnFault = panicsOnFault, enabled
	return old
}

func WriteHeapDump(fd uintptr) {
	panic("debug.WriteHeapDump: its format describes Go's own heap; use goesc's --stats-json")
}

// readGCStats lists the latest pauses, then their ends, then the last end, the count and the total.
func readGCStats(list *[]time.Duration) {
	rt.Pin()
	defer rt.Unpin()
	cycles := rt.Collections()
	n := min(cycles, (cap(*list)-3)/2, len(runtime.MemStats{}.PauseNs))
	*list = (*list)[:2*n]
	for age := range n {
		length, end := rt.Pause(age)
		(*list)[age], (*list)[n+age] = time.Duration(length), time.Duration(end)
	}
	_, last := rt.Pause(0)
	*list = append(*list, time.Duration(last), time.Duration(cycles), time.Duration(rt.TotalPause()))
}

// Nothing was built, so there is only the platform to tell. Go's linker puts 16 bytes of markers at each end.
func modinfo() string {
	const marker = "................"
	return marker + "path\tcommand-line-arguments\nbuild\tCGO_ENABLED=0\nbuild\tGOARCH=" + runtime.GOARCH +
		"\nbuild\tGOOS=" + runtime.GOOS + "\n" + marker
}
