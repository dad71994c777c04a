package fmt

import (
	"cmp"
	"reflect"
	"slices"
)

// mapPrinter is one of the laterParts. It stands apart because resolving it loads reflect.
type mapPrinter interface {
	entries(v reflect.Value, verb rune)
}

type entry struct {
	key, value reflect.Value
}

// entries prints a map in the order of its keys.
func (p *printer) entries(v reflect.Value, verb rune) {
	if !p.open(v, "map[") {
		return
	}
	sorted := make([]entry, 0, v.Len())
	for cursor := v.MapRange(); cursor.Next(); {
		sorted = append(sorted, entry{cursor.Key(), cursor.Value()})
	}
	slices.SortFunc(sorted, func(a, b entry) int { return compareKeys(a.key, b.key) })
	for i, e := range sorted {
		p.separate(i)
		p.part(e.key, verb)
		p.write(":")
		p.part(e.value, verb)
	}
	p.closeList()
}

// compareKeys orders two values of one comparable type. NaN, false and nil come first.
func compareKeys(a, b reflect.Value) int {
	order := 0
	switch kind := a.Kind(); {
	case kind == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case kind == reflect.Bool:
		return rank(a.Bool()) - rank(b.Bool())
	case kind <= reflect.Int64:
		return cmp.Compare(a.Int(), b.Int())
	case kind <= reflect.Uintptr:
		return cmp.Compare(a.Uint(), b.Uint())
	case kind <= reflect.Float64:
		return cmp.Compare(a.Float(), b.Float())
	case kind <= reflect.Complex128:
		x, y := a.Complex(), b.Complex()
		if order = cmp.Compare(real(x), real(y)); order == 0 {
			order = cmp.Compare(imag(x), imag(y))
		}
	case kind == reflect.Struct:
		for i := 0; i < a.NumField() && order == 0; i++ {
			order = compareKeys(a.Field(i), b.Field(i))
		}
	case kind == reflect.Array:
		for i := 0; i < a.Len() && order == 0; i++ {
			order = compareKeys(a.Index(i), b.Index(i))
		}
	case kind == reflect.Interface:
		return compareDynamic(a.Elem(), b.Elem())
	default:
		return cmp.Compare(uint64(a.Pointer()), uint64(b.Pointer()))
	}
	return order
}

// compareDynamic groups values by type. Go leaves the order of the groups to its linker; ours repeats from run to run.
func compareDynamic(a, b reflect.Value) int {
	if !a.IsValid() || !b.IsValid() {
		return rank(a.IsValid()) - rank(b.IsValid())
	}
	s, t := a.Type(), b.Type()
	if s == t {
		return compareKeys(a, b)
	}
	if order := cmp.Compare(s.String(), t.String()); order != 0 {
		return order
	}
	return compareKeys(reflect.ValueOf(s), reflect.ValueOf(t))
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}
