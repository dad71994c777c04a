// Package flag parses command lines.
package flag

import (
	"errors"
	"fmt"
	"internal/rt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"unsafe"
)

var ErrHelp = errors.New("flag: help requested")

type Value interface {
	String() string
	Set(string) error
}

type Getter interface {
	Value
	Get() any
}

type ErrorHandling int

const (
	ContinueOnError ErrorHandling = iota
	ExitOnError
	PanicOnError
)

type Flag struct {
	Name     string
	Usage    string
	Value    Value
	DefValue string
}

type FlagSet struct {
	Usage func()

	name     string
	handling ErrorHandling
	output   io.Writer
	flags    []*Flag // sorted by name
	given    map[string]bool
	early    map[string]string // where each name was set before it was defined
	args     []string
	parsed   bool
}

func NewFlagSet(name string, errorHandling ErrorHandling) *FlagSet {
	f := &FlagSet{name: name, handling: errorHandling}
	f.Usage = f.standardUsage
	return f
}

func (f *FlagSet) Init(name string, errorHandling ErrorHandling) {
	f.name, f.handling = name, errorHandling
}

func (f *FlagSet) Name() string                 { return f.name }
func (f *FlagSet) ErrorHandling() ErrorHandling { return f.handling }
func (f *FlagSet) SetOutput(output io.Writer)   { f.output = output }
func (f *FlagSet) Parsed() bool                 { return f.parsed }
func (f *FlagSet) Args() []string               { return f.args }
func (f *FlagSet) NArg() int                    { return len(f.args) }
func (f *FlagSet) NFlag() int                   { return len(f.given) }

func (f *FlagSet) Output() io.Writer {
	if f.output == nil {
		return os.Stderr
	}
	return f.output
}

func (f *FlagSet) Arg(i int) string {
	if uint(i) < uint(len(f.args)) {
		return f.args[i]
	}
	return ""
}

func (f *FlagSet) search(name string) (index int, found bool) {
	for index < len(f.flags) && f.flags[index].Name < name {
		index++
	}
	return index, index < len(f.flags) && f.flags[index].Name == name
}

func (f *FlagSet) Lookup(name string) *Flag {
	if i, found := f.search(name); found {
		// Each Flag is on the heap, so as in Go the result owes nothing to f.
		return (*Flag)(rt.NoEscape(unsafe.Pointer(f.flags[i])))
	}
	return nil
}

func (f *FlagSet) VisitAll(fn func(*Flag)) {
	for _, flag := range slices.Clone(f.flags) {
		fn(flag)
	}
}

func (f *FlagSet) Visit(fn func(*Flag)) {
	f.VisitAll(func(flag *Flag) {
		if f.given[flag.Name] {
			fn(flag)
		}
	})
}

func (f *FlagSet) Var(value Value, name string, usage string) {
	index, taken := f.search(name)
	var problem string
	switch {
	case strings.HasPrefix(name, "-"):
		problem = fmt.Sprintf("flag %q begins with -", name)
	case strings.Contains(name, "="):
		problem = fmt.Sprintf("flag %q contains =", name)
	case taken && f.name != "":
		problem = f.name + " flag redefined: " + name
	case taken:
		problem = "flag redefined: " + name
	case f.early[name] != "":
		panic("flag " + name + " set at " + f.early[name] + " before being defined")
	default:
		f.flags = slices.Insert(f.flags, index, &Flag{name, usage, value, value.String()})
		return
	}
	fmt.Fprintln(f.Output(), problem)
	panic(problem)
}

func note[T any](names *map[string]T, name string, value T) {
	if *names == nil {
		*names = map[string]T{}
	}
	(*names)[name] = value
}

func (f *FlagSet) Set(name, value string) error { return f.assign(name, value) }

func (f *FlagSet) assign(name, value string) error {
	flag := f.Lookup(name)
	if flag == nil {
		_, file, line, _ := runtime.Caller(2)
		note(&f.early, name, fmt.Sprintf("%s:%d", file, line))
		return errors.New("no such flag -" + name)
	}
	err := flag.Value.Set(value)
	if err == nil {
		note(&f.given, name, true)
	}
	return err
}

func (f *FlagSet) Parse(arguments []string) error {
	f.parsed, f.args = true, arguments
	var err error
	for err == nil && len(f.args) > 0 && len(f.args[0]) > 1 && f.args[0][0] == '-' {
		if f.args[0] == "--" {
			f.args = f.args[1:]
			break
		}
		err = f.takeFlag()
	}
	if err == nil {
		return nil
	}
	status := 0
	if err != ErrHelp {
		fmt.Fprintln(f.Output(), err)
		status = 2
	}
	if f.Usage != nil {
		f.Usage()
	} else {
		f.standardUsage()
	}
	if f.handling == ExitOnError {
		os.Exit(status)
	} else if f.handling == PanicOnError {
		panic(err)
	}
	return err
}

// takeFlag consumes the flag that is the first argument, and its value.
func (f *FlagSet) takeFlag() error {
	name, value, attached := strings.Cut(strings.TrimPrefix(f.args[0][1:], "-"), "=")
	if name == "" || name[0] == '-' {
		return errors.New("bad flag syntax: " + f.args[0])
	}
	f.args = f.args[1:]
	flag := f.Lookup(name)
	complaint := "invalid value %[1]q for flag -%[2]s: %[3]v"
	switch {
	case flag == nil && (name == "h" || name == "help"):
		return ErrHelp
	case flag == nil:
		return errors.New("flag provided but not defined: -" + name)
	case isSwitch(flag.Value) && attached:
		complaint = "invalid boolean value %[1]q for -%[2]s: %[3]v"
	case isSwitch(flag.Value):
		value, complaint = "true", "invalid boolean flag %[2]s: %[3]v"
	case !attached && len(f.args) == 0:
		return errors.New("flag needs an argument: -" + name)
	case !attached:
		value, f.args = f.args[0], f.args[1:]
	}
	if err := f.Set(name, value); err != nil {
		return fmt.Errorf(complaint, value, name, err)
	}
	return nil
}

func isSwitch(value Value) bool {
	optional, ok := value.(interface{ IsBoolFlag() bool })
	return ok && optional.IsBoolFlag()
}

var CommandLine *FlagSet = &FlagSet{name: firstName(), handling: ExitOnError, Usage: interface{ show() }(usageHook{}).show}

// firstName is the name that the program was started with. CommandLine is initialised late, when os.Args may have changed.
func firstName() string {
	if args := rt.Args(); len(args) > 0 {
		return args[0]
	}
	return ""
}

func programName() string {
	if len(os.Args) == 0 {
		return ""
	}
	return os.Args[0]
}

func Parse()                                     { CommandLine.Parse(os.Args[1:]) }
func Parsed() bool                               { return CommandLine.Parsed() }
func Arg(i int) string                           { return CommandLine.Arg(i) }
func Args() []string                             { return CommandLine.Args() }
func NArg() int                                  { return CommandLine.NArg() }
func NFlag() int                                 { return CommandLine.NFlag() }
func Lookup(name string) *Flag                   { return CommandLine.Lookup(name) }
func Set(name, value string) error               { return CommandLine.assign(name, value) }
func Var(value Value, name string, usage string) { CommandLine.Var(value, name, usage) }
func Visit(fn func(*Flag))                       { CommandLine.Visit(fn) }
func VisitAll(fn func(*Flag))                    { CommandLine.VisitAll(fn) }
func PrintDefaults()                             { CommandLine.PrintDefaults() }
