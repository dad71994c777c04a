package reflect

import (
	"internal/rt"
	"unsafe"
)

// A SelectDir is what a case of Select does.
type SelectDir int

const (
	SelectSend SelectDir = iota + 1
	SelectRecv
	SelectDefault
)

// A SelectCase is one case of Select. One whose Chan is the zero Value is never chosen.
type SelectCase struct {
	Dir  SelectDir
	Chan Value
	Send Value
}

const maxSelectCases = 1 << 16

// An operation has the layout of the machine's select case.
type operation struct {
	channel, data unsafe.Pointer
	sends         uint64
}

// outcome is filled in by the machine, possibly while the goroutine is parked.
type outcome struct {
	chosen   int // the number of operations if none was ready
	received uint64
}

//go:noescape
func makeChan(t *rtype, buffer int) unsafe.Pointer

//go:noescape
func perform(operations []operation, blocks bool, result *outcome)

//go:noescape
func waitToSend(channel, value unsafe.Pointer)

//go:noescape
func waitToReceive(channel, into unsafe.Pointer, received *uint64)

// MakeChan is make for a channel type.
func MakeChan(typ Type, buffer int) Value {
	t := typ.descriptor()
	switch {
	case t.Kind() != Chan:
		panic("reflect.MakeChan of non-chan type")
	case buffer < 0:
		panic("reflect.MakeChan: negative buffer size")
	case t.ChanDir() != BothDir:
		panic("reflect.MakeChan: unidirectional channel type")
	}
	return Value{t, makeChan(t, buffer), flag(Chan)}
}

// anyChannel serves for len, cap and close, which don't depend on the element type.
func (v Value) anyChannel() chan struct{} { return *(*chan struct{})(v.address()) }

func (v Value) needChannel(dir ChanDir, method, otherwise string) {
	v.need(Chan, method)
	v.needExported(method)
	if v.typ.details().dir&dir == 0 {
		panic(otherwise)
	}
}

// Close closes a channel.
func (v Value) Close() {
	v.needChannel(SendDir, "Close", "reflect: close of receive-only channel")
	close(v.anyChannel())
}

// Send sends x, and blocks until it can.
func (v Value) Send(x Value) { v.send(x, true, "Send") }

// TrySend sends x if that needs no waiting, and reports whether it did.
func (v Value) TrySend(x Value) bool { return v.send(x, false, "TrySend") }

// Recv blocks for a value. If the channel is closed, it returns a zero value and false.
func (v Value) Recv() (x Value, ok bool) { return v.receive(true, "Recv") }

// TryRecv is Recv, but returns the zero Value if it would have to wait.
func (v Value) TryRecv() (x Value, ok bool) { return v.receive(false, "TryRecv") }

func (v Value) send(x Value, blocks bool, method string) bool {
	v.needChannel(SendDir, method, "reflect: send on recv-only channel")
	x.needExported(method)
	x = x.assigned(v.typ.elem.lasting(), "reflect.Value.Send")
	retain(x.ptr)
	if blocks {
		waitToSend(v.word(), x.address())
		return true
	}
	var result outcome
	perform([]operation{{v.word(), x.address(), 1}}, false, &result)
	return result.chosen == 0
}

func (v Value) receive(blocks bool, method string) (Value, bool) {
	v.needChannel(RecvDir, method, "reflect: recv on send-only channel")
	x := at(v.typ.elem.lasting(), newObject(v.typ.elem), 0)
	if !x.typ.pointerShaped {
		// Go has the Value itself in the heap, and receives a pointer straight into that.
		rt.Match(int(unsafe.Sizeof(x)))
	}
	var result outcome
	if blocks {
		waitToReceive(v.word(), x.ptr, &result.received)
	} else {
		perform([]operation{{v.word(), x.ptr, 0}}, false, &result)
	}
	if result.chosen != 0 {
		return Value{}, false
	}
	return x, result.received != 0
}

// Select runs a select statement with these cases. It returns the chosen one and, for a receive, its results.
func Select(cases []SelectCase) (chosen int, recv Value, recvOK bool) {
	if len(cases) > maxSelectCases {
		panic("reflect.Select: too many cases (max 65536)")
	}
	// A default case, like one without a channel, stands here as an operation on a nil channel.
	var few [4]operation
	operations := few[:min(len(cases), len(few))]
	if len(cases) > len(few) {
		operations = make([]operation, len(cases))
	}
	fallback := -1
	for i, c := range cases {
		if c.Dir != SelectDefault {
			operations[i] = c.operation()
			continue
		}
		switch {
		case fallback >= 0:
			panic("reflect.Select: multiple default cases")
		case c.Chan.IsValid():
			panic("reflect.Select: default case has Chan value")
		case c.Send.IsValid():
			panic("reflect.Select: default case has Send value")
		}
		fallback = i
	}
	var result outcome
	perform(operations, fallback < 0, &result)
	if result.chosen == len(cases) {
		return fallback, Value{}, false
	}
	if c := cases[result.chosen]; c.Dir == SelectRecv {
		return result.chosen, at(c.Chan.typ.elem, operations[result.chosen].data, 0), result.received != 0
	}
	return result.chosen, Value{}, false
}

func (c SelectCase) operation() operation {
	switch {
	case c.Dir != SelectSend && c.Dir != SelectRecv:
		panic("reflect.Select: invalid Dir")
	case c.Dir == SelectRecv && c.Send.IsValid():
		panic("reflect.Select: RecvDir case has Send value")
	case !c.Chan.IsValid():
		return operation{}
	case c.Dir == SelectRecv:
		c.Chan.needChannel(RecvDir, "Select", "reflect.Select: RecvDir case using send-only channel")
		return operation{c.Chan.word(), newObject(c.Chan.typ.elem), 0}
	}
	c.Chan.needChannel(SendDir, "Select", "reflect.Select: SendDir case using recv-only channel")
	if !c.Send.IsValid() {
		panic("reflect.Select: SendDir case missing Send value")
	}
	c.Send.needExported("Select")
	data := newObject(c.Chan.typ.elem)
	c.Send.assignAt(c.Chan.typ.elem, data, "reflect.Select")
	return operation{c.Chan.word(), data, 1}
}
