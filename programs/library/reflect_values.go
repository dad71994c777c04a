// Calls, made functions, methods, containers, channels, conversions and comparisons through reflect.
package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	. "reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"
)

type counter struct {
	total int
	log   []string
}

func (c counter) Sum(base float32, more ...int8) (float32, string) {
	return base + float32(c.total+len(more)), strings.Join(c.log, "+")
}

func (c *counter) Add(n int, note fmt.Stringer) { c.total += n; c.log = append(c.log, note.String()) }

type wrapped struct {
	_ struct{}
	P *int
}

func (w wrapped) Get() int { return *w.P }

type ring struct {
	next *ring
	tag  any
}

func try(f func()) {
	defer func() { fmt.Println("panic:", recover()) }()
	f()
}

func values(xs ...any) (list []Value) {
	for _, x := range xs {
		list = append(list, ValueOf(x))
	}
	return list
}

func calls() {
	c := &counter{}
	ValueOf(c).MethodByName("Add").Call(values(5, Int))
	ValueOf(c).Method(0).Interface().(func(int, fmt.Stringer))(2, RecvDir)
	out := ValueOf(c).MethodByName("Sum").Call(values(float32(0.5), int8(1), int8(2)))
	fmt.Println(out[0], out[1])
	sum, _ := TypeOf(*c).MethodByName("Sum")
	fmt.Println(sum.Func.CallSlice(values(*c, float32(1), []int8{1}))[0])
	failure := errors.New("held")
	fmt.Println(ValueOf(&failure).Elem().Method(0).Call(nil)[0])
	n := 9
	w := ValueOf(wrapped{P: &n})
	fmt.Println(w.Method(0).Call(nil)[0], w.Field(0), w.Field(1).Elem(), ValueOf([1]*int{&n}).Index(0).Elem())

	var flip func([3]string, map[int]int, any) (error, map[int]int, [3]string)
	ValueOf(&flip).Elem().Set(MakeFunc(TypeOf(flip), func(in []Value) []Value {
		runtime.GC()
		return []Value{in[2].Elem(), in[1], in[0]}
	}))
	fmt.Println(flip([3]string{"a", "b", strings.Repeat("c", 2)}, map[int]int{1: 2}, io.EOF))
	try(func() { flip([3]string{}, nil, 1) })
	try(func() { ValueOf(flip).Call(nil) })
	try(func() { ValueOf(strings.ToUpper).Call(values(1)) })
	try(func() { ValueOf(fmt.Sprint).Call(values(nil)) })
	try(func() { ValueOf(c).MethodByName("Sum").Call(values(float32(1), "x")) })
	fmt.Println(runtime.FuncForPC(ValueOf(calls).Pointer()).Name())

	rescuer := MakeFunc(TypeFor[func()](), func([]Value) []Value { fmt.Println("made:", recover()); return nil })
	defer rescuer.Interface().(func())()
	panic("through a made function")
}

func containers() {
	s := MakeSlice(TypeFor[[]any](), 0, 0)
	for i := range 5 {
		s = Append(s, ValueOf(i*1000))
		fmt.Print(s.Cap(), " ")
	}
	s = AppendSlice(s, s.Slice3(1, 2, 3))
	Swapper(s.Interface())(0, 4)
	var bytes [4]byte
	fmt.Println(s, Copy(s, s.Slice(2, 5)), Copy(ValueOf(&bytes).Elem(), ValueOf("hello")), bytes)
	fmt.Println(SliceAt(TypeFor[byte](), unsafe.Pointer(&bytes), 2), ValueOf(&bytes).Elem().Slice(1, 3).Type())

	m := MakeMap(TypeFor[map[any][20]int]())
	for i := range 100 {
		m.SetMapIndex(ValueOf(fmt.Sprint(i)), ValueOf([20]int{19: i}))
	}
	total, key, elem := 0, New(TypeFor[any]()).Elem(), New(m.Type().Elem()).Elem()
	for entries := m.MapRange(); entries.Next(); {
		key.SetIterKey(entries)
		elem.SetIterValue(entries)
		total += int(elem.Index(19).Int())
		if key.Elem().Len() > 1 {
			m.SetMapIndex(key, Value{})
		}
	}
	fmt.Println(total, len(m.MapKeys()), m.MapIndex(ValueOf("7")).Index(19), m.MapIndex(ValueOf(7)).IsValid())
	try(func() { m.SetMapIndex(ValueOf([]int{}), elem) })
	try(func() { m.MapRange().Key() })

	for _, v := range values(uint8(2), "é!", &[2]int{7, 8}, map[int]int{1: 2}, slices.Values([]int{4, 5}), maps.All(map[int]int{3: 4})) {
		if v.Type().CanSeq() {
			for x := range v.Seq() {
				fmt.Print(x.Type(), x, " ")
			}
		}
		if v.Type().CanSeq2() {
			for k, x := range v.Seq2() {
				fmt.Print(k, ":", x, " ")
			}
		}
	}
	fmt.Println()
}

