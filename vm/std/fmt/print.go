// Package fmt formats and scans text.
//
// Natives read the format and print the operands. They come back to Go code only to have a method called.
package fmt

import (
	"io"
	"os"
	"strconv"
)

// State is what a Formatter sees of the call that is printing it.
type State interface {
	Write(b []byte) (n int, err error)
	Width() (wid int, ok bool)
	Precision() (prec int, ok bool)
	Flag(c int) bool
}

// A Formatter prints itself for every verb but %T and %p.
type Formatter interface {
	Format(f State, verb rune)
}

// A Stringer gives its own text for %v and the verbs of strings.
type Stringer interface {
	String() string
}

// A GoStringer gives its own text for %#v.
type GoStringer interface {
	GoString() string
}

// Print writes its operands to standard output, with a space between two if neither is a string.
func Print(a ...any) (n int, err error) { return Fprint(os.Stdout, a...) }

// Println writes its operands to standard output, with spaces between them and a newline after.
func Println(a ...any) (n int, err error) { return Fprintln(os.Stdout, a...) }

// Printf writes its operands to standard output as the format directs.
func Printf(format string, a ...any) (n int, err error) { return Fprintf(os.Stdout, format, a...) }

// Fprint is Print to w.
func Fprint(w io.Writer, a ...any) (n int, err error) { return newPrinter().list(a, false).writeTo(w) }

// Fprintln is Println to w.
func Fprintln(w io.Writer, a ...any) (n int, err error) { return newPrinter().list(a, true).writeTo(w) }

// Fprintf is Printf to w.
func Fprintf(w io.Writer, format string, a ...any) (n int, err error) {
	return newPrinter().format(format, a).writeTo(w)
}

// Sprint returns what Print would write.
func Sprint(a ...any) string { return newPrinter().list(a, false).text() }

// Sprintln returns what Println would write.
func Sprintln(a ...any) string { return newPrinter().list(a, true).text() }

// Sprintf returns what Printf would write.
func Sprintf(format string, a ...any) string { return newPrinter().format(format, a).text() }

// Append appends to b what Print would write.
func Append(b []byte, a ...any) []byte { return newPrinter().list(a, false).appendTo(b) }

// Appendln appends to b what Println would write.
func Appendln(b []byte, a ...any) []byte { return newPrinter().list(a, true).appendTo(b) }

// Appendf appends to b what Printf would write.
func Appendf(b []byte, format string, a ...any) []byte {
	return newPrinter().format(format, a).appendTo(b)
}

// FormatString rebuilds the directive that led to a call of Format.
func FormatString(state State, verb rune) string {
	text := append(make([]byte, 0, 16), '%')
	for _, flag := range " +-#0" {
		if state.Flag(int(flag)) {
			text = append(text, byte(flag))
		}
	}
	if width, ok := state.Width(); ok {
		text = strconv.AppendInt(text, int64(width), 10)
	}
	if precision, ok := state.Precision(); ok {
		text = strconv.AppendInt(append(text, '.'), int64(precision), 10)
	}
	return string(append(text, string(verb)...))
}
