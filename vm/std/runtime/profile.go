package runtime

import "internal/rt"

// A StackRecord is the calls of one goroutine.
type StackRecord struct {
	Stack0 [32]uintptr // ends at the first zero
}

// Stack returns the calls, innermost first.
func (r *StackRecord) Stack() []uintptr { return untilZero(r.Stack0[:]) }

func untilZero(pcs []uintptr) []uintptr {
	for i, pc := range pcs {
		if pc == 0 {
			return pcs[:i]
		}
	}
	return pcs
}

// GoroutineProfile returns the number of goroutines. If they fit in p, it describes them there and says so.
func GoroutineProfile(p []StackRecord) (n int, ok bool) {
	rt.Pin()
	defer rt.Unpin()
	if n = NumGoroutine(); n > len(p) {
		return n, false
	}
	for i, g := 0, rt.NextGoroutine(0); g != 0; i, g = i+1, rt.NextGoroutine(g) {
		p[i] = StackRecord{}
		rt.StackOf(g, p[i].Stack0[:])
	}
	return n, true
}

// ThreadCreateProfile has one record, with no calls: that of the thread which runs all goroutines.
func ThreadCreateProfile(p []StackRecord) (n int, ok bool) { return 1, copy(p, []StackRecord{{}}) == 1 }

// A MemProfileRecord has the exact counts of one call stack.
type MemProfileRecord struct {
	AllocBytes, FreeBytes     int64
	AllocObjects, FreeObjects int64
	Stack0                    [32]uintptr
}

func (r *MemProfileRecord) InUseBytes() int64   { return r.AllocBytes - r.FreeBytes }
func (r *MemProfileRecord) InUseObjects() int64 { return r.AllocObjects - r.FreeObjects }
func (r *MemProfileRecord) Stack() []uintptr    { return untilZero(r.Stack0[:]) }

// MemProfile returns the number of records, leaving out those with nothing in use unless inuseZero is set. If they fit in
// p, it puts them there and says so.
func MemProfile(p []MemProfileRecord, inuseZero bool) (n int, ok bool) {
	records := rt.HeapRecords(inuseZero)
	if len(records) > len(p) {
		return len(records), false
	}
	for i, r := range records {
		p[i] = MemProfileRecord{r.AllocBytes, r.FreeBytes, r.AllocObjects, r.FreeObjects, [32]uintptr{}}
		copy(p[i].Stack0[:], r.Stack)
	}
	return len(records), true
}
