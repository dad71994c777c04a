// Every verb, with every set of flags and several widths and precisions, on basic and compound values.
// Each line is a checksum of one value's results; any argument prints the results themselves.
package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
)

type (
	celsius float32
	blob    []byte
	label   string
	record  struct {
		Name   string
		count  uint8
		Err    error
		hidden any
		Next   *record
	}
	echo struct{}
	code int
)

func (l label) String() string  { return "<" + string(l) + ">" }
func (c code) GoString() string { return "code(…)" }

func (echo) Format(f fmt.State, verb rune) { fmt.Fprint(f, fmt.FormatString(f, verb)) }

var values = []any{
	nil, true, 0, 42, int8(-128), uint8(200), 'é', 0xD800, 0x1F600, math.MinInt64, uint64(math.MaxUint64), uintptr(9),
	0.0, math.Copysign(0, -1), 1.0, -12.345, 1e6, 1e21, 0.000012, 100000.0, float32(0.1), math.Inf(1), math.Inf(-1),
	math.NaN(), 1.5 - 2i, complex64(complex(math.NaN(), math.Inf(1))),
	"", "héllo, 世界", "a`b\n\xff", []byte(nil), []byte{}, []byte("hi\x00"), [2]byte{1, 171}, blob{7, 8},
	celsius(36.6), label("x"), code(3), echo{}, errors.Join(), (*int)(nil), (*label)(nil), (func())(nil),
	[]int(nil), []any{1, "a", nil, label("y")}, map[string]int{"b": 2, "a": 1}, map[int]bool(nil),
	&record{Name: "r", count: 3, hidden: label("z")}, struct{}{}, reflect.ValueOf(7), reflect.Value{},
}

func directives() (all []string) {
	const flags = "+-# 0"
	for set := range 1 << len(flags) {
		prefix := "%"
		for i := range flags {
			if set>>i&1 != 0 {
				prefix += flags[i : i+1]
			}
		}
		for _, size := range []string{"", "9", ".0", "12.3"} {
			for _, verb := range "vTtbcdoOqxXUeEfFgGswé" {
				all = append(all, prefix+size+string(verb))
			}
		}
	}
	return all
}

func main() {
	formats := directives()
	var text []byte
	for i, value := range values {
		sum := uint32(0)
		for _, format := range formats {
			text = fmt.Appendf(text[:0], format, value)
			if len(os.Args) > 1 {
				fmt.Printf("%d %s %s\n", i, format, text)
			}
			for _, b := range text {
				sum = sum*31 + uint32(b)
			}
		}
		fmt.Printf("%08x %T\n", sum, value)
	}
}
