package testing

import (
	"errors"
	"flag"
	"fmt"
	"internal/rt"
	"internal/testrun"
	"math/rand"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

type InternalTest struct {
	Name string
	F    func(*T)
}

type InternalBenchmark struct {
	Name string
	F    func(b *B)
}

type InternalFuzzTarget struct {
	Name string
	Fn   func(f *F)
}

var options struct {
	registered                                              bool
	verbose, short, failFast, fullPath, benchMem, guardExit bool
	run, skip, bench, list, shuffle                         string
	count                                                   uint
	parallel                                                int
	timeout                                                 time.Duration
}

func Init() {
	o := &options
	if o.registered {
		return
	}
	o.registered = true
	flag.BoolVar(&o.verbose, "test.v", false, "show each test and its log as it runs")
	flag.BoolVar(&o.short, "test.short", false, "ask long tests to do less")
	flag.BoolVar(&o.failFast, "test.failfast", false, "start no more tests once one has failed")
	flag.BoolVar(&o.fullPath, "test.fullpath", false, "show whole paths in messages")
	flag.BoolVar(&o.benchMem, "test.benchmem", false, "show what benchmarks allocate")
	flag.BoolVar(&o.guardExit, "test.paniconexit0", false, "panic if a test calls os.Exit(0)")
	flag.StringVar(&o.run, "test.run", "", "run the tests and examples that match `regexp`")
	flag.StringVar(&o.skip, "test.skip", "", "leave out what matches `regexp`")
	flag.StringVar(&o.bench, "test.bench", "", "run the benchmarks that match `regexp`")
	flag.StringVar(&o.list, "test.list", "", "list the names that match `regexp`, and run nothing")
	flag.StringVar(&o.shuffle, "test.shuffle", "off", "run in a random order: off, on or a `seed`")
	flag.UintVar(&o.count, "test.count", 1, "run everything `n` times")
	flag.IntVar(&o.parallel, "test.parallel", runtime.GOMAXPROCS(0), "run up to `n` parallel tests at once")
	flag.DurationVar(&o.timeout, "test.timeout", 0, "panic after `d`, unless it is 0")
	flag.Var(&benchGoal, "test.benchtime", "run each benchmark for `d`, or for N iterations if it is Nx")
}

func Testing() bool { return testrun.Package != "" }
func Short() bool   { checkParsed("Short"); return options.short }
func Verbose() bool { checkParsed("Verbose"); return options.verbose }

func checkParsed(function string) {
	if !options.registered {
		panic("testing: " + function + " called before Init")
	} else if !flag.Parsed() {
		panic("testing: " + function + " called before Parse")
	}
}

// CoverMode and Coverage give their documented results for a run without coverage, which goesc does not measure.
func CoverMode() string { return "" }
func Coverage() float64 { return 0 }

type M struct {
	tests      []InternalTest
	benchmarks []InternalBenchmark
	fuzzTests  []InternalFuzzTarget
	examples   []InternalExample
}

// testDeps is what go test passes to reach packages that testing cannot import. goesc needs nothing.
type testDeps any

func MainStart(deps testDeps, tests []InternalTest, benchmarks []InternalBenchmark, fuzzTargets []InternalFuzzTarget,
	examples []InternalExample) *M {
	Init()
	return &M{tests, benchmarks, fuzzTargets, examples}
}

func (m *M) Run() (code int) {
	if !flag.Parsed() {
		flag.Parse()
	}
	stdout = os.Stdout
	if options.list != "" {
		m.list()
	} else if err := m.prepare(); err != nil {
		fmt.Fprintln(os.Stderr, "testing:", err)
		code = 2
	} else if m.runAll() {
		fmt.Fprintln(stdout, "PASS")
	} else {
		fmt.Fprintln(stdout, "FAIL")
		code = 1
	}
	testrun.Status = code
	return code
}

func (m *M) list() {
	pattern := checkPattern("-test.list", 0, options.list)
	show := func(name string) {
		if found, _ := search(pattern, name); found {
			fmt.Fprintln(stdout, name)
		}
	}
	for _, test := range m.tests {
		show(test.Name)
	}
	for _, benchmark := range m.benchmarks {
		show(benchmark.Name)
	}
	for _, test := range m.fuzzTests {
		show(test.Name)
	}
	for _, example := range m.examples {
		show(example.Name)
	}
}

func (m *M) prepare() error {
	if options.parallel < 1 {
		return errors.New("-parallel can only be given a positive integer")
	} else if options.shuffle == "off" {
		return nil
	}
	seed, err := strconv.ParseInt(options.shuffle, 10, 64)
	if options.shuffle == "on" {
		seed = time.Now().UnixNano()
	} else if err != nil {
		return fmt.Errorf(`-shuffle should be "off", "on", or a valid integer: %w`, err)
	}
	fmt.Fprintln(stdout, "-test.shuffle", seed)
	random := rand.New(rand.NewSource(seed))
	shuffle(random, m.tests)
	shuffle(random, m.benchmarks)
	return nil
}

func shuffle[T any](random *rand.Rand, items []T) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

func (m *M) runAll() (passed bool) {
	testrun.Guarded = options.guardExit
	defer func() { testrun.Guarded = false }()
	return m.runTests() && runBenchmarks(m.benchmarks)
}

func chosenBy(flag, value string) selection {
	return selection{parseFilter(flag, value), parseFilter("-test.skip", options.skip)}
}

// runTests runs all that the timeout covers, which is all but benchmarks.
func (m *M) runTests() (passed bool) {
	stdout = os.Stdout
	s := &suite{selection: chosenBy("-test.run", options.run)}
	if options.timeout > 0 {
		s.deadline = time.Now().Add(options.timeout)
		defer time.AfterFunc(options.timeout, timeOut).Stop()
	}
	passed = true
	for range options.count {
		passed = runSuite(s, func(root *T) {
			for _, test := range m.tests {
				root.Run(test.Name, test.F)
			}
		}) && passed
	}
	for range options.count {
		passed = runSuite(s, func(root *T) {
			for _, test := range m.fuzzTests {
				root.Run(test.Name, test.run)
			}
		}) && passed
	}
	for _, example := range m.examples {
		if run, _ := s.admits(example.Name); run {
			s.ran, passed = true, example.run() && passed
		}
	}
	if !s.ran && options.bench == "" {
		fmt.Fprintln(os.Stderr, "testing: warning: no tests to run")
	}
	return passed
}

func timeOut() {
	var lines []string
	for test := range active {
		if test.name != "" {
			lines = append(lines, fmt.Sprintf("\n\t%s (%v)", test.name, time.Since(test.started).Round(time.Second)))
		}
	}
	if slices.Sort(lines); lines != nil {
		lines[0] = "\nrunning tests:" + lines[0]
	}
	// The stuck line is on another goroutine than this one.
	rt.SetTraceback("all")
	panic(fmt.Sprintf("test timed out after %v%s", options.timeout, strings.Join(lines, "")))
}

// The functions below are older entry points. They match names as -test.run does, whatever matchString is.

func Main(matchString func(pat, str string) (bool, error), tests []InternalTest, benchmarks []InternalBenchmark,
	examples []InternalExample) {
	os.Exit(MainStart(nil, tests, benchmarks, nil, examples).Run())
}

func RunTests(matchString func(pat, str string) (bool, error), tests []InternalTest) (ok bool) {
	return MainStart(nil, slices.Clone(tests), nil, nil, nil).runTests()
}

func RunExamples(matchString func(pat, str string) (bool, error), examples []InternalExample) (ok bool) {
	return MainStart(nil, nil, nil, nil, slices.Clone(examples)).runTests()
}

func RunBenchmarks(matchString func(pat, str string) (bool, error), benchmarks []InternalBenchmark) {
	stdout = os.Stdout
	runBenchmarks(benchmarks)
}

//goesc:unsupported goesc does not measure coverage
type Cover struct{}

//goesc:unsupported goesc does not measure coverage
type CoverBlock struct{}

//goesc:unsupported goesc does not measure coverage
func RegisterCover(c Cover)
