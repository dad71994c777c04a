package iter

import (
	"internal/rt"
	"unsafe"
)

// A coro is two goroutines, of which one runs while the other is parked. It has the size of Go's.
type coro struct {
	parked rt.G
	body   func(*coro)
	_      [2]uintptr
}

// starting hands a coro to its goroutine. As an argument it would cost an allocation that Go doesn't make.
var starting unsafe.Pointer

//go:nosplit
func newcoro(body func(*coro)) *coro {
	c := &coro{parked: rt.Current(), body: body}
	rt.Pin()
	starting = unsafe.Pointer(c)
	go runCoroutine()
	rt.Park("coroutine")
	return c
}

//go:nosplit
func runCoroutine() {
	c := (*coro)(starting)
	starting = nil
	rt.Unpin()
	coroswitch(c)
	// The body may end by Goexit.
	defer c.end()
	c.body(c)
}

//go:nosplit
func (c *coro) end() {
	// The goroutine that goes on must find this one gone.
	rt.Daemon()
	rt.Ready(c.parked)
}

//go:nosplit
func coroswitch(c *coro) {
	other := c.parked
	c.parked = rt.Current()
	rt.SwitchTo(other, unsafe.Pointer(c))
}
