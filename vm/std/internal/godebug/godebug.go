// Package godebug reads settings from the GODEBUG variable. One that is not there has the default that go.mod gives it.
package godebug

import (
	"internal/rt"
	"internal/settings"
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
	return settings.Value(s.Name())
}

// fipsMode is fixed at the start, as in Go. A program that asks for the mode must not go on without it.
func (s *Setting) fipsMode() string {
	mode := settings.ValueIn(firstValue, s.Name())
	if mode != "" && mode != "off" {
		rt.Fatal("GODEBUG has fips140=" + mode + ", and goesc has no FIPS 140 mode")
	}
	return mode
}

var firstValue = settings.AtStart()
