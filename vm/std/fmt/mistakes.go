package fmt

import "reflect"

// This file prints the notes that begin with "%!".

func (p *printer) openNote(verb rune) {
	p.write("%!")
	p.writeRune(verb)
	p.write("(")
}

// misfit notes that the verb doesn't suit x.
func (p *printer) misfit(x any, verb rune) {
	p.openNote(verb)
	if x == nil {
		p.write("<nil>")
	} else {
		p.reporting = true
		p.typeAndValue(x)
		p.reporting = false
	}
	p.write(")")
}

// misfitValue is misfit for a part of an operand, which may be out of an interface's reach.
func (p *printer) misfitValue(v reflect.Value, verb rune) {
	p.openNote(verb)
	p.write(v.Type().String())
	p.write("=")
	p.reporting = true
	p.contents(v, 'v', true)
	p.reporting = false
	p.write(")")
}

func (p *printer) typeAndValue(x any) {
	p.write(reflect.TypeOf(x).String())
	p.write("=")
	p.operand(x, 'v')
}

// surplus notes one of the operands that the format left unused.
func (p *printer) surplus(x any, first, last bool) {
	p.directive = directive{}
	if first {
		p.write("%!(EXTRA ")
	} else {
		p.write(", ")
	}
	if x == nil {
		p.write("<nil>")
	} else {
		p.typeAndValue(x)
	}
	if last {
		p.write(")")
	}
}

// rescue notes that a method of receiver panicked.
func (p *printer) rescue(receiver any, verb rune, method string, cause any) {
	if v := reflect.ValueOf(receiver); v.Kind() == reflect.Pointer && v.IsNil() {
		p.write("<nil>")
		return
	}
	if p.rescuing {
		// Printing the first panic's value panicked too, and might do so for ever.
		panic(cause)
	}
	saved := p.directive
	p.directive = directive{}
	p.openNote(verb)
	p.write("PANIC=")
	p.write(method)
	p.write(" method: ")
	p.rescuing = true
	p.operand(cause, 'v')
	p.rescuing = false
	p.write(")")
	p.directive = saved
}
