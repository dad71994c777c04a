package runtime

import "unsafe"

//goesc:unsupported goesc has no sampling profilers; use --stats or -memprofile
type BlockProfileRecord struct{}

//goesc:unsupported goesc has no sampling profilers; use --stats or -memprofile
type MemProfileRecord struct{}

//goesc:unsupported goesc has no sampling profilers; use --stats or -memprofile
type StackRecord struct{}

//goesc:unsupported goesc has no sampling profilers; use --stats or -memprofile
func BlockProfile(p []BlockProfileRecord) (n int, ok bool)

//goesc:unsupported goesc has no sampling profilers; use --stats or -memprofile
func CPUProfile() []byte

//goesc:unsupported goesc has no sampling profilers; use --stats or -memprofile
//go:noescape
func GoroutineProfile(p []StackRecord) (n int, ok bool)

//goesc:unsupported goesc has no sampling profilers; use --stats or -memprofile
//go:noescape
func MemProfile(p []MemProfileRecord, inuseZero bool) (n int, ok bool)

//goesc:unsupported goesc has no sampling profilers; use --stats or -memprofile
func MutexProfile(p []BlockProfileRecord) (n int, ok bool)

//goesc:unsupported goesc has no sampling profilers; use --stats or -memprofile
//go:noescape
func ThreadCreateProfile(p []StackRecord) (n int, ok bool)

//goesc:unsupported goesc has no sampling profilers; use --stats or -memprofile
func SetBlockProfileRate(rate int)

//goesc:unsupported goesc has no sampling profilers; use --stats or -memprofile
func SetCPUProfileRate(hz int)

//goesc:unsupported goesc has no sampling profilers; use --stats or -memprofile
func SetMutexProfileFraction(rate int) int

//goesc:unsupported goesc has no execution tracer
func StartTrace() error

//goesc:unsupported goesc has no execution tracer
func StopTrace()

//goesc:unsupported goesc has no execution tracer
func ReadTrace() (buf []byte)

//goesc:unsupported goesc has no cgo
func SetCgoTraceback(version int, traceback, context, symbolizer unsafe.Pointer)
