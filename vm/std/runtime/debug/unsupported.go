package debug

//goesc:unsupported its format describes Go's own heap; use --stats-json
func WriteHeapDump(fd uintptr)

//goesc:unsupported goesc handles no signals
func SetPanicOnFault(enabled bool) bool
