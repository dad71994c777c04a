package testing

import (
	"fmt"
	"internal/rt"
	"internal/testrun"
	"maps"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
)

type BenchmarkResult struct {
	N         int
	T         time.Duration
	Bytes     int64
	MemAllocs uint64
	MemBytes  uint64
	Extra     map[string]float64
}

func (r BenchmarkResult) perOp(unit string, total int64) int64 {
	if reported, ok := r.Extra[unit]; ok {
		return int64(reported)
	} else if r.N <= 0 {
		return 0
	}
	return total / int64(r.N)
}

func (r BenchmarkResult) NsPerOp() int64           { return r.perOp("ns/op", int64(r.T)) }
func (r BenchmarkResult) AllocsPerOp() int64       { return r.perOp("allocs/op", int64(r.MemAllocs)) }
func (r BenchmarkResult) AllocedBytesPerOp() int64 { return r.perOp("B/op", int64(r.MemBytes)) }

func (r *BenchmarkResult) addOneIteration(other BenchmarkResult) {
	if r.N == 0 || r.Bytes != 0 && other.Bytes != 0 {
		r.Bytes += other.Bytes
	} else {
		r.Bytes = 0
	}
	r.N = 1
	r.T += time.Duration(other.NsPerOp())
	r.MemAllocs += uint64(other.AllocsPerOp())
	r.MemBytes += uint64(other.AllocedBytesPerOp())
}

func (r BenchmarkResult) MemString() string {
	return fmt.Sprintf("%8d B/op\t%8d allocs/op", r.AllocedBytesPerOp(), r.AllocsPerOp())
}

func (r BenchmarkResult) String() string {
	line := fmt.Sprintf("%8d", r.N)
	nanos, reported := r.Extra["ns/op"]
	if !reported {
		nanos = float64(r.T) / float64(r.N)
	}
	if nanos != 0 {
		line += column(nanos, "ns/op")
	}
	speed, reported := r.Extra["MB/s"]
	if !reported && r.Bytes > 0 && r.T > 0 {
		speed = float64(r.Bytes) * float64(r.N) / 1e6 / r.T.Seconds()
	}
	if speed != 0 {
		line += fmt.Sprintf("\t%7.2f MB/s", speed)
	}
	for _, unit := range slices.Sorted(maps.Keys(r.Extra)) {
		if unit != "ns/op" && unit != "MB/s" && unit != "B/op" && unit != "allocs/op" {
			line += column(r.Extra[unit], unit)
		}
	}
	return line
}

// column shows at least four significant digits, with the point always in one place.
func column(value float64, unit string) string {
	width, decimals := 10, 0
	for size := math.Abs(value); size != 0 && !(size >= 999.95) && decimals < 7; size *= 10 {
		decimals++
		width = 11 + decimals
	}
	return fmt.Sprintf("\t%*.*f %s", width, decimals, value, unit)
}

// A benchReport prints benchmarks as they run.
type benchReport struct {
	selection
	width      int // of the column of names
	introduced bool
}

func runBenchmarks(benchmarks []InternalBenchmark) (passed bool) {
	if options.bench == "" {
		return true
	}
	report := &benchReport{selection: chosenBy("-test.bench", options.bench)}
	for _, benchmark := range benchmarks {
		if run, _ := report.admits(benchmark.Name); run {
			report.width = max(report.width, len(benchmark.Name)+1)
		}
	}
	root := &B{common: common{benchmark: true, live: options.verbose}, report: report}
	for _, benchmark := range benchmarks {
		root.Run(benchmark.Name, benchmark.F)
	}
	return !root.failed
}

func (r *benchReport) introduce() {
	if r.introduced {
		return
	}
	r.introduced = true
	fmt.Fprintf(stdout, "goos: %s\ngoarch: %s\n", runtime.GOOS, runtime.GOARCH)
	if testrun.Package != "" {
		fmt.Fprintf(stdout, "pkg: %s\n", testrun.Package)
	}
	description, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(description)) {
		if key, model, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			fmt.Fprintf(stdout, "cpu: %s\n", strings.TrimSpace(model))
			break
		}
	}
}

func (r *benchReport) run(b *B) {
	run, wanted := r.admits(b.name)
	if !run {
		return
	}
	if len(b.name) >= r.width {
		r.width = len(b.name) + 9
	}
	if b.live {
		r.introduce()
		fmt.Fprintln(stdout, b.name)
	}
	for range options.count {
		// Only running the body shows whether it has benchmarks below it, and is not itself to be measured.
		if b.runOnce(1); b.failed || b.skipped || b.hasSubs || !wanted {
			break
		}
		r.introduce()
		label := fmt.Sprintf("%-*s\t", r.width, b.name)
		if !b.live {
			fmt.Fprint(stdout, label)
			label = ""
		}
		result := b.measure()
		if b.failed {
			break
		}
		rt.KeepMeter(b.name, result.N)
		if label += result.String(); b.showAllocs || options.benchMem {
			label += "\t" + result.MemString()
		}
		if fmt.Fprintln(stdout, label); len(b.log) > 0 {
			b.conclude("BENCH", 10)
		}
	}
	if b.failed {
		b.conclude("FAIL", len(b.log))
	} else if b.skipped && b.live {
		b.conclude("SKIP", 0)
	}
}

// conclude prints a verdict, and the log's first lines.
func (b *B) conclude(verdict string, lines int) {
	fmt.Fprintf(stdout, "--- %s: %s\n", verdict, b.name)
	for line := range strings.Lines(string(b.log)) {
		if lines--; lines < 0 {
			fmt.Fprint(stdout, "\t... [output truncated]\n")
			break
		}
		fmt.Fprint(stdout, line)
	}
	b.log = nil
}
