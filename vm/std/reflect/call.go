package reflect

import (
	"internal/rt"
	"unsafe"
)

// Calls cross between typed and untyped code through two thunks that the machine compiles for each signature. Both
// speak of an array of pointers to the arguments, and one of pointers to zeroed room for the results.

// callerThunk returns the func value that calls any function of type t.
//
//go:noescape
func callerThunk(t *rtype) unsafe.Pointer

// calleeThunk returns the code word of a trampoline of type t.
//
//go:noescape
func calleeThunk(t *rtype) uintptr

// A trampoline is a closure, of any function type, that hands each call to an untyped handler.
type trampoline struct {
	code    uintptr
	handler func(args, results *unsafe.Pointer)
}

func funcValue(t *rtype, handler func(args, results *unsafe.Pointer), more flag) Value {
	return Value{t, unsafe.Pointer(&trampoline{calleeThunk(t), handler}), flag(Func) | more}
}

func (t *rtype) caller() func(fn unsafe.Pointer, args, results *unsafe.Pointer) {
	d := t.details()
	if d.caller == nil {
		*(*unsafe.Pointer)(unsafe.Pointer(&d.caller)) = callerThunk(t)
	}
	return d.caller
}

// wordRoom holds a small call's arrays in the frame. A thunk keeps no pointer to them, which escape analysis can't see.
type wordRoom [12]unsafe.Pointer

func (room *wordRoom) take(n int) []unsafe.Pointer {
	if n > len(room) {
		return make([]unsafe.Pointer, n)
	}
	return (*wordRoom)(rt.NoEscape(unsafe.Pointer(room)))[:n]
}

// Call calls a function. For a variadic one, it gathers the trailing arguments in a slice.
func (v Value) Call(in []Value) []Value {
	signature := v.checkCall(in, "Call")
	if !signature.variadic {
		return v.invoke(in, "Call")
	}
	fixed := len(signature.in) - 1
	if len(in) < fixed {
		panic("reflect: Call with too few input arguments")
	}
	rest := MakeSlice(signature.in[fixed], len(in)-fixed, len(in)-fixed)
	for i, x := range in[fixed:] {
		if !isAssignable(x.typ, rest.typ.elem) {
			panic("reflect: cannot use " + x.typ.String() + " as type " + rest.typ.elem.String() + " in Call")
		}
		rest.Index(i).Set(x)
	}
	return v.invoke(append(in[:fixed:fixed], rest), "Call")
}

// CallSlice calls a variadic function, whose trailing arguments are given as one slice.
func (v Value) CallSlice(in []Value) []Value {
	if !v.checkCall(in, "CallSlice").variadic {
		panic("reflect: CallSlice of non-variadic function")
	}
	return v.invoke(in, "CallSlice")
}

func (v Value) checkCall(in []Value, method string) *details {
	v.need(Func, method)
	v.needExported(method)
	if v.IsNil() {
		panic("reflect.Value.Call: call of nil function")
	}
	for _, x := range in {
		if x.flag == 0 {
			panic("reflect: " + method + " using zero Value argument")
		}
	}
	return v.typ.details()
}

// invoke takes one argument for each parameter.
func (v Value) invoke(in []Value, method string) (out []Value) {
	signature := v.typ.details()
	count := len(signature.in)
	if len(in) < count {
		panic("reflect: " + method + " with too few input arguments")
	} else if len(in) > count {
		panic("reflect: " + method + " with too many input arguments")
	}
	// One array holds the pointers to the arguments, those to the results, and the pointer-shaped arguments.
	var room wordRoom
	words := room.take(2*count + len(signature.out) + 1)
	results, direct := words[count:], words[count+len(signature.out):]
	for i, x := range in {
		if t := signature.in[i]; x.typ != t {
			if !isAssignable(x.typ, t) {
				panic("reflect: " + method + " using " + x.typ.String() + " as type " + t.String())
			}
			x = x.assigned(t, "reflect.Value.Call")
		}
		x.needExported(method)
		x = x.bound()
		words[i] = x.ptr
		if x.flag&indirect == 0 {
			direct[i], words[i] = x.ptr, unsafe.Pointer(&direct[i])
		}
	}
	if len(signature.out) > 0 {
		out = make([]Value, len(signature.out))
	}
	for i, t := range signature.out {
		if t.pointerShaped {
			out[i] = Value{t, nil, flag(t.kind)}
		} else {
			out[i] = at(t, newObject(t), 0)
		}
		results[i] = out[i].address()
	}
	if v.flag&unbound != 0 {
		// Go makes a func value of the method's code.
		rt.Match(8)
		v.method().forward(&words[0], &results[0])
	} else {
		v.typ.caller()(v.word(), &words[0], &results[0])
	}
	return out
}

