package testing

import (
	"errors"
	"internal/rt"
	"maps"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

// A goal is how long a benchmark runs: for a time, unless it has a number of iterations.
type goal struct {
	time       time.Duration
	iterations int
}

var benchGoal = goal{time: time.Second}

const mostIterations = 1_000_000_000

func (g *goal) String() string {
	if g.iterations > 0 {
		return strconv.Itoa(g.iterations) + "x"
	}
	return g.time.String()
}

func (g *goal) Set(text string) (err error) {
	*g = goal{}
	if count, ok := strings.CutSuffix(text, "x"); ok {
		if g.iterations, err = strconv.Atoi(count); err != nil || g.iterations <= 0 {
			return errors.New("invalid count")
		}
	} else if g.time, err = time.ParseDuration(text); err != nil || g.time <= 0 {
		return errors.New("invalid duration")
	}
	return nil
}

// next returns how many iterations to try after done of them took so long, or zero if those were enough.
func (g *goal) next(done int, took time.Duration) int {
	switch {
	case done < g.iterations:
		return g.iterations
	case g.iterations > 0 || took >= g.time || done >= mostIterations:
		return 0
	}
	// It aims past the goal so as to need no further try, but trusts a short measurement only so far.
	estimate := 1.2 * float64(done) * float64(g.time) / float64(max(took, 1))
	return max(done+1, int(min(estimate, 100*float64(done), mostIterations)))
}

type B struct {
	common
	N int

	body        func(*B)
	report      *benchReport // nil under Benchmark, which prints nothing
	subtotal    BenchmarkResult
	hasSubs     bool
	showAllocs  bool
	parallelism int
	bytes       int64
	metrics     map[string]float64

	timing bool
	meter  reading // the totals so far, less the reading at which the timer started if it runs

	loopsLeft int // until Loop must look at the clock; zero while the timer is stopped
	loopsHeld int // what loopsLeft was when the timer stopped
	loopGoal  int // zero if Loop has not been called
	loopEnded bool
}

type reading struct{ nanos, objects, bytes int64 }

// add takes a reading, with the sign -1 as the timer starts and +1 as it stops.
func (r *reading) add(sign, nanos int64) {
	objects, bytes := rt.SetMeter(sign < 0, false)
	r.nanos, r.objects, r.bytes = r.nanos+sign*nanos, r.objects+sign*int64(objects), r.bytes+sign*int64(bytes)
}

func (b *B) StartTimer() {
	if !b.timing {
		b.timing, b.loopsLeft = true, b.loopsHeld
		// The clock is read last here, and first in StopTimer.
		b.meter.add(-1, 0)
		b.meter.nanos -= rt.BenchmarkTime()
	}
}

func (b *B) StopTimer() {
	if b.timing {
		b.meter.add(1, rt.BenchmarkTime())
		b.timing, b.loopsHeld, b.loopsLeft = false, b.loopsLeft, 0
	}
}

func (b *B) ResetTimer() {
	wasTiming := b.timing
	b.StopTimer()
	clear(b.metrics)
	rt.SetMeter(false, true)
	if b.meter = (reading{}); wasTiming {
		b.StartTimer()
	}
}

func (b *B) Elapsed() time.Duration {
	if b.timing {
		return time.Duration(b.meter.nanos + rt.BenchmarkTime())
	}
	return time.Duration(b.meter.nanos)
}

func (b *B) SetBytes(n int64) { b.bytes = n }
func (b *B) ReportAllocs()    { b.showAllocs = true }

func (b *B) ReportMetric(n float64, unit string) {
	if unit == "" {
		panic("metric unit must not be empty")
	} else if strings.ContainsFunc(unit, unicode.IsSpace) {
		panic("metric unit must not contain whitespace")
	}
	b.metrics[unit] = n
}

func (b *B) Loop() bool {
	if b.loopsLeft > 0 {
		b.loopsLeft--
		return true
	}
	return b.extendLoop()
}

func (b *B) extendLoop() bool {
	if !b.timing {
		b.Fatal("B.Loop called with timer stopped")
	}
	done := b.loopGoal
	if done == 0 {
		b.N, b.loopGoal = 0, 1
		b.ResetTimer()
		return true
	}
	next := benchGoal.next(done, b.Elapsed())
	if next == 0 {
		b.StopTimer()
		b.N, b.loopEnded = done, true
		return false
	}
	b.loopGoal, b.loopsLeft = next, next-done-1
	return true
}

// runOnce calls the body with b.N set to n, in a goroutine that it may end.
func (b *B) runOnce(n int) {
	finished := make(chan struct{})
	b.N, b.parallelism, b.metrics, b.meter = n, 1, map[string]float64{}, reading{}
	b.loopsHeld, b.loopGoal, b.loopEnded, b.context, b.cancel = 0, 0, false, nil, nil
	rt.SetMeter(false, true)
	runtime.GC()
	go func() {
		defer func() {
			// A panic must end the program before the benchmark is reported.
			if failure := recover(); failure != nil {
				panic(failure)
			}
			close(finished)
		}()
		defer b.cleanUp()
		defer b.StopTimer()
		b.StartTimer()
		b.body(b)
		if b.StopTimer(); b.loopGoal != 0 && !b.loopEnded && !b.failed {
			b.Error("benchmark function returned without B.Loop() == false (break or return in loop?)")
		}
	}()
	<-finished
}

// measure goes on from a first run to one that meets the goal.
func (b *B) measure() BenchmarkResult {
	for !b.loopEnded && !b.failed && !b.skipped {
		n := benchGoal.next(b.N, b.Elapsed())
		if n == 0 {
			break
		}
		b.runOnce(n)
	}
	return BenchmarkResult{b.N, b.Elapsed(), b.bytes, uint64(b.meter.objects), uint64(b.meter.bytes), maps.Clone(b.metrics)}
}

func Benchmark(f func(b *B)) BenchmarkResult {
	b := &B{common: common{benchmark: true}, body: f}
	if b.runOnce(1); b.failed || b.skipped {
		return BenchmarkResult{}
	} else if b.hasSubs {
		return b.subtotal
	}
	return b.measure()
}

func (b *B) Run(name string, f func(b *B)) bool {
	b.hasSubs = true
	sub := &B{common: b.child(name), body: f, report: b.report, showAllocs: b.showAllocs}
	if b.report != nil {
		b.report.run(sub)
	} else if result := Benchmark(f); result.N > 0 {
		b.subtotal.addOneIteration(result)
	} else {
		return false
	}
	return !sub.failed
}

func (b *B) SetParallelism(p int) {
	if p >= 1 {
		b.parallelism = p
	}
}

type PB struct {
	left      *int // shared
	exhausted bool
}

func (pb *PB) Next() bool {
	*pb.left--
	pb.exhausted = *pb.left < 0
	return !pb.exhausted
}

func (b *B) RunParallel(body func(*PB)) {
	left, exhausted := b.N, false
	var workers sync.WaitGroup
	for range b.parallelism * runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			pb := &PB{left: &left}
			body(pb)
			exhausted = exhausted || pb.exhausted
		})
	}
	if workers.Wait(); !exhausted && !b.failed {
		b.Fatal("RunParallel: body exited without pb.Next() == false")
	}
}
