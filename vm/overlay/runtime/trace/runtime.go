package trace

import "internal/rt"

// runtime.StartTrace always fails. So tracing is always off, and then annotations do nothing in Go either.

func userTaskCreate(id, parentID uint64, taskType string) {}
func userTaskEnd(id uint64)                               {}
func userRegion(id, mode uint64, regionType string)       {}
func userLog(id uint64, category, message string)         {}
func runtime_traceAdvance(stopTrace bool)                 {}

func runtime_traceClockNow() uint64            { return uint64(rt.Nanotime()) }
func runtime_traceClockUnitsPerSecond() uint64 { return 1e9 }
