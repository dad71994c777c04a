package testing

import (
	"internal/rt"
	"runtime"
)

// The timer also drives the machine's meter, so the statistics count the very objects that allocs/op does.

func (b *B) beginTimedPart(resets bool) {
	b.startAllocs, b.startBytes = rt.SetMeter(b.timerOn, resets)
	b.start = highPrecisionTimeNow()
}

func (b *B) StartTimer() {
	if b.timerOn {
		return
	}
	b.timerOn, b.loop.i = true, b.loop.i&^loopPoisonTimer
	b.beginTimedPart(false)
}

func (b *B) StopTimer() {
	if !b.timerOn {
		return
	}
	b.duration = b.Elapsed()
	objects, bytes := rt.SetMeter(false, false)
	b.netAllocs, b.netBytes = b.netAllocs+objects-b.startAllocs, b.netBytes+bytes-b.startBytes
	b.timerOn, b.loop.i = false, b.loop.i|loopPoisonTimer
}

func (b *B) ResetTimer() {
	// Room for metrics is made now, so that ReportMetric doesn't allocate in the timed part.
	const metrics = 16
	if clear(b.extra); b.extra == nil {
		b.extra = make(map[string]float64, metrics)
	}
	b.duration, b.netAllocs, b.netBytes = 0, 0, 0
	b.beginTimedPart(true)
}

func (b *B) doBench() BenchmarkResult {
	go b.launch()
	// Under the function Benchmark there is no name, and no result is printed.
	if <-b.signal; b.name != "" && !b.failed && b.result.N > 0 {
		rt.KeepMeter(benchmarkName(b.name, runtime.GOMAXPROCS(0)), b.result.N)
	}
	return b.result
}
