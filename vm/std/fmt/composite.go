package fmt

import "reflect"

// reflected prints an operand that neither a native nor one of its methods could.
func (p *printer) reflected(x any, verb rune) {
	v := reflect.ValueOf(x)
	switch {
	case x == nil && (verb == 'v' || verb == 'T'):
		putPadded(p, "<nil>")
	case x == nil || verb == 'p' && !isAddress(v.Kind()):
		p.misfit(x, verb)
	case verb == 'T':
		putBasic(p, 's', v.Type().String())
	case verb == 'p':
		p.address(v, verb)
	default:
		if held, ok := x.(reflect.Value); ok {
			if !held.IsValid() {
				p.write("<invalid reflect.Value>")
				return
			}
			if held.CanInterface() && p.byMethod(held.Interface(), verb) {
				return
			}
			v = held
		}
		p.contents(v, verb, true)
	}
}

// part prints an element, key or field.
func (p *printer) part(v reflect.Value, verb rune) {
	if v.CanInterface() {
		if x := v.Interface(); putPredeclared(p, verb, x) || p.byMethod(x, verb) {
			return
		}
	}
	p.contents(v, verb, false)
}

// contents prints v by its kind. Only a pointer at the top is followed, so that cycles end.
func (p *printer) contents(v reflect.Value, verb rune, top bool) {
	suits := true
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		suits = putBasic(p, verb, v.Bool())
	case kind <= reflect.Int64:
		suits = putBasic(p, verb, v.Int())
	case kind <= reflect.Uintptr:
		suits = putBasic(p, verb, v.Uint())
	case kind == reflect.String:
		suits = putBasic(p, verb, v.String())
	case kind == reflect.Float64:
		suits = putBasic(p, verb, v.Float())
	case kind == reflect.Float32:
		suits = putBasic(p, verb, float32(v.Float()))
	case kind == reflect.Complex128:
		suits = putBasic(p, verb, v.Complex())
	case kind == reflect.Complex64:
		suits = putBasic(p, verb, complex64(v.Complex()))
	case kind == reflect.Struct:
		p.fields(v, verb)
	case kind == reflect.Slice || kind == reflect.Array:
		p.elements(v, verb)
	case kind == reflect.Map:
		p.later.(mapPrinter).entries(v, verb)
	case kind == reflect.Interface:
		p.dynamic(v, verb)
	case top && kind == reflect.Pointer && isCompound(v.Elem().Kind()):
		p.write("&")
		p.part(v.Elem(), verb)
	default:
		suits = p.address(v, verb)
	}
	if !suits {
		p.misfitValue(v, verb)
	}
}

func isCompound(kind reflect.Kind) bool {
	return kind == reflect.Struct || kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map
}

func isAddress(kind reflect.Kind) bool {
	switch kind {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Slice, reflect.Map, reflect.Chan, reflect.Func:
		return true
	}
	return false
}

func (p *printer) dynamic(v reflect.Value, verb rune) {
	switch {
	case !v.IsNil():
		p.part(v.Elem(), verb)
	case p.withGoSyntax:
		p.write(v.Type().String())
		p.write("(nil)")
	default:
		p.write("<nil>")
	}
}

// open starts a compound value. It reports false if v is nil and that has been said.
func (p *printer) open(v reflect.Value, plain string) bool {
	if !p.withGoSyntax {
		p.write(plain)
		return true
	}
	p.write(v.Type().String())
	if kind := v.Kind(); (kind == reflect.Slice || kind == reflect.Map) && v.IsNil() {
		p.write("(nil)")
		return false
	}
	p.write("{")
	return true
}

// separate starts the part at index i.
func (p *printer) separate(i int) {
	if i == 0 {
		return
	}
	if p.withGoSyntax {
		p.buf = append(p.buf, ',')
	}
	p.buf = append(p.buf, ' ')
}

func (p *printer) closeList() {
	if p.withGoSyntax {
		p.write("}")
	} else {
		p.write("]")
	}
}

func (p *printer) fields(v reflect.Value, verb rune) {
	p.open(v, "{")
	for i := range v.NumField() {
		p.separate(i)
		if p.withNames || p.withGoSyntax {
			p.write(v.Type().Field(i).Name)
			p.write(":")
		}
		field := v.Field(i)
		if field.Kind() == reflect.Interface && !field.IsNil() {
			field = field.Elem()
		}
		p.part(field, verb)
	}
	p.write("}")
}

func (p *printer) elements(v reflect.Value, verb rune) {
	if isStringVerb(verb) && v.Type().Elem().Kind() == reflect.Uint8 {
		putBasic(p, verb, bytesOf(v))
		return
	}
	if !p.open(v, "[") {
		return
	}
	for i := range v.Len() {
		p.separate(i)
		p.part(v.Index(i), verb)
	}
	p.closeList()
}

func bytesOf(v reflect.Value) []byte {
	if v.Kind() == reflect.Slice || v.CanAddr() {
		return v.Bytes()
	}
	b := make([]byte, v.Len())
	for i := range b {
		b[i] = byte(v.Index(i).Uint())
	}
	return b
}

// address prints where v points, and reports whether the verb suits.
func (p *printer) address(v reflect.Value, verb rune) bool {
	address := uintptr(v.UnsafePointer())
	switch {
	case verb == 'v' && p.withGoSyntax:
		p.write("(")
		p.write(v.Type().String())
		p.write(")(")
		if address == 0 {
			p.write("nil")
		} else {
			putBasic(p, 'v', address)
		}
		p.write(")")
	case verb == 'v' && address == 0:
		putPadded(p, "<nil>")
	case verb == 'v' || verb == 'p':
		// Here the flag # removes the 0x.
		p.sharp = !p.sharp
		putBasic(p, 'x', address)
		p.sharp = !p.sharp
	case verb == 'b' || verb == 'o' || verb == 'd' || verb == 'x' || verb == 'X':
		putBasic(p, verb, address)
	default:
		return false
	}
	return true
}
