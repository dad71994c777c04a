package rt

import "unsafe"

// Labels returns a goroutine's profiling labels, which it passes on to those that it starts.
func Labels(g G) unsafe.Pointer

// SetLabels changes those of the running goroutine.
func SetLabels(labels unsafe.Pointer)

// NextGoroutine steps through the program's goroutines, from zero and back to it. The caller must be pinned.
func NextGoroutine(after G) G

// StackOf fills pcs with a goroutine's calls, innermost first, and returns how many it wrote.
//
//go:noescape
func StackOf(g G, pcs []uintptr) int

// Goroutines counts all that have been started, and those that are in each state. The running one is runnable.
func Goroutines() (started, runnable, parked, inSystemCalls uint64)

// A HeapRecord has the exact counts of one call stack.
type HeapRecord struct {
	AllocBytes, FreeBytes     int64
	AllocObjects, FreeObjects int64
	Stack                     []uintptr // innermost first
}

// HeapRecords returns every stack that has allocated, or only those with objects in use. Stacks are told apart from
// the start if the user's code imports runtime/pprof or net/http/pprof, and otherwise from the first call of this.
func HeapRecords(all bool) (records []HeapRecord) {
	const header = 5
	for words := heapProfile(); len(words) > 0; {
		objects, bytes, liveObjects, liveBytes := int64(words[0]), int64(words[1]), int64(words[2]), int64(words[3])
		depth := words[4]
		stack := unsafe.Slice((*uintptr)(unsafe.Pointer(&words[0])), header+depth)[header:]
		words = words[header+depth:]
		if depth == 0 {
			place := elsewhere
			stack = []uintptr{FuncPC(*(*unsafe.Pointer)(unsafe.Pointer(&place))) + 1}
		}
		if all || liveObjects > 0 {
			records = append(records, HeapRecord{bytes, bytes - liveBytes, objects, objects - liveObjects, stack})
		}
	}
	return records
}

func heapProfile() []uint64

// elsewhere stands in a heap profile for what was allocated before stacks were told apart.
func elsewhere() {}

// SetMeter says whether a benchmark's timer runs from now on, and whether what it has measured so far is to be
// forgotten. It returns what Allocated would.
func SetMeter(runs, resets bool) (objects, bytes uint64)

// KeepMeter enters what has been measured in the statistics, as so many operations of the named benchmark.
func KeepMeter(name string, operations int)

// LastCollection returns the bytes that the latest collection found alive, and those of the stacks and variables.
func LastCollection() (live, roots uint64)

// Watches counts the finalizers and cleanups that have been started, and those that wait their turn.
func Watches() (finalized, dueFinalizers, cleaned, dueCleanups uint64)

// Counters has the function that reads each of runtime/metrics' counts of GODEBUG settings, by the metric's name.
var Counters map[string]func() uint64
