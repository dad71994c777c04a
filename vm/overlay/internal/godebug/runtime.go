package godebug

import (
	"internal/host"
	"internal/rt"
	"internal/settings"
	"unsafe"
)

func setUpdate(update func(string, string)) {
	settings.OnChange = update
	update(settings.Defaults, settings.FromEnvironment)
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
