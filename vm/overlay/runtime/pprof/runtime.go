package pprof

import (
	"errors"
	"internal/profilerecord"
	"internal/rt"
	"io"
	"runtime"
	"slices"
	"sync"
	"unsafe"
)

// As in Go, a profile has at most this many calls of one stack.
const deepestStack = 128

func runtime_setProfLabel(labels unsafe.Pointer) { rt.SetLabels(labels) }
func runtime_getProfLabel() unsafe.Pointer       { return rt.Labels(rt.Current()) }

func runtime_FrameSymbolName(f *runtime.Frame) string { return f.Function }

func runtime_FrameStartLine(f *runtime.Frame) int {
	_, line := f.Func.FileLine(f.Entry)
	return line
}

// An inlined call has a program counter of its own already.
func runtime_expandFinalInlineFrame(stack []uintptr) []uintptr { return stack }

func pprof_makeProfStack() []uintptr { return make([]uintptr, deepestStack) }
func pprof_cyclesPerSecond() int64   { return 1e9 }

func pprof_goroutineProfileWithLabels(p []profilerecord.StackRecord, labels []unsafe.Pointer) (n int, ok bool) {
	rt.Pin()
	defer rt.Unpin()
	if n = runtime.NumGoroutine(); n > len(p) {
		return n, false
	}
	var pcs [deepestStack]uintptr
	for i, g := 0, rt.NextGoroutine(0); g != 0; i, g = i+1, rt.NextGoroutine(g) {
		p[i].Stack, labels[i] = slices.Clone(pcs[:rt.StackOf(g, pcs[:])]), rt.Labels(g)
	}
	return n, true
}

func pprof_threadCreateInternal(p []profilerecord.StackRecord) (n int, ok bool) {
	n, _ = runtime.ThreadCreateProfile(nil)
	return n, n <= len(p)
}

func pprof_memProfileInternal(p []profilerecord.MemProfileRecord, inuseZero bool) (n int, ok bool) {
	records := rt.HeapRecords(inuseZero)
	if len(records) > len(p) {
		return len(records), false
	}
	for i, record := range records {
		p[i] = profilerecord.MemProfileRecord(record)
	}
	return len(records), true
}

func writeHeap(w io.Writer, debug int) error  { return writeExactHeap(w, debug, "") }
func writeAlloc(w io.Writer, debug int) error { return writeExactHeap(w, debug, "alloc_space") }

var rateLock sync.Mutex

// The counts are exact, so the profile must state a rate of one, or they would be scaled up as samples are.
func writeExactHeap(w io.Writer, debug int, defaultSampleType string) error {
	rateLock.Lock()
	defer rateLock.Unlock()
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	return writeHeapInternal(w, debug, defaultSampleType)
}

// Nothing is ever recorded in these two; runtime says so when they are switched on.
func pprof_blockProfileInternal([]profilerecord.BlockProfileRecord) (n int, ok bool) { return 0, true }
func pprof_mutexProfileInternal([]profilerecord.BlockProfileRecord) (n int, ok bool) { return 0, true }

func StartCPUProfile(w io.Writer) error { return errors.New("goesc records no CPU profile") }
