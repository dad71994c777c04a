// Package settings holds GODEBUG, for the runtime and for package godebug of either library.
package settings

import "internal/host"

// FromEnvironment is the value of the variable GODEBUG.
var FromEnvironment = AtStart()

// OnChange, unless it is nil, is told of each new value.
var OnChange func(defaults, fromEnvironment string)

// AtStart returns the value that the program started with.
func AtStart() string {
	const prefix = "GODEBUG="
	for _, entry := range host.Environ() {
		if len(entry) >= len(prefix) && entry[:len(prefix)] == prefix {
			return entry[len(prefix):]
		}
	}
	return ""
}

// NoteVariable is called for each change of the environment.
func NoteVariable(key, value string) {
	if key != "GODEBUG" {
		return
	}
	FromEnvironment = value
	if OnChange != nil {
		OnChange(Defaults, value)
	}
}

// Value returns the last value that the setting is given, or "".
func Value(name string) string { return ValueIn(FromEnvironment, name) }

// ValueIn is Value, for another value of the variable.
func ValueIn(fromEnvironment, name string) string {
	return lastIn(fromEnvironment, name, lastIn(Defaults, name, ""))
}

func lastIn(list, name, value string) string {
	start := 0
	for end := 0; end <= len(list); end++ {
		if end < len(list) && list[end] != ',' {
			continue
		}
		if pair := list[start:end]; len(pair) > len(name) && pair[len(name)] == '=' && pair[:len(name)] == name {
			value = pair[len(name)+1:]
		}
		start = end + 1
	}
	return value
}
