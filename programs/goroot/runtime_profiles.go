// The heap and goroutine profiles, labels, metrics and expvar.
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"expvar"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"sync"
)

var kept []*[64]byte

//go:noinline
func allocate() *[64]byte { return new([64]byte) }

func heap() {
	kept = make([]*[64]byte, 30)
	for i := range 100 {
		kept[i%len(kept)] = allocate()
	}
	runtime.GC()
	runtime.GC()
	n, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, n+50)
	n, _ = runtime.MemProfile(records, true)
	for _, r := range records[:n] {
		for _, pc := range r.Stack() {
			if frame, _ := runtime.CallersFrames([]uintptr{pc}).Next(); frame.Function == "main.allocate" {
				fmt.Println(frame.Line, r.AllocObjects, r.AllocBytes, r.InUseObjects(), r.InUseBytes())
			}
		}
	}
	fmt.Println(strings.Contains(written("heap", 1), "30: 1920 [100: 6400] @"), strings.Contains(written("allocs", 0), "main.allocate"))
}

func written(name string, debug int) string {
	var buffer bytes.Buffer
	if err := pprof.Lookup(name).WriteTo(&buffer, debug); err != nil {
		panic(err)
	} else if debug != 0 {
		return buffer.String()
	}
	unzipped, _ := gzip.NewReader(&buffer)
	text, _ := io.ReadAll(unzipped)
	return string(text)
}

func waiter(started *sync.WaitGroup) {
	started.Done()
	select {}
}

func goroutines() {
	var started sync.WaitGroup
	started.Add(3)
	pprof.Do(context.Background(), pprof.Labels("job", "import"), func(context.Context) {
		for range 3 {
			go waiter(&started)
		}
	})
	started.Wait()
	runtime.GC()
	text := written("goroutine", 1)
	fmt.Println(strings.Contains(text, `# labels: {"job":"import"}`), strings.Contains(text, "main.waiter"))
	fmt.Println(strings.Count(written("goroutine", 2), "main.waiter("), strings.Contains(written("goroutine", 0), "import"))
	_, fitted := runtime.GoroutineProfile(nil)
	n, _ := runtime.GoroutineProfile(make([]runtime.StackRecord, 10))
	fmt.Println(pprof.Lookup("goroutine").Count(), n, fitted)
}

func read(name string) metrics.Value {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return samples[0].Value
}

func measures() {
	for _, description := range metrics.All() {
		value := read(description.Name)
		if value.Kind() != description.Kind {
			fmt.Println("wrong kind:", description.Name)
		} else if value.Kind() == metrics.KindFloat64Histogram {
			if h := value.Float64Histogram(); len(h.Buckets) != len(h.Counts)+1 {
				fmt.Println("wrong buckets:", description.Name)
			}
		}
	}
	const forced = "/gc/cycles/forced:gc-cycles"
	before := read(forced).Uint64()
	debug.FreeOSMemory()
	debug.SetGCPercent(150)
	fmt.Println(read(forced).Uint64()-before, read("/gc/gogc:percent").Uint64(), read("/no/such:bytes").Kind())

	var stats debug.GCStats
	debug.ReadGCStats(&stats)
	var published struct{ NumGC int64 }
	err := json.Unmarshal([]byte(expvar.Get("memstats").String()), &published)
	fmt.Println(err, published.NumGC >= stats.NumGC, int64(len(stats.Pause)) == min(stats.NumGC, 256))
}

func main() {
	runtime.MemProfileRate = 1
	heap()
	runtime.MemProfileRate = 0
	goroutines()
	measures()
	ctx, task := trace.NewTask(context.Background(), "task")
	trace.WithRegion(ctx, "region", func() { fmt.Println("tracing:", trace.IsEnabled()) })
	task.End()
	info, _ := debug.ReadBuildInfo()
	fmt.Println(info.Path, info.GoVersion == runtime.Version(), strings.HasPrefix(runtime.Version(), "go1.26."))
}
