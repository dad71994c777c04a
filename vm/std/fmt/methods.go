package fmt

import "reflect"

// operand prints an argument that the natives passed over.
func (p *printer) operand(x any, verb rune) {
	if verb != 'T' && verb != 'p' {
		switch x.(type) {
		case nil, reflect.Value:
		case []byte:
			if putBasic(p, verb, x) {
				return
			}
		default:
			if p.byMethod(x, verb) || putBasic(p, verb, x) {
				return
			}
		}
	}
	p.later.reflected(x, verb)
}

// byMethod lets x print itself, and reports whether it did.
func (p *printer) byMethod(x any, verb rune) bool {
	if p.reporting {
		return false
	}
	if verb == 'w' {
		if _, ok := x.(error); !ok || !p.wrapping {
			p.later.misfit(x, verb)
			return true
		}
		verb = 'v'
	}
	method := ""
	switch x.(type) {
	case Formatter:
		p.call(x, verb, "Format")
		return true
	case error:
		method = "Error"
	case Stringer:
		method = "String"
	}
	if p.withGoSyntax {
		if _, ok := x.(GoStringer); !ok {
			return false
		}
		method = "GoString"
	} else if method == "" || verb != 'v' && !isStringVerb(verb) {
		return false
	}
	p.call(x, verb, method)
	return true
}

func isStringVerb(verb rune) bool { return verb == 's' || verb == 'q' || verb == 'x' || verb == 'X' }

// call prints x by the named method, which it has.
func (p *printer) call(x any, verb rune, method string) {
	defer func() {
		if cause := recover(); cause != nil {
			p.later.rescue(x, verb, method, cause)
		}
	}()
	switch method {
	case "String":
		putBasic(p, verb, x.(Stringer).String())
	case "Error":
		putBasic(p, verb, x.(error).Error())
	case "GoString":
		putBasic(p, 's', x.(GoStringer).GoString())
	default:
		x.(Formatter).Format(p, verb)
	}
}
