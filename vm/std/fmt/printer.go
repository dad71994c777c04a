package fmt

import "io"

// A directive is the flags, width and precision of one verb. Its zero value is that of a bare %v.
type directive struct {
	width, precision        int
	hasWidth, hasPrecision  bool
	plus, minus, sharp      bool
	space, zero             bool
	withNames, withGoSyntax bool // %+v and %#v, which leave plus and sharp unset
}

// progress is how far the natives have come in one call.
type progress struct {
	offset    int  // in the format
	next      int  // the operand that the next verb takes
	verb      rune // of the operand that was left to Go code
	reordered bool // the format has an explicit index
}

// A printer holds the output of one call. Printers are reused, so none may ever hold an operand.
// The natives know the layout of the first three fields.
type printer struct {
	buf []byte
	directive
	progress
	wrapping  bool // %w is allowed
	reporting bool // a bad verb's operand is being shown, without its methods
	rescuing  bool // a method's panic is being shown
	later     laterParts
	nextIdle  *printer
}

// laterParts is the printer itself. A call through it is not followed when its caller is compiled, so a program
// pays at start-up only for the parts that its operands need.
type laterParts interface {
	operand(x any, verb rune)
	reflected(x any, verb rune)
	surplus(x any, first, last bool)
	misfit(x any, verb rune)
	rescue(receiver any, verb rune, method string, cause any)
}

// putList goes on with Print, or with Println if line is set. It returns an operand for Go code to print, or -1.
//
//go:noescape
func putList(p *printer, a []any, line bool) int

// putFormat goes on with Printf. It returns an operand for Go code to print with p.verb, or -1.
//
//go:noescape
func putFormat(p *printer, format string, a []any) int

// putBasic prints a boolean, number, string or []byte without regard to its methods.
// It reports false, and prints nothing, for any other value and for a verb that doesn't suit.
//
//go:noescape
func putBasic(p *printer, verb rune, x any) bool

// putPredeclared is putBasic for the predeclared types only, which have no methods.
//
//go:noescape
func putPredeclared(p *printer, verb rune, x any) bool

// putPadded prints s in the field's width, whatever the precision.
//
//go:noescape
func putPadded(p *printer, s string)

func listed(a []any, line bool) *printer {
	p := newPrinter()
	for {
		i := putList(p, a, line)
		if i < 0 {
			return p
		}
		p.later.operand(a[i], 'v')
	}
}

func formatted(format string, a []any) *printer {
	p := newPrinter()
	for {
		i := putFormat(p, format, a)
		if i < 0 {
			break
		}
		p.later.operand(a[i], p.verb)
	}
	if p.next < len(a) {
		p.endFormat(a)
	}
	return p
}

// endFormat notes the operands that the format left unused. They go one by one, so that the slice doesn't escape.
func (p *printer) endFormat(a []any) {
	for i := p.next; i < len(a) && !p.reordered; i++ {
		p.later.surplus(a[i], i == p.next, i == len(a)-1)
	}
}

const (
	maxIdlePrinters = 16
	maxIdleBuffer   = 64 << 10
)

var (
	idlePrinters *printer
	idleCount    int
)

//go:nosplit
func newPrinter() *printer {
	p := idlePrinters
	if p == nil {
		p = new(printer)
		p.later = p
		return p
	}
	idlePrinters = p.nextIdle
	idleCount--
	return p
}

//go:nosplit
func (p *printer) release() {
	if idleCount == maxIdlePrinters || cap(p.buf) > maxIdleBuffer {
		return
	}
	p.buf = p.buf[:0]
	p.directive = directive{}
	p.progress = progress{}
	p.nextIdle = idlePrinters
	idlePrinters = p
	idleCount++
}

// writeTo, text and appendTo each deliver the output and release the printer.

func (p *printer) writeTo(w io.Writer) (int, error) {
	n, err := w.Write(p.buf)
	p.release()
	return n, err
}

func (p *printer) text() string {
	s := string(p.buf)
	p.release()
	return s
}

func (p *printer) appendTo(b []byte) []byte {
	b = append(b, p.buf...)
	p.release()
	return b
}

func (p *printer) write(s string) { p.buf = append(p.buf, s...) }

func (p *printer) writeRune(r rune) { p.buf = append(p.buf, string(r)...) }

func (p *printer) Write(b []byte) (n int, err error) {
	p.buf = append(p.buf, b...)
	return len(b), nil
}

// WriteString saves io.WriteString a copy in a Format method.
func (p *printer) WriteString(s string) (n int, err error) {
	p.write(s)
	return len(s), nil
}

func (p *printer) Width() (wid int, ok bool) { return p.width, p.hasWidth }

func (p *printer) Precision() (prec int, ok bool) { return p.precision, p.hasPrecision }

func (p *printer) Flag(c int) bool {
	switch c {
	case '+':
		return p.plus || p.withNames
	case '#':
		return p.sharp || p.withGoSyntax
	case '-':
		return p.minus
	case ' ':
		return p.space
	case '0':
		return p.zero
	}
	return false
}
