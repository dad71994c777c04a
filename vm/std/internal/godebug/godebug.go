// Package godebug reads settings from the GODEBUG variable. One that is not there has the default that go.mod gives it.
package godebug

import (
	"internal/environ"
	"internal/host"
	"internal/rt"
	"strings"
)

type Setting struct{ name string }

// New returns the setting called name. A leading # marks one that Go leaves undocumented.
func New(name string) *Setting { return &Setting{name} }

func (s *Setting) Name() string       { return strings.TrimPrefix(s.name, "#") }
func (s *Setting) Undocumented() bool { return s.Name() != s.name }
func (s *Setting) String() string     { return s.Name() + "=" + s.Value() }

// IncNonDefault feeds runtime/metrics, which goesc does not have.
func (s *Setting) IncNonDefault() {}

// Value returns the last value that the setting is given, or "".
func (s *Setting) Value() string {
	if s.Name() == "fips140" {
		return s.fipsMode()
	}
	list, _ := environ.Lookup("GODEBUG")
	return s.lastIn(list, s.lastIn(defaults, ""))
}

var firstEnvironment = host.Environ()

// fipsMode is fixed at the start, as in Go. A program that asks for the mode must not go on without it.
func (s *Setting) fipsMode() string {
	mode := s.lastIn(defaults, "")
	for _, entry := range firstEnvironment {
		if list, found := strings.CutPrefix(entry, "GODEBUG="); found {
			mode = s.lastIn(list, mode)
		}
	}
	if mode != "" && mode != "off" {
		rt.Fatal("GODEBUG has fips140=" + mode + ", and goesc has no FIPS 140 mode")
	}
	return mode
}

func (s *Setting) lastIn(list, value string) string {
	for rest := list; rest != ""; {
		var pair string
		pair, rest, _ = strings.Cut(rest, ",")
		if name, given, _ := strings.Cut(pair, "="); name == s.Name() {
			value = given
		}
	}
	return value
}
