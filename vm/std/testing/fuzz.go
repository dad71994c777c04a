package testing

import (
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// An F runs its seeds as subtests. goesc generates no inputs.
type F struct {
	*common
	test   *T
	seeds  []seed
	fuzzed bool
}

type seed struct {
	name   string
	values []any
}

func (target InternalFuzzTarget) run(t *T) {
	f := &F{common: &t.common, test: t}
	if target.Fn(f); !f.fuzzed && !f.failed {
		f.Error("returned without calling F.Fuzz, F.Fail, or F.Skip")
	}
}

// The types that may be fuzzed, by their names in corpus files.
var fuzzable = map[string]any{
	"[]byte": []byte(nil), "string": "", "bool": false, "byte": byte(0), "rune": rune(0),
	"float32": float32(0), "float64": float64(0),
	"int": int(0), "int8": int8(0), "int16": int16(0), "int32": int32(0), "int64": int64(0),
	"uint": uint(0), "uint8": uint8(0), "uint16": uint16(0), "uint32": uint32(0), "uint64": uint64(0),
}

func isFuzzable(typ reflect.Type) bool {
	for _, zero := range fuzzable {
		if reflect.TypeOf(zero) == typ {
			return true
		}
	}
	return false
}

func (f *F) Add(args ...any) {
	for _, arg := range args {
		if typ := reflect.TypeOf(arg); !isFuzzable(typ) {
			panic(fmt.Sprintf("testing: unsupported type to Add %v", typ))
		}
	}
	f.seeds = append(f.seeds, seed{"seed#" + strconv.Itoa(len(f.seeds)), slices.Clone(args)})
}

func (f *F) Fuzz(ff any) {
	if f.fuzzed {
		panic("testing: F.Fuzz called more than once")
	}
	if f.fuzzed = true; f.failed {
		return
	}
	target := reflect.ValueOf(ff)
	wanted := inputTypes(target)
	seeds := append(f.seeds, f.readCorpus()...)
	for _, seed := range seeds {
		var given []reflect.Type
		for _, value := range seed.values {
			given = append(given, reflect.TypeOf(value))
		}
		if len(given) != len(wanted) {
			f.Fatalf("wrong number of values in corpus entry: %d, want %d", len(given), len(wanted))
		} else if !slices.Equal(given, wanted) {
			f.Fatalf("mismatched types in corpus entry: %v, want %v", given, wanted)
		}
	}
	for _, seed := range seeds {
		f.test.Run(seed.name, func(t *T) {
			arguments := []reflect.Value{reflect.ValueOf(t)}
			for _, value := range seed.values {
				arguments = append(arguments, reflect.ValueOf(value))
			}
			target.Call(arguments)
		})
	}
}

func inputTypes(target reflect.Value) (inputs []reflect.Type) {
	if target.Kind() != reflect.Func {
		panic("testing: F.Fuzz must receive a function")
	}
	typ := target.Type()
	if typ.NumIn() < 2 || typ.In(0) != reflect.TypeFor[*T]() {
		panic("testing: fuzz target must receive at least two arguments, where the first argument is a *T")
	} else if typ.NumOut() != 0 {
		panic("testing: fuzz target must not return a value")
	}
	for i := 1; i < typ.NumIn(); i++ {
		if !isFuzzable(typ.In(i)) {
			panic(fmt.Sprintf("testing: unsupported type for fuzzing %v", typ.In(i)))
		}
		inputs = append(inputs, typ.In(i))
	}
	return inputs
}

func (f *F) readCorpus() (seeds []seed) {
	dir := "testdata/fuzz/" + f.name
	files, err := os.ReadDir(dir)
	if !os.IsNotExist(err) {
		f.must("reading seed corpus from testdata", err)
	}
	for _, file := range files {
		if !file.IsDir() {
			name := dir + "/" + file.Name()
			text, err := os.ReadFile(name)
			f.must("failed to read corpus file", err)
			values, err := parseSeed(string(text))
			f.must(strconv.Quote(name), err)
			seeds = append(seeds, seed{file.Name(), values})
		}
	}
	return seeds
}

// parseSeed reads a corpus file: a header, then on each line a conversion of a literal.
func parseSeed(text string) (values []any, err error) {
	header, text, _ := strings.Cut(text, "\n")
	if header = strings.TrimSpace(header); header != "go test fuzz v1" {
		return nil, fmt.Errorf("unknown encoding version: %q", header)
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			name, literal, _ := strings.Cut(strings.TrimSuffix(line, ")"), "(")
			value, err := parseValue(name, strings.TrimSpace(literal))
			if err != nil {
				return nil, fmt.Errorf("malformed line %q: %w", line, err)
			}
			values = append(values, value)
		}
	}
	return values, nil
}

func parseValue(name, literal string) (any, error) {
	switch name {
	case "math.Float32frombits":
		bits, err := strconv.ParseUint(literal, 0, 32)
		return math.Float32frombits(uint32(bits)), err
	case "math.Float64frombits":
		bits, err := strconv.ParseUint(literal, 0, 64)
		return math.Float64frombits(bits), err
	case "bool":
		return strconv.ParseBool(literal)
	}
	zero, known := fuzzable[name]
	if !known {
		return nil, errors.New("unknown type " + name)
	}
	if quoted, ok := strings.CutPrefix(literal, "'"); ok {
		if r, _, rest, err := strconv.UnquoteChar(quoted, '\''); err == nil && rest == "'" {
			literal = strconv.Itoa(int(r))
		}
	}
	var value any
	var err error
	like := reflect.ValueOf(zero)
	switch {
	case like.CanInt():
		value, err = strconv.ParseInt(literal, 0, like.Type().Bits())
	case like.CanUint():
		value, err = strconv.ParseUint(literal, 0, like.Type().Bits())
	case like.CanFloat():
		value, err = strconv.ParseFloat(literal, like.Type().Bits())
	default:
		value, err = strconv.Unquote(literal)
	}
	return reflect.ValueOf(value).Convert(like.Type()).Interface(), err
}
