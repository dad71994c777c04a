// Code that the analysis doesn't read calls back into the program, and keeps what it is given.
package main

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

type sink interface{ take(p *int) }

type dropper struct{}

func (dropper) take(*int) {}

type keeper struct{}

var kept []*int

func (keeper) take(p *int) { kept = append(kept, p) }

var current sink = dropper{}

//go:noinline
func offer(s sink, n int) { s.take(&n) }

//go:noinline
func offerCurrent(n int) { current.take(&n) }

// Only reflection ever makes a hidden, or calls its method.
type hidden struct{}

func (*hidden) Switch() { current = keeper{} }

type outer struct {
	Parts map[string][]func(hidden)
}

func byReflection() {
	offerCurrent(1)
	ty := reflect.TypeFor[outer]().Field(0).Type.Elem().Elem().In(0)
	reflect.New(ty).MethodByName("Switch").Call(nil)
	offerCurrent(2)
}

type slot struct{ S sink }

func setByReflection() {
	s := slot{dropper{}}
	reflect.ValueOf(&s).Elem().Field(0).Set(reflect.ValueOf(keeper{}))
	n := 3
	s.S.take(&n)
}

func madeFunc() {
	f := func(*int) {}
	keep := func(args []reflect.Value) []reflect.Value {
		kept = append(kept, args[0].Interface().(*int))
		return nil
	}
	reflect.ValueOf(&f).Elem().Set(reflect.MakeFunc(reflect.TypeOf(f), keep))
	n := 4
	f(&n)
}

func calledByReflection() {
	offer(dropper{}, -1)
	reflect.ValueOf(offer).Call([]reflect.Value{reflect.ValueOf(keeper{}), reflect.ValueOf(5)})
	made := reflect.ValueOf(func(n int) *int { return &n }).Call([]reflect.Value{reflect.ValueOf(6)})
	kept = append(kept, made[0].Interface().(*int))
}

type two struct{ a, b *int }

func byUnsafe() {
	x, y := 7, 8
	t := two{&x, &y}
	kept = append(kept, *(**int)(unsafe.Add(unsafe.Pointer(&t.a), 8)))
	z, w := 9, 10
	u := two{&z, &w}
	kept = append(kept, unsafe.Slice(&u.a, 1)[0], *(**int)(unsafe.Pointer(uintptr(unsafe.Pointer(&u)) + 8)))
}

var (
	table sync.Map
	value atomic.Value
	cell  atomic.Pointer[int]
	ctx   = context.Background()
)

func intoContainers() {
	a, b, c, d := 11, 12, 13, 14
	table.Store("k", &a)
	value.Store(&b)
	cell.Store(&c)
	ctx = context.WithValue(ctx, "k", &d)
	var local sync.Map
	local.Store(1, keeper{})
	s, _ := local.Load(1)
	offer(s.(sink), 15)
}

func fromContainers() {
	a, _ := table.Load("k")
	kept = append(kept, a.(*int), value.Load().(*int), cell.Load(), ctx.Value("k").(*int))
}

var texts []string

func callbacks() {
	n := 16
	os.Expand(fmt.Sprint("${name", 1000+n, "}"), func(name string) string {
		kept, texts = append(kept, &n), append(texts, name)
		return ""
	})
	m, done := 17, make(chan *int)
	time.AfterFunc(time.Microsecond, func() { done <- &m })
	kept = append(kept, <-done)
	x, y := 19, 18
	both := []*int{&x, &y}
	sort.Slice(both, func(i, j int) bool { kept = append(kept, both[1]); return *both[i] < *both[j] })
	before, _, _ := strings.Cut(strings.Repeat("ab,", n), ",")
	texts = append(texts, before, strings.TrimSpace(fmt.Sprintf(" %40d ", n)))
}

// A sum of one string and an empty one is that string itself, here in code that isn't read.
func lonePart(n int) {
	for i := range 2 {
		text := fmt.Sprintf("%d, long enough to need more than the buffer of a frame", n+i)
		texts = append(texts, os.ExpandEnv("")+text, (&os.PathError{Op: text, Err: os.ErrClosed}).Error())
	}
}

func main() {
	byReflection()
	setByReflection()
	madeFunc()
	calledByReflection()
	byUnsafe()
	intoContainers()
	callbacks()
	lonePart(20)
	fromContainers()
	for _, p := range kept {
		fmt.Print(*p, " ")
	}
	fmt.Printf("\n%q\n", texts)
}
