// Package godebug reads settings from the GODEBUG variable. One that is not there has the default that go.mod gives it.
package godebug

import (
	"os"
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
func (s *Setting) Value() string { return s.lastIn(os.Getenv("GODEBUG"), s.lastIn(defaults, "")) }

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
