package syscall

import (
	"internal/environ"
	"strings"
)

func Getenv(key string) (value string, found bool) { return environ.Lookup(key) }
func Environ() []string                            { return environ.All() }
func Clearenv()                                    { environ.Clear() }

func Setenv(key, value string) error {
	if key == "" || strings.ContainsAny(key, "=\x00") || strings.Contains(value, "\x00") {
		return EINVAL
	}
	environ.Replace(key, key+"="+value)
	return nil
}

func Unsetenv(key string) error {
	if !strings.Contains(key, "=") {
		environ.Replace(key, "")
	}
	return nil
}
