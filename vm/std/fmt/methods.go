package fmt

// A method is one by which a value prints itself.
type method uint8

const (
	noMethod method = iota
	byString
	byError
	byGoString
	byFormat
)

var methodNames = [...]string{byString: "String", byError: "Error", byGoString: "GoString", byFormat: "Format"}

// putText prints the result of a method.
//
//go:noescape
func putText(p *printer, m method, text string)

//go:noescape
func isNilPointer(x any) bool

// call prints x by a method that it has.
func (p *printer) call(x any, m method) {
	defer func() {
		if cause := recover(); cause != nil {
			p.later.rescue(x, m, cause)
		}
	}()
	switch m {
	case byString:
		putText(p, m, x.(Stringer).String())
	case byError:
		putText(p, m, x.(error).Error())
	case byGoString:
		putText(p, m, x.(GoStringer).GoString())
	default:
		x.(Formatter).Format(p, p.methodVerb())
	}
}

func (p *printer) methodVerb() rune {
	if p.verb == 'w' {
		return 'v'
	}
	return p.verb
}

// rescue notes that a method of receiver panicked.
func (p *printer) rescue(receiver any, m method, cause any) {
	if isNilPointer(receiver) {
		p.buf = append(p.buf, "<nil>"...)
		return
	}
	if p.rescuing {
		// Printing the first panic's value panicked too, and might do so for ever.
		panic(cause)
	}
	note := newPrinter()
	note.rescuing = true
	note.format("%%!%c(PANIC=%s method: %v)", []any{p.methodVerb(), methodNames[m], cause})
	note.rescuing = false
	p.buf = note.appendTo(p.buf)
}
