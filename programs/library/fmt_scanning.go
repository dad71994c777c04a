// Scanning each kind of operand with each verb, from good and bad input. The grids are summed up in checksums;
// any argument prints them whole.
package main

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"unicode"
)

type (
	small int8
	name  string
	upper string
)

func (u *upper) Scan(state fmt.ScanState, verb rune) error {
	token, err := state.Token(true, unicode.IsUpper)
	width, ok := state.Width()
	*u = upper(fmt.Sprintf("%s/%c/%d/%t", token, verb, width, ok))
	if len(token) == 0 && err == nil {
		return io.EOF
	}
	return err
}

// plain hides all but Read.
type plain struct{ io.Reader }

var targets = []any{false, 0, small(0), uint8(0), uint64(0), float32(0), 0.0, 0i, "", name(""), []byte{}, upper(""), []int{}}

var inputs = []string{
	"", " ", "\n", " \r\n7", "0", "17", "-128", "+200", "300", "0x1F", "0b12", "0o17", "089", "1_000", "0x", "_1", "-",
	"99999999999999999999", "U+1F600", "U1", "1.5e3x", "-.5", "1e", "0x1.8p1", "3p-1", "1p", "1e999", "+Inf", "nan",
	"nab", "(1+2i)", "1-2.5i", "(1+2i", "1+", "true", "T", "tr", "FALSE", "fx", "yes", "héllo world", "ABc",
	`"a\tb" c`, "`raw`", `"open`, `"\z"`, "6869zz", "686", "6z", "\xff\xfe1", "\u2003x\u00a0y",
}

var sum uint32

func note(format string, a ...any) {
	line := fmt.Sprintf(format, a...)
	if len(os.Args) > 1 {
		fmt.Println(line)
	}
	for i := range len(line) {
		sum = sum*31 + uint32(line[i])
	}
}

func operands() {
	for _, target := range targets {
		sum = 0
		for _, format := range strings.Fields("%v %2v %d %x %o %b %c %U %s %q %t %g %X") {
			for _, input := range inputs {
				p := reflect.New(reflect.TypeOf(target))
				source := strings.NewReader(input)
				n, err := fmt.Fscanf(source, format, p.Interface())
				note("%T %s %q: %d %v %#v %d", target, format, input, n, err, p.Elem(), source.Len())
			}
		}
		fmt.Printf("%08x %T\n", sum, target)
	}
}

func layout() {
	texts := []string{"", "1", "1 ", "1 2", "1\n2", "1 \r\n 2\n", "1,2", "1 , 2", " 1 2 3", "1%2", "1 %", "\n1 2", "1 2 \n"}
	sum = 0
	for _, input := range texts {
		for _, format := range []string{
			"%d %d", "%d%d", "%d\n%d", "%d \n %d\n", "%d,%d", "%d , %d", " %d %d ", "%d%%%d", "%d %%", "%d", "%d %d %d",
			"%d%", "%d %5", "\n%d %d", "%c%c", "%d %c", "%1d%1d", "",
		} {
			var a, b int
			n, err := fmt.Sscanf(input, format, &a, &b)
			note("%q %q: %d %v %d %d", input, format, n, err, a, b)
		}
		for _, scan := range []func(io.Reader, ...any) (int, error){fmt.Fscan, fmt.Fscanln} {
			var a int
			var b string
			source := strings.NewReader(input)
			n, err := scan(plain{source}, &a, &b)
			note("%q: %d %v %d %q %d", input, n, err, a, b, source.Len())
		}
	}
	fmt.Printf("%08x layout\n", sum)
}

func main() {
	operands()
	layout()

	var (
		text  string
		count int
		shout upper
	)
	n, err := fmt.Sscanf(" 1234567 AB", "%5s%d %3x", &text, &count, &shout)
	fmt.Println(n, err, text, count, shout)
	n, err = fmt.Fscanln(plain{strings.NewReader("世\xe4\xb8 5 more")}, &text, &count)
	fmt.Printf("%d %v %q %d\n", n, err, text, count)
	fmt.Println(fmt.Sscan("1", count))
}