func channels() {
	c, quit := MakeChan(TypeFor[chan any](), 0), make(chan *int, 1)
	go func() {
		c.Send(ValueOf("first"))
		c.Close()
	}()
	cases := []SelectCase{{Dir: SelectRecv}, {Dir: SelectRecv, Chan: c}, {Dir: SelectRecv, Chan: ValueOf(quit)}}
	fmt.Println(Select(cases))
	fmt.Println(c.Recv())
	cases = []SelectCase{{Dir: SelectDefault}, {Dir: SelectSend, Chan: ValueOf(quit), Send: ValueOf(new(5))}}
	fmt.Println(Select(cases))
	fmt.Println(Select(cases))
	fmt.Println(*<-quit)
	try(func() { c.Send(ValueOf(1)) })
	try(func() { ValueOf((<-chan *int)(quit)).Close() })
}

func conversions() {
	all := values(int8(-3), uint16(70), 1<<40, float32(2.75), 1e3, 1+2i, "hé", []byte("abc"), []rune{0x4e16},
		[2]byte{}, &[4]byte{}, Int, uintptr(1))
	for _, v := range all {
		for _, target := range all {
			if v.CanConvert(target.Type()) {
				fmt.Printf("%#v ", v.Convert(target.Type()))
			}
		}
		fmt.Println(v.Convert(TypeFor[any]()).Kind())
	}
	try(func() { all[7].Convert(all[10].Type()) })
	fmt.Println(TypeAssert[int](all[2]))
	fmt.Println(TypeAssert[fmt.Stringer](all[11]))
	fmt.Println(TypeAssert[string](all[2]))
}

func comparisons() {
	loop := func(tag any) *ring {
		r := &ring{tag: tag}
		r.next = &ring{next: r}
		return r
	}
	nan, self, same := []float64{math.NaN()}, map[int]any{}, map[int]any{}
	self[0], same[0] = self, same
	for _, p := range [][2]any{
		{nil, nil}, {nil, 0}, {1, int8(1)}, {loop(1), loop(1)}, {loop(1), loop(2)}, {nan, nan}, {nan, slices.Clone(nan)},
		{[]int{}, []int(nil)}, {[]int{1, 2}, []int{1, 3}}, {self, same}, {map[int]int{1: 0}, map[int]int{2: 0}},
		{calls, calls}, {counter{1, []string{"a"}}, counter{1, []string{"a"}}}, {[2]any{1, "a"}, [2]any{1, "a"}},
	} {
		fmt.Print(DeepEqual(p[0], p[1]), "/", ValueOf(p[0]).Comparable(), " ")
	}
	fmt.Println(ValueOf(math.Copysign(0, -1)).IsZero(), ValueOf([2]counter{}).IsZero(), ValueOf(ring{tag: 0}).IsZero())
	try(func() { ValueOf(ring{tag: nan}).Equal(ValueOf(ring{tag: nan})) })
}

func main() {
	calls()
	containers()
	channels()
	conversions()
	comparisons()
}
