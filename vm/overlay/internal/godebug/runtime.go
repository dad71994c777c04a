package godebug

import (
	"internal/host"
	"internal/settings"
	"unsafe"
)

func setUpdate(update func(string, string)) {
	settings.OnChange = update
	update(settings.Defaults, settings.FromEnvironment)
}

func registerMetric(string, func() uint64)    {}
func setNewIncNonDefault(func(string) func()) {}

func write(fd uintptr, p unsafe.Pointer, n int32) int32 {
	return int32(host.Write(int(fd), unsafe.Slice((*byte)(p), n)))
}
