// Built by Go beside a program, this runs its main and reports on stderr what that cost: objects, bytes, cycles, and the
// nanoseconds of the pauses and of the whole.
package main

import (
	"os"
	"runtime"
	"time"
)

// A call through a variable is not inlined, so main's objects stay where they would be.
var metered = main

func init() {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	metered()
	wall := time.Since(start)
	runtime.ReadMemStats(&after)
	println(after.Mallocs-before.Mallocs, after.TotalAlloc-before.TotalAlloc, after.NumGC-before.NumGC,
		after.PauseTotalNs-before.PauseTotalNs, wall.Nanoseconds())
	os.Exit(0)
}
