package runtime

import "internal/rt"

func memory() (inUse, peak, freedObjects, goal, stacks, forcedCycles uint64)

// MemProfileRate is Go's sampling interval. Here every allocation is counted, whatever its value.
var MemProfileRate int = 512 * 1024

// GC runs a whole collection.
func GC() {
	if notify := rt.BeforeCollection; notify != nil {
		notify(rt.Collections() + 1)
	}
	rt.Collect()
	// In Go the finalizers would have started by now, on another thread.
	rt.Yield()
}

// MemStats describes the heap, in the bytes that Go's size classes would take. The fields about Go's own spans, caches
// and profiles are zero, as is BySize.
type MemStats struct {
	Alloc      uint64 // the same as HeapAlloc
	TotalAlloc uint64 // the bytes of all objects so far
	Sys        uint64 // HeapSys + StackSys
	Lookups    uint64
	Mallocs    uint64 // all objects so far
	Frees      uint64

	HeapAlloc    uint64 // the bytes of the objects that have not been freed
	HeapSys      uint64 // the most that HeapAlloc has been
	HeapIdle     uint64 // HeapSys - HeapInuse
	HeapInuse    uint64 // the same as HeapAlloc
	HeapReleased uint64
	HeapObjects  uint64 // Mallocs - Frees

	StackInuse  uint64 // the bytes of all goroutines' stacks
	StackSys    uint64 // the same
	MSpanInuse  uint64
	MSpanSys    uint64
	MCacheInuse uint64
	MCacheSys   uint64
	BuckHashSys uint64
	GCSys       uint64
	OtherSys    uint64

	NextGC        uint64      // the HeapAlloc at which the next collection is due
	LastGC        uint64      // the end of the last one, in Unix nanoseconds
	PauseTotalNs  uint64      // the length of them all
	PauseNs       [256]uint64 // the length of collection n, counting from 0, is at n%256
	PauseEnd      [256]uint64 // and so is its end
	NumGC         uint32
	NumForcedGC   uint32
	GCCPUFraction float64
	EnableGC      bool
	DebugGC       bool

	BySize [61]struct {
		Size    uint32
		Mallocs uint64
		Frees   uint64
	}
}

// ReadMemStats fills m. It allocates nothing.
func ReadMemStats(m *MemStats) {
	*m = MemStats{EnableGC: true}
	m.Mallocs, m.TotalAlloc = rt.Allocated()
	inUse, peak, freed, goal, stacks, forced := memory()
	m.Alloc, m.HeapAlloc, m.HeapInuse = inUse, inUse, inUse
	m.HeapSys, m.HeapIdle = peak, peak-inUse
	m.Frees, m.HeapObjects = freed, m.Mallocs-freed
	m.StackInuse, m.StackSys, m.Sys = stacks, stacks, peak+stacks

	cycles, total := rt.Collections(), rt.TotalPause()
	m.NextGC, m.NumGC, m.NumForcedGC = goal, uint32(cycles), uint32(forced)
	m.PauseTotalNs, m.GCCPUFraction = uint64(total), float64(total)/float64(rt.Nanotime())
	for age := range min(cycles, len(m.PauseNs)) {
		length, end := rt.Pause(age)
		i := (cycles - 1 - age) % len(m.PauseNs)
		m.PauseNs[i], m.PauseEnd[i] = uint64(length), uint64(end)
		m.LastGC = max(m.LastGC, uint64(end))
	}
}
