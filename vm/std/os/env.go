package os

import (
	"errors"
	"strings"
	"syscall"
)

func Environ() []string                   { return syscall.Environ() }
func LookupEnv(key string) (string, bool) { return syscall.Getenv(key) }
func Setenv(key, value string) error      { return NewSyscallError("setenv", syscall.Setenv(key, value)) }
func Unsetenv(key string) error           { return syscall.Unsetenv(key) }
func Clearenv()                           { syscall.Clearenv() }
func ExpandEnv(s string) string           { return Expand(s, Getenv) }

func Getenv(key string) string {
	value, _ := syscall.Getenv(key)
	return value
}

func Expand(s string, mapping func(string) string) string {
	var expanded []byte
	for {
		dollar := strings.IndexByte(s, '$')
		if dollar < 0 && expanded == nil {
			return s
		} else if dollar < 0 {
			return string(expanded) + s
		}
		if expanded == nil {
			expanded = make([]byte, 0, 2*len(s))
		}
		expanded = append(expanded, s[:dollar]...)
		s = s[dollar+1:]
		name, rest := cutVariable(s)
		if name != "" {
			expanded = append(expanded, mapping(name)...)
		} else if len(rest) == len(s) {
			expanded = append(expanded, '$')
		}
		s = rest
	}
}

// cutVariable reads what follows a dollar sign. Braces that are empty or not closed are dropped.
func cutVariable(s string) (name, rest string) {
	if inner, braced := strings.CutPrefix(s, "{"); braced {
		if name, rest, closed := strings.Cut(inner, "}"); closed {
			return name, rest
		}
		return "", inner
	}
	if s != "" && strings.IndexByte("0123456789*#$@!?-", s[0]) >= 0 {
		return s[:1], s[1:]
	}
	end := 0
	for end < len(s) && (s[end] == '_' || s[end]-'0' < 10 || s[end]|0x20-'a' < 26) {
		end++
	}
	return s[:end], s[end:]
}

func UserHomeDir() (string, error) {
	if home := Getenv("HOME"); home != "" {
		return home, nil
	}
	return "", errors.New("$HOME is not defined")
}

func UserCacheDir() (string, error)  { return userDir("XDG_CACHE_HOME", "/.cache") }
func UserConfigDir() (string, error) { return userDir("XDG_CONFIG_HOME", "/.config") }

func userDir(variable, underHome string) (string, error) {
	switch dir, home := Getenv(variable), Getenv("HOME"); {
	case strings.HasPrefix(dir, "/"):
		return dir, nil
	case dir != "":
		return "", errors.New("path in $" + variable + " is relative")
	case home != "":
		return home + underHome, nil
	}
	return "", errors.New("neither $" + variable + " nor $HOME are defined")
}
