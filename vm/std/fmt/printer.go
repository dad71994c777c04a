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
	verb      rune // of the current operand
	reordered bool // the format has an explicit index
}

// A printer holds the state of one call. Printers are reused, so none may hold an operand once its call has ended.
// The natives know the layout of the fields up to wrapping.
type printer struct {
	buf     []byte
	levels  []struct{} // the natives' own
	wrapped []int      // the operands of %w
	directive
	progress
	inSurplus bool
	wrapping  bool // %w is allowed
	rescuing  bool // a method's panic is being shown
	later     laterParts
	nextIdle  *printer
}

// laterParts is the printer itself. A call through it is not followed when its caller is compiled, so a program
// pays at start-up only for the parts that its operands need.
type laterParts interface {
	call(x any, m method)
	rescue(receiver any, m method, cause any)
}

// putList and putFormat print until they are done, or up to a value that prints itself, which they return. That is
// more than go:noescape allows, and is sound because every exported function's summary lets its operands escape.

//go:noescape
func putList(p *printer, a []any, line bool) (any, method)

//go:noescape
func putFormat(p *printer, format string, a []any) (any, method)

// list is Print, or Println if line is set.
func (p *printer) list(a []any, line bool) *printer {
	for {
		x, m := putList(p, a, line)
		if m == noMethod {
			return p
		}
		p.later.call(x, m)
	}
}

func (p *printer) format(format string, a []any) *printer {
	for {
		x, m := putFormat(p, format, a)
		if m == noMethod {
			return p
		}
		p.later.call(x, m)
	}
}

const (
	maxIdlePrinters = 16
	maxIdleLevels   = 1 << 10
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
	if idleCount == maxIdlePrinters || cap(p.buf) > maxIdleBuffer || cap(p.levels) > maxIdleLevels {
		return
	}
	p.buf = p.buf[:0]
	p.directive = directive{}
	p.progress = progress{}
	p.inSurplus = false
	p.nextIdle = idlePrinters
	idlePrinters = p
	idleCount++
}

// writeTo, text and appendTo each deliver the output and release the printer. The precise analysis lets them allocate
// in their caller's region, so they must make nothing but their result.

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

func (p *printer) Write(b []byte) (n int, err error) {
	p.buf = append(p.buf, b...)
	return len(b), nil
}

// WriteString saves io.WriteString a copy in a Format method.
func (p *printer) WriteString(s string) (n int, err error) {
	p.buf = append(p.buf, s...)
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
