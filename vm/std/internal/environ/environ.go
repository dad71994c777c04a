// Package environ holds the environment, for syscall and for time, which lies below it.
package environ

import (
	"internal/host"
	"internal/settings"
	"strings"
	"sync"
)

// The environment, as "key=value". Its array is never written, so readers need no lock.
var environment = host.Environ()

var changingEnvironment sync.Mutex

func defines(entry, key string) bool {
	return len(entry) > len(key) && entry[len(key)] == '=' && entry[:len(key)] == key
}

func Lookup(key string) (value string, found bool) {
	for _, entry := range environment {
		if defines(entry, key) && key != "" && strings.IndexByte(key, '=') < 0 {
			return entry[len(key)+1:], true
		}
	}
	return "", false
}

func All() []string { return append([]string{}, environment...) }

func Clear() {
	changingEnvironment.Lock()
	environment = nil
	settings.NoteVariable("GODEBUG", "")
	changingEnvironment.Unlock()
}

// Replace puts replacement, unless it is empty, in the place of the entries for key, or else at the end.
func Replace(key, replacement string) {
	changingEnvironment.Lock()
	defer changingEnvironment.Unlock()
	changed := make([]string, 0, len(environment)+1)
	for _, entry := range environment {
		if defines(entry, key) {
			entry, replacement = replacement, ""
		}
		if entry != "" {
			changed = append(changed, entry)
		}
	}
	if replacement != "" {
		changed = append(changed, replacement)
	}
	environment = changed
	value, _ := Lookup(key)
	settings.NoteVariable(key, value)
}
