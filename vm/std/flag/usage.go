package flag

import (
	"fmt"
	"reflect"
	"strings"
)

var Usage = func() {
	fmt.Fprintf(CommandLine.Output(), "Usage of %s:\n", programName())
	PrintDefaults()
}

// usageHook calls the variable Usage. Naming that in CommandLine's initialiser would be a cycle, which an interface hides.
type usageHook struct{}

func (usageHook) show() { Usage() }

func (f *FlagSet) standardUsage() {
	if f.name == "" {
		fmt.Fprint(f.Output(), "Usage:\n")
	} else {
		fmt.Fprintf(f.Output(), "Usage of %s:\n", f.name)
	}
	f.PrintDefaults()
}

func UnquoteUsage(flag *Flag) (name string, usage string) {
	if before, rest, opened := strings.Cut(flag.Usage, "`"); opened {
		if name, after, closed := strings.Cut(rest, "`"); closed {
			return name, before + name + after
		}
	}
	name = "value"
	if isSwitch(flag.Value) {
		name = ""
	} else if basic, ok := flag.Value.(interface{ placeholder() string }); ok {
		name = basic.placeholder()
	}
	return name, flag.Usage
}

func (f *FlagSet) PrintDefaults() {
	const continuation = "\n    \t"
	var problems []string
	f.VisitAll(func(flag *Flag) {
		placeholder, usage := UnquoteUsage(flag)
		line := "  -" + flag.Name
		if placeholder != "" {
			line += " " + placeholder
		}
		if len(line) <= len("  -x") {
			line += "\t"
		} else {
			line += continuation
		}
		line += strings.ReplaceAll(usage, "\n", continuation)
		_, quoted := flag.Value.(*stringValue)
		switch zero, problem := zeroText(flag); {
		case problem != "":
			problems = append(problems, problem)
		case flag.DefValue == zero:
		case quoted:
			line += fmt.Sprintf(" (default %q)", flag.DefValue)
		default:
			line += " (default " + flag.DefValue + ")"
		}
		fmt.Fprintln(f.Output(), line)
	})
	if problems != nil {
		fmt.Fprintf(f.Output(), "\n%s\n", strings.Join(problems, "\n"))
	}
}

// zeroText asks the zero value of a flag's type how it is written.
func zeroText(flag *Flag) (text, problem string) {
	typ := reflect.TypeOf(flag.Value)
	zero := reflect.Zero(typ)
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
		zero = reflect.New(typ)
	}
	defer func() {
		if failure := recover(); failure != nil {
			problem = fmt.Sprintf("panic calling String method on zero %v for flag %s: %v", typ, flag.Name, failure)
		}
	}()
	return zero.Interface().(Value).String(), ""
}
