// MemStats and the collector's settings.
package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

var kept [100]*[5]int

func main() {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	for i := range kept {
		kept[i] = new([5]int)
	}
	runtime.ReadMemStats(&after)
	fmt.Println(after.Mallocs-before.Mallocs, after.TotalAlloc-before.TotalAlloc)

	clear(kept[:])
	runtime.GC()
	runtime.ReadMemStats(&after)
	fmt.Println(after.Frees-before.Frees >= 100, after.NumGC > before.NumGC, after.NumForcedGC-before.NumForcedGC)
	fmt.Println(after.HeapObjects == after.Mallocs-after.Frees, after.LastGC > 0, after.NextGC > after.HeapAlloc)

	fmt.Println(debug.SetGCPercent(-1), debug.SetGCPercent(50), debug.SetGCPercent(100))
	fmt.Println(debug.SetMemoryLimit(1<<30), debug.SetMemoryLimit(-1))

	stats := debug.GCStats{}
	debug.ReadGCStats(&stats)
	fmt.Println(stats.NumGC >= 2, len(stats.Pause) == len(stats.PauseEnd), stats.PauseTotal > 0)
}
