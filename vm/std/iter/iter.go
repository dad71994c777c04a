// Package iter defines iterators, and turns those that push values into ones that are asked for them.
package iter

import (
	"internal/rt"
	"runtime"
	"unsafe"
)

type Seq[V any] func(yield func(V) bool)
type Seq2[K, V any] func(yield func(K, V) bool)

// A coroutine runs an iterator in a goroutine of its own. Either it or its consumer runs; the other is parked.
type coroutine struct {
	name     string // of the function that made it, for panics
	body     func()
	parked   rt.G
	running  bool
	done     bool // the iterator has ended, or has been told to
	returned bool
	failure  any // what it panicked with
}

// resume runs the iterator until it yields or ends. Its panic, or its Goexit, goes on in the caller.
//
//go:nosplit
func (c *coroutine) resume() {
	if c.running {
		panic(c.name + ": next called again before yield")
	}
	c.running = true
	if c.parked == 0 {
		c.parked = rt.Current()
		go c.run()
		rt.ParkFor(unsafe.Pointer(c), "coroutine")
	} else {
		c.exchange()
	}
	if c.body == nil && !c.returned {
		c.returned = true
		if c.failure != nil {
			panic(c.failure)
		}
		runtime.Goexit()
	}
}

//go:nosplit
func (c *coroutine) exchange() {
	other := c.parked
	c.parked = rt.Current()
	rt.SwitchTo(other, unsafe.Pointer(c))
}

func (c *coroutine) run() {
	defer func() {
		c.failure = recover()
		c.body, c.running, c.done = nil, false, true
		rt.Ready(c.parked)
	}()
	c.body()
	c.returned = true
}

// suspend hands control to the consumer, and reports whether it wants more.
//
//go:nosplit
func (c *coroutine) suspend() bool {
	if !c.running {
		panic(c.name + ": yield called again before next")
	}
	c.running = false
	c.exchange()
	return !c.done
}

func (c *coroutine) stop() {
	if c.done {
		return
	}
	if c.done = true; c.parked != 0 && !c.running {
		c.resume()
	}
}

func Pull[V any](seq Seq[V]) (next func() (V, bool), stop func()) {
	c := &struct {
		coroutine
		value V
	}{coroutine: coroutine{name: "iter.Pull"}}
	c.body = func() {
		seq(func(v V) bool {
			c.value = v
			return !c.done && c.suspend()
		})
	}
	return func() (none V, ok bool) {
		if !c.done {
			if c.resume(); !c.done {
				return c.value, true
			}
		}
		return none, false
	}, c.stop
}

func Pull2[K, V any](seq Seq2[K, V]) (next func() (K, V, bool), stop func()) {
	c := &struct {
		coroutine
		key   K
		value V
	}{coroutine: coroutine{name: "iter.Pull2"}}
	c.body = func() {
		seq(func(k K, v V) bool {
			c.key, c.value = k, v
			return !c.done && c.suspend()
		})
	}
	return func() (noKey K, noValue V, ok bool) {
		if !c.done {
			if c.resume(); !c.done {
				return c.key, c.value, true
			}
		}
		return noKey, noValue, false
	}, c.stop
}
