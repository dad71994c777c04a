// Package debug lets a program tune the collector and look at its own stack.
package debug

import (
	"internal/rt"
	"os"
	"runtime"
	"slices"
	"time"
)

// SetGCPercent sets by how many percent the heap may grow between collections, and returns the old setting.
// A negative one turns collections off.
func SetGCPercent(percent int) int { return rt.SetGCPercent(int32(percent)) }

// SetMemoryLimit sets a size of the heap that collections try to stay below, and returns the old setting.
// A negative limit changes nothing.
func SetMemoryLimit(limit int64) int64 { return rt.SetMemoryLimit(limit) }

// SetMaxStack sets the size of stack past which a goroutine ends the program, and returns the old setting.
func SetMaxStack(bytes int) int { return rt.SetMaxStack(bytes) }

// SetMaxThreads sets how many threads the program may use, and returns the old setting. It uses one.
func SetMaxThreads(threads int) int { return rt.SetMaxThreads(threads) }

// SetTraceback chooses which goroutines a crash shows, as GOTRACEBACK does: "none", "single" or "all".
func SetTraceback(level string) { rt.SetTraceback(level) }

// CrashOptions has no options yet.
type CrashOptions struct{}

// SetCrashOutput has an unrecovered panic or a fatal error reported to f too, even if f is closed meanwhile.
// A nil f undoes that.
func SetCrashOutput(f *os.File, opts CrashOptions) error {
	if f == nil {
		rt.SetCrashOutput(-1)
		return nil
	}
	defer runtime.KeepAlive(f)
	if fd := int(f.Fd()); fd < 0 || !rt.SetCrashOutput(fd) {
		return os.ErrClosed
	}
	return nil
}

// FreeOSMemory runs a collection, and gives the memory that holds nothing back to the system.
func FreeOSMemory() {
	runtime.GC()
	rt.ReleaseMemory()
}

// Stack returns the trace of the calling goroutine.
func Stack() []byte {
	for size := 1024; ; size *= 2 {
		buffer := make([]byte, size)
		if n := runtime.Stack(buffer, false); n < size {
			return buffer[:n]
		}
	}
}

// PrintStack writes the result of Stack to standard error.
func PrintStack() { os.Stderr.Write(Stack()) }

// GCStats describes the collections so far.
type GCStats struct {
	LastGC         time.Time
	NumGC          int64
	PauseTotal     time.Duration
	Pause          []time.Duration // the latest first
	PauseEnd       []time.Time     // the latest first
	PauseQuantiles []time.Duration
}

// ReadGCStats fills stats, with the latest 256 pauses. If PauseQuantiles is not empty, it gets the shortest of those,
// the longest, and evenly spaced ranks in between.
func ReadGCStats(stats *GCStats) {
	stats.NumGC, stats.PauseTotal = int64(rt.Collections()), time.Duration(rt.TotalPause())
	stats.Pause, stats.PauseEnd = stats.Pause[:0], stats.PauseEnd[:0]
	_, last := rt.Pause(0)
	stats.LastGC = time.Unix(0, last)
	for age := range min(int(stats.NumGC), 256) {
		length, end := rt.Pause(age)
		stats.Pause = append(stats.Pause, time.Duration(length))
		stats.PauseEnd = append(stats.PauseEnd, time.Unix(0, end))
	}

	quantiles := stats.PauseQuantiles
	clear(quantiles)
	if len(quantiles) == 0 || len(stats.Pause) == 0 {
		return
	}
	sorted := slices.Clone(stats.Pause)
	slices.Sort(sorted)
	steps := len(quantiles) - 1
	for i := range steps {
		quantiles[i] = sorted[len(sorted)*i/steps]
	}
	quantiles[steps] = sorted[len(sorted)-1]
}