// MakeFunc returns a function of type typ that passes its arguments to fn, and returns what fn returns.
func MakeFunc(typ Type, fn func(args []Value) (results []Value)) Value {
	t := typ.descriptor()
	if t.Kind() != Func {
		panic("reflect: call of MakeFunc with non-Func type")
	}
	// Go has one object for the two closures here.
	rt.BeginUncounted()
	handler := madeFunc{t.details(), fn}.forward
	rt.EndUncounted()
	return funcValue(t, handler, 0)
}

type madeFunc struct {
	signature *details
	body      func([]Value) []Value
}

// forward is no call of its own, so the body of a deferred function can recover.
//
//goesc:wrapper
func (f madeFunc) forward(args, results *unsafe.Pointer) {
	in := make([]Value, len(f.signature.in))
	for i, p := range unsafe.Slice(args, len(in)) {
		in[i] = copyOf(f.signature.in[i], p, 0)
	}
	out := f.body(in)
	if len(out) != len(f.signature.out) {
		panic("reflect: wrong return count from function created by MakeFunc")
	}
	for i, p := range unsafe.Slice(results, len(out)) {
		if out[i].flag == 0 {
			panic("reflect: function created by MakeFunc using closure returned zero Value")
		}
		if out[i].flag&readOnly != 0 {
			panic("reflect: function created by MakeFunc using closure returned value obtained from unexported field")
		}
		out[i].assignAt(f.signature.out[i], p, "reflect.MakeFunc")
	}
}

// NumMethod counts the exported methods of v's type, or all those of an interface.
func (v Value) NumMethod() int { return v.typeIf(v.flag != 0, "NumMethod").NumMethod() }

// Method returns the method with index i, bound to v.
func (v Value) Method(i int) Value {
	methods := v.typeIf(v.flag != 0, "Method").lasting().methods()
	if uint(i) >= uint(len(methods)) {
		panic("reflect: Method index out of range")
	}
	// A type that has methods is not that of an unbound Value.
	m := &methods[i]
	if v.Kind() == Interface && v.IsNil() {
		panic("reflect: Method on nil interface value")
	} else if m.unbound == nil {
		v.typ.lasting().describeMethod(m)
	}
	flags := flag(Func) | unbound | v.inherited() | flag(uintptr(unsafe.Pointer(m)))<<methodShift
	if v.flag&indirect != 0 {
		flags |= receiverIndirect
	}
	return Value{m.bound.lasting(), v.ptr, flags}
}

// method takes apart a Value that is unbound.
func (v Value) method() boundMethod {
	m := (*method)(unsafe.Pointer(uintptr(v.flag >> methodShift)))
	t := m.unbound.details().in[0]
	receiver := Value{t, v.ptr, flag(t.kind)}
	if v.flag&receiverIndirect != 0 {
		receiver.flag |= indirect
	}
	return boundMethod{receiver, m}
}

// bound returns v in a form that can be stored.
func (v Value) bound() Value {
	if v.flag&unbound != 0 {
		return v.bind()
	}
	return v
}

//go:noinline
func (v Value) bind() Value { return funcValue(v.typ, v.method().forward, v.flag&readOnly) }

// MethodByName returns the named method bound to v, or the zero Value.
func (v Value) MethodByName(name string) Value {
	if m, found := v.typeIf(v.flag != 0, "MethodByName").lasting().MethodByName(name); found {
		return v.Method(m.Index)
	}
	return Value{}
}

type boundMethod struct {
	receiver Value
	method   *method
}

// forward is no call of its own, so a deferred method can recover.
//
//goesc:wrapper
func (b boundMethod) forward(args, results *unsafe.Pointer) {
	m := b.method
	if b.receiver.Kind() == Interface {
		if b.receiver = b.receiver.Elem(); b.receiver.flag == 0 {
			panic("reflect: Call of method on nil interface value")
		}
		index := b.receiver.typ.methodIndex(m.name)
		if index < 0 {
			panic("reflect: Call of unexported method")
		}
		m = b.receiver.typ.callable(index)
	} else if m.fn == nil {
		b.receiver.typ.callable(b.receiver.typ.methodIndex(m.name))
	}
	var room wordRoom
	all := room.take(len(m.unbound.details().in))
	all[0] = rt.NoEscape(b.receiver.address())
	copy(all[1:], unsafe.Slice(args, len(all)-1))
	m.unbound.caller()(m.fn, &all[0], results)
}
