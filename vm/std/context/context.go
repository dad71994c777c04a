// Package context carries cancellation, deadlines and values down a tree of calls.
package context

import (
	"errors"
	"reflect"
	"time"
)

type Context interface {
	Deadline() (deadline time.Time, ok bool)
	Done() <-chan struct{}
	Err() error
	Value(key any) any
}

var Canceled = errors.New("context canceled")
var DeadlineExceeded error = deadlineExceededError{}

type deadlineExceededError struct{}

func (deadlineExceededError) Error() string   { return "context deadline exceeded" }
func (deadlineExceededError) Timeout() bool   { return true }
func (deadlineExceededError) Temporary() bool { return true }

// endless is the part of a context that is never canceled.
type endless struct{}

func (endless) Deadline() (deadline time.Time, ok bool) { return }
func (endless) Done() <-chan struct{}                   { return nil }
func (endless) Err() error                              { return nil }
func (endless) Value(key any) any                       { return nil }

// The contexts have the type names that %T shows in Go.
type backgroundCtx struct{ endless }
type todoCtx struct{ endless }

func Background() Context { return backgroundCtx{} }
func TODO() Context       { return todoCtx{} }

func (backgroundCtx) String() string { return "context.Background" }
func (todoCtx) String() string       { return "context.TODO" }

func checkParent(parent Context) {
	if parent == nil {
		panic("cannot create context from nil parent")
	}
}

// describe names a context, a key or a value, without reading what another goroutine may be changing.
func describe(x any) string {
	switch x := x.(type) {
	case nil:
		return "<nil>"
	case string:
		return x
	case interface{ String() string }:
		return x.String()
	}
	return reflect.TypeOf(x).String()
}

type withoutCancelCtx struct {
	endless
	parent Context
}

func WithoutCancel(parent Context) Context {
	checkParent(parent)
	return withoutCancelCtx{parent: parent}
}

func (c withoutCancelCtx) String() string { return describe(c.parent) + ".WithoutCancel" }

func (c withoutCancelCtx) Value(key any) any {
	if key == (nearestKey{}) {
		return nil
	}
	return c.parent.Value(key)
}

type valueCtx struct {
	Context
	key, val any
}

func WithValue(parent Context, key, val any) Context {
	if checkParent(parent); key == nil {
		panic("nil key")
	} else if !reflect.TypeOf(key).Comparable() {
		panic("key is not comparable")
	}
	return &valueCtx{parent, key, val}
}

func (c *valueCtx) Value(key any) any {
	if key == c.key {
		return c.val
	}
	return c.Context.Value(key)
}

func (c *valueCtx) String() string {
	return describe(c.Context) + ".WithValue(" + describe(c.key) + ", " + describe(c.val) + ")"
}
