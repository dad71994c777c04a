package metrics

import (
	"internal/rt"
	"math"
	"runtime"
	"unsafe"
)

// Every metric that Go describes can be read. One that is about a part of Go's runtime which goesc lacks, or that goesc
// doesn't measure, is zero or an empty histogram.
func runtime_readMetrics(first unsafe.Pointer, length, _ int) {
	rt.Pin()
	defer rt.Unpin()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	for i := range length {
		sample := &unsafe.Slice((*Sample)(first), length)[i]
		value, kind := &sample.Value, kinds[sample.Name]
		if value.kind != kind {
			*value = Value{kind: kind}
		}
		switch kind {
		case KindUint64:
			value.scalar = count(sample.Name, &memory)
		case KindFloat64:
			value.scalar = math.Float64bits(float64(nanoseconds(sample.Name)) / 1e9)
		case KindFloat64Histogram:
			if value.pointer == nil {
				value.pointer = unsafe.Pointer(new(Float64Histogram))
			}
			fill((*Float64Histogram)(value.pointer), sample.Name)
		}
	}
}

var kinds = func() map[string]ValueKind {
	kinds := map[string]ValueKind{}
	for _, description := range All() {
		kinds[description.Name] = description.Kind
	}
	return kinds
}()

func count(name string, memory *runtime.MemStats) uint64 {
	live, roots := rt.LastCollection()
	finalized, dueFinalizers, cleaned, dueCleanups := rt.Watches()
	switch name {
	case "/gc/cleanups/executed:cleanups":
		return cleaned
	case "/gc/cleanups/queued:cleanups":
		return cleaned + dueCleanups
	case "/gc/finalizers/executed:finalizers":
		return finalized
	case "/gc/finalizers/queued:finalizers":
		return finalized + dueFinalizers
	case "/gc/cycles/automatic:gc-cycles":
		return uint64(memory.NumGC - memory.NumForcedGC)
	case "/gc/cycles/forced:gc-cycles":
		return uint64(memory.NumForcedGC)
	case "/gc/cycles/total:gc-cycles":
		return uint64(memory.NumGC)
	case "/gc/gogc:percent":
		percent := rt.SetGCPercent(-1)
		rt.SetGCPercent(int32(percent))
		return uint64(percent)
	case "/gc/gomemlimit:bytes":
		return uint64(rt.SetMemoryLimit(-1))
	case "/gc/heap/allocs:bytes":
		return memory.TotalAlloc
	case "/gc/heap/allocs:objects":
		return memory.Mallocs
	case "/gc/heap/frees:bytes":
		return memory.TotalAlloc - min(memory.HeapAlloc, memory.TotalAlloc)
	case "/gc/heap/frees:objects":
		return memory.Frees
	case "/gc/heap/goal:bytes":
		return memory.NextGC
	case "/gc/heap/live:bytes", "/gc/scan/heap:bytes":
		return live
	case "/gc/scan/total:bytes":
		return live + roots
	case "/gc/heap/objects:objects":
		return memory.HeapObjects
	case "/memory/classes/heap/free:bytes":
		return memory.HeapIdle
	case "/memory/classes/heap/objects:bytes":
		return memory.HeapAlloc
	case "/memory/classes/heap/stacks:bytes":
		return memory.StackInuse
	case "/memory/classes/total:bytes":
		return memory.Sys
	case "/sched/gomaxprocs:threads":
		return uint64(runtime.GOMAXPROCS(0))
	case "/sched/goroutines:goroutines":
		return uint64(runtime.NumGoroutine())
	case "/sched/goroutines/running:goroutines", "/sched/threads/total:threads":
		return 1
	case "/sched/goroutines-created:goroutines":
		started, _, _, _ := rt.Goroutines()
		return started
	case "/sched/goroutines/runnable:goroutines":
		_, runnable, _, _ := rt.Goroutines()
		return max(runnable, 1) - 1
	case "/sched/goroutines/waiting:goroutines":
		_, _, parked, _ := rt.Goroutines()
		return parked
	case "/sched/goroutines/not-in-go:goroutines":
		_, _, _, inSystemCalls := rt.Goroutines()
		return inSystemCalls
	}
	if read := rt.Counters[name]; read != nil {
		return read()
	}
	return 0
}

// A collection is one pause, and time in which nothing runs isn't told from the program's own.
func nanoseconds(name string) int64 {
	switch name {
	case "/cpu/classes/gc/pause:cpu-seconds", "/cpu/classes/gc/total:cpu-seconds":
		return rt.TotalPause()
	case "/cpu/classes/user:cpu-seconds":
		return rt.Nanotime() - rt.TotalPause()
	case "/cpu/classes/total:cpu-seconds":
		return rt.Nanotime()
	}
	return 0
}

// Each bucket of a histogram ends at twice its start, in nanoseconds or in bytes.
const bucketCount = 40

var secondBuckets, byteBuckets = buckets(1e-9), buckets(1)

func buckets(unit float64) []float64 {
	bounds := make([]float64, bucketCount+1)
	for i := 1; i < bucketCount; i++ {
		bounds[i] = math.Ldexp(unit, i)
	}
	bounds[bucketCount] = math.Inf(1)
	return bounds
}

func fill(h *Float64Histogram, name string) {
	var counts [bucketCount]uint64
	h.Buckets = secondBuckets
	switch name {
	case "/gc/heap/allocs-by-size:bytes", "/gc/heap/frees-by-size:bytes":
		h.Buckets = byteBuckets
	case "/gc/pauses:seconds", "/sched/pauses/total/gc:seconds":
		notePauses()
		counts = pauses
	}
	h.Counts = append(h.Counts[:0], counts[:]...)
}

var (
	pauses      [bucketCount]uint64
	pausesNoted int
)

// notePauses adds the collections since the last call, as far as the machine remembers them.
func notePauses() {
	for ; pausesNoted < rt.Collections(); pausesNoted++ {
		if length, _ := rt.Pause(rt.Collections() - 1 - pausesNoted); length > 0 {
			pauses[min(math.Ilogb(float64(length)), bucketCount-1)]++
		}
	}
}
