package godebug

import (
	"internal/host"
	"internal/rt"
	"internal/settings"
	"unsafe"
)

// Reading the settings waits until one is looked up. Every lookup mentions this variable, which is initialised then.
var empty = readSettings()

func readSettings() value {
	settings.OnChange(settings.Defaults, settings.FromEnvironment)
	return value{}
}

func setUpdate(update func(string, string)) {
	settings.OnChange = func(defaults, fromEnvironment string) {
		// The first reading must not start in the midst of another, which holds a lock.
		rt.KeepAlive(unsafe.Pointer(&empty))
		update(defaults, fromEnvironment)
	}
}

//go:nosplit
func registerMetric(name string, read func() uint64) {
	if rt.Counters == nil {
		rt.Counters = map[string]func() uint64{}
	}
	rt.Counters[name] = read
}

func setNewIncNonDefault(func(string) func()) {}

func write(fd uintptr, p unsafe.Pointer, n int32) int32 {
	return int32(host.Write(int(fd), unsafe.Slice((*byte)(p), n)))
}
