package reflect

import "iter"

// counted yields item(0) to item(n-1).
func counted[T any](n int, item func(int) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := 0; i < n && yield(item(i)); i++ {
		}
	}
}

// Fields yields each field of a struct, with its description.
func (v Value) Fields() iter.Seq2[StructField, Value] {
	v.Type().descriptor().fields("Fields")
	return func(yield func(StructField, Value) bool) {
		for i := 0; i < v.NumField() && yield(v.typ.Field(i), v.Field(i)); i++ {
		}
	}
}

// Methods yields each method bound to v, with its description.
func (v Value) Methods() iter.Seq2[Method, Value] {
	return func(yield func(Method, Value) bool) {
		for i := 0; i < v.NumMethod() && yield(v.typ.Method(i), v.Method(i)); i++ {
		}
	}
}

func (t *rtype) CanSeq() bool {
	return t.Kind().isInteger() || t.Kind() == Chan || t.isCollection() || t.yields(1)
}

func (t *rtype) CanSeq2() bool { return t.isCollection() || t.yields(2) }

func (t *rtype) isCollection() bool {
	switch t.Kind() {
	case Array, Slice, String, Map:
		return true
	}
	return t.Kind() == Pointer && t.elem.Kind() == Array
}

// yields reports whether t is the type of an iterator that yields so many values at a time.
func (t *rtype) yields(count int) bool {
	if t.Kind() != Func || t.NumIn() != 1 || t.NumOut() != 0 {
		return false
	}
	yield := t.In(0)
	return yield.Kind() == Func && yield.NumIn() == count && yield.NumOut() == 1 && yield.Out(0) == TypeFor[bool]()
}

// Seq yields what a range loop over v with one variable would see.
func (v Value) Seq() iter.Seq[Value] {
	if !v.Type().CanSeq() || v.Kind() == Pointer && v.IsNil() {
		panic("reflect: " + v.typ.String() + " cannot produce iter.Seq[Value]")
	}
	return func(yield func(Value) bool) {
		switch kind := v.Kind(); {
		case kind == Func:
			v.drive(func(values []Value) bool { return yield(values[0]) })
		case kind == Chan:
			for x, ok := v.Recv(); ok && yield(x); x, ok = v.Recv() {
			}
		case kind == Map:
			for entries := v.MapRange(); entries.Next() && yield(entries.Key()); {
			}
		case kind == String:
			v.eachRune(func(index, _ Value) bool { return yield(index) })
		case kind.isInteger():
			v.countUp(yield)
		default:
			for i, n := 0, v.Len(); i < n && yield(ValueOf(i)); i++ {
			}
		}
	}
}

// Seq2 yields what a range loop over v with two variables would see.
func (v Value) Seq2() iter.Seq2[Value, Value] {
	if !v.Type().CanSeq2() || v.Kind() == Pointer && v.IsNil() {
		panic("reflect: " + v.typ.String() + " cannot produce iter.Seq2[Value, Value]")
	}
	return func(yield func(Value, Value) bool) {
		switch v.Kind() {
		case Func:
			v.drive(func(values []Value) bool { return yield(values[0], values[1]) })
		case Map:
			for entries := v.MapRange(); entries.Next() && yield(entries.Key(), entries.Value()); {
			}
		case String:
			v.eachRune(yield)
		default:
			for i, n := 0, v.Len(); i < n && yield(ValueOf(i), Indirect(v).Index(i)); i++ {
			}
		}
	}
}

// drive runs the iterator function v.
func (v Value) drive(yield func([]Value) bool) {
	body := MakeFunc(v.typ.In(0), func(values []Value) []Value { return []Value{ValueOf(yield(values))} })
	v.Call([]Value{body})
}

func (v Value) eachRune(yield func(index, r Value) bool) {
	for i, r := range v.String() {
		if !yield(ValueOf(i), ValueOf(r)) {
			return
		}
	}
}

// countUp yields the values of v's type from zero up to v.
func (v Value) countUp(yield func(Value) bool) {
	if v.CanInt() && v.Int() < 0 {
		return
	}
	for i := range v.integerBits() {
		x := at(v.typ, newObject(v.typ), 0)
		x.putInteger(i)
		if !yield(x) {
			return
		}
	}
}
