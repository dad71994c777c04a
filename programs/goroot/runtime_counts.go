// The objects that reflect, runtime and the packages beside them allocate.
package main

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"iter"
	"reflect"
	"runtime"
	"runtime/pprof"
	"slices"
	"sort"
	"sync"
	"testing"
	"time"
	"unique"
	"weak"
)

type record struct {
	Name  string `json:"name"`
	Count int
	Tags  []string
	Next  *record
	inner
}

type inner struct{ Depth int }

func (r record) String() string      { return r.Name }
func (r *record) Add(n int) int      { return r.Count + n }
func (r *record) Reset()             {}
func (r *record) Two() (int, string) { return 1, "" }

type myInt int
type myString string

var (
	value reflect.Value
	sink  any
	yes   bool
	n     int
	text  string
	hash  uint64
)

func count(name string, f func()) { fmt.Println(name, testing.AllocsPerRun(20, f)) }

func main() {
	r := &record{Name: "name", Count: 1000, Tags: []string{"a", "b"}}
	values(r)
	conversions(r)
	calls(r)
	collections(r)
	comparisons()
	types(r)
	callers()
	neighbours(r)
}

func values(r *record) {
	v := reflect.ValueOf(r).Elem()
	count("Interface, addressable", func() { sink = v.Interface() })
	count("Interface, small int", func() { sink = v.Field(4).Field(0).Interface() })
	count("Interface, int", func() { sink = v.Field(1).Interface() })
	count("ValueOf, local", func() { x := *r; n = reflect.ValueOf(x).NumField() })
	count("ValueOf, local pointer", func() { var x int; reflect.ValueOf(&x).Elem().SetInt(3); n = x })
	count("New", func() { value = reflect.New(v.Type()) })
	count("Zero", func() { value = reflect.Zero(v.Type()) })
	count("IsZero", func() { yes = v.IsZero() })
	count("FieldByName", func() { value = v.FieldByName("Count") })
	count("String, of int", func() { text = v.Field(1).String() })
	count("Set, interface", func() { reflect.ValueOf(&sink).Elem().Set(v.Field(1)) })
	count("TypeAssert, exact", func() { _, yes = reflect.TypeAssert[record](v) })
	count("TypeAssert, other", func() { _, yes = reflect.TypeAssert[int](v) })
	count("TypeAssert, interface", func() { _, yes = reflect.TypeAssert[fmt.Stringer](v) })
	count("TypeAssert, failed", func() { _, yes = reflect.TypeAssert[error](v) })
	count("Fields", func() {
		for range v.Fields() {
			n++
		}
	})
}

func conversions(r *record) {
	v := reflect.ValueOf(r).Elem()
	for _, pair := range [][2]any{
		{1000, myInt(0)}, {1000, 0.0}, {1.5, 0}, {float32(1), float32(0)}, {1i, complex64(0)}, {true, false}, {"text", myString("")},
		{"text", []byte(nil)}, {[]byte("text"), ""}, {"text", []rune(nil)}, {[]rune("text"), ""}, {0x1234, ""},
		{[]int{1, 2}, [2]int{}}, {[]int{1, 2}, &[2]int{}}, {*r, record{}},
	} {
		from, to := reflect.ValueOf(pair[0]), reflect.TypeOf(pair[1])
		count(fmt.Sprint("Convert ", from.Type(), " to ", to), func() { value = from.Convert(to) })
	}
	count("Convert to any", func() { value = v.Convert(reflect.TypeFor[any]()) })
	count("Convert to Stringer", func() { value = v.Addr().Convert(reflect.TypeFor[fmt.Stringer]()) })
}

func calls(r *record) {
	p, one := reflect.ValueOf(r), []reflect.Value{reflect.ValueOf(1)}
	count("Method", func() { value = p.Method(0) })
	count("MethodByName", func() { value = p.MethodByName("Add") })
	count("MethodByName, missing", func() { value = p.MethodByName("None") })
	count("Method.Call", func() { p.Method(0).Call(one) })
	count("Method.Call, no results", func() { p.Method(1).Call(nil) })
	count("Method.Call, two results", func() { p.Method(3).Call(nil) })
	count("Method.Interface", func() { sink = p.Method(0).Interface() })
	for _, f := range []any{
		func(int) {}, func(int) int { return 0 }, func(int) *record { return r }, func(int) error { return nil },
		func(any) {}, func(...int) {}, func(int, ...int) {}, func(int) (r record) { return }, func(int) (s struct{}) { return },
	} {
		f := reflect.ValueOf(f)
		count("Call "+f.Type().String(), func() { f.Call(one) })
	}
	var made func(int, *record) int
	body := func([]reflect.Value) []reflect.Value { return one }
	count("MakeFunc", func() { value = reflect.MakeFunc(reflect.TypeOf(made), body) })
	made = value.Interface().(func(int, *record) int)
	count("MakeFunc's function", func() { n = made(1, r) })
}

func collections(r *record) {
	list, m := reflect.ValueOf(r.Tags), reflect.ValueOf(map[string]int{"a": 1, "b": 2})
	key, one := reflect.ValueOf("a"), reflect.ValueOf(1)
	count("MakeSlice", func() { value = reflect.MakeSlice(list.Type(), 2, 2) })
	count("Slice", func() { value = list.Slice(0, 1) })
	count("Slice3", func() { value = list.Slice3(0, 1, 1) })
	count("Slice, of string", func() { value = key.Slice(0, 1) })
	count("Append", func() { value = reflect.Append(list, key) })
	count("AppendSlice", func() { value = reflect.AppendSlice(list, list) })
	count("Copy", func() { n = reflect.Copy(list, list) })
	count("Grow", func() { var s []int; reflect.ValueOf(&s).Elem().Grow(4) })
	count("Swapper", func() { sink = reflect.Swapper(r.Tags) })
	ints, records := []int{3, 1, 2}, make([]record, 3)
	count("sort.Slice, ints", func() { sort.Slice(ints, func(i, j int) bool { return ints[i] < ints[j] }) })
	count("sort.Slice, structs", func() { sort.Slice(records, func(i, j int) bool { return false }) })
	count("MakeMap", func() { value = reflect.MakeMap(m.Type()) })
	count("MakeMapWithSize", func() { value = reflect.MakeMapWithSize(m.Type(), 20) })
	count("MapIndex", func() { value = m.MapIndex(key) })
	count("SetMapIndex", func() { m.SetMapIndex(key, one) })
	count("MapKeys", func() { n = len(m.MapKeys()) })
	count("MapRange", func() {
		for entries := m.MapRange(); entries.Next(); {
			value = entries.Key()
			value = entries.Value()
		}
	})
	channel := reflect.ValueOf(make(chan int, 1))
	count("Send, Recv", func() { channel.Send(one); value, yes = channel.Recv() })
	cases := []reflect.SelectCase{{Dir: reflect.SelectRecv, Chan: channel}, {Dir: reflect.SelectDefault}}
	count("Select", func() { n, _, _ = reflect.Select(cases) })
}

func comparisons() {
	chain := func(length int) (head *record) {
		for range length {
			head = &record{Next: head}
		}
		return head
	}
	for i, build := range []func() any{
		func() any { return []int{1, 2} },
		func() any { return []string{"a", "b"} },
		func() any { return map[string]int{"a": 1, "b": 2} },
		func() any { return map[string]any{"a": []any{1, "b"}, "c": map[string]any{"d": 1.5}} },
		func() any { return map[*record]*record{nil: nil} },
		func() any { return chain(4) },
		func() any { return chain(12) },
		func() any { return chain(100) },
	} {
		x, y := build(), build()
		count(fmt.Sprint("DeepEqual ", i), func() { yes = reflect.DeepEqual(x, y) })
	}
}

func types(r *record) {
	t := reflect.TypeOf(r)
	count("Field", func() { text = t.Elem().Field(1).Name })
	count("Tag.Get", func() { text = t.Elem().Field(0).Tag.Get("json") })
	count("Type.FieldByName", func() { _, yes = t.Elem().FieldByName("Count") })
	count("Type.Method", func() { text = t.Method(0).Name })
	count("Type.MethodByName", func() { _, yes = t.MethodByName("Reset") })
	count("Type.String", func() { text = t.String() })
	count("Implements", func() { yes = t.Implements(reflect.TypeFor[fmt.Stringer]()) })
	count("PointerTo", func() { sink = reflect.PointerTo(t) })
	count("SliceOf", func() { sink = reflect.SliceOf(t) })
	count("MapOf", func() { sink = reflect.MapOf(t, t) })
	var target *time.ParseError
	wrapped := fmt.Errorf("%w", &time.ParseError{})
	count("errors.As", func() { yes = errors.As(wrapped, &target) })
}

func callers() {
	pcs := make([]uintptr, 16)
	count("Caller", func() { _, text, n, yes = runtime.Caller(0) })
	count("Callers", func() { var pcs [8]uintptr; n = runtime.Callers(0, pcs[:]) })
	pcs = pcs[:runtime.Callers(1, pcs)]
	count("CallersFrames", func() { frame, _ := runtime.CallersFrames(pcs).Next(); text = frame.Function })
	count("CallersFrames, all", func() {
		for frames, more := runtime.CallersFrames(pcs), true; more; {
			_, more = frames.Next()
		}
	})
	count("CallersFrames, of a literal", func() { frame, _ := runtime.CallersFrames([]uintptr{pcs[0]}).Next(); n = frame.Line })
	count("FuncForPC", func() { text = runtime.FuncForPC(pcs[0]).Name() })
	count("Stack", func() { var buffer [64]byte; n = runtime.Stack(buffer[:], false) })
	count("SetFinalizer", func() { runtime.SetFinalizer(new(record), (*record).Reset) })
	count("AddCleanup", func() { runtime.AddCleanup(new(record), func(int) {}, 1) })
}

func neighbours(r *record) {
	seed := maphash.MakeSeed()
	count("maphash.String", func() { hash = maphash.String(seed, r.Name+"!") })
	count("maphash.Comparable, string", func() { hash = maphash.Comparable(seed, r.Name+"!") })
	count("maphash.Comparable, pointer", func() { hash = maphash.Comparable(seed, new(int)) })
	count("maphash.Hash", func() { var h maphash.Hash; h.WriteString("text"); hash = h.Sum64() })
	kept := unique.Make(r.Name + "!")
	count("unique.Make, known", func() { yes = unique.Make(r.Name+"!") == kept })
	long := make([]byte, 100)
	keptLong := unique.Make(string(long))
	count("unique.Make, of bytes", func() { yes = unique.Make(string(long)) == keptLong })
	count("weak.Make", func() { yes = weak.Make(new(record)).Value() != nil })
	count("iter.Pull", func() { next, stop := iter.Pull(slices.Values(r.Tags)); text, yes = next(); stop() })
	pool := sync.Pool{New: func() any { return new(record) }}
	count("sync.Pool", func() { pool.Put(pool.Get()) })
	var m sync.Map
	count("sync.Map", func() { m.Store("key", r); sink, yes = m.Load("key") })
	count("WaitGroup", func() { var group sync.WaitGroup; group.Go(func() {}); group.Wait() })
	count("NewTimer", func() { time.NewTimer(time.Hour).Stop() })
	count("NewTicker", func() { time.NewTicker(time.Hour).Stop() })
	count("AfterFunc", func() { time.AfterFunc(time.Hour, func() {}).Stop() })
	count("Sleep", func() { time.Sleep(1) })
	count("WithTimeout", func() { _, cancel := context.WithTimeout(context.Background(), time.Hour); cancel() })
	count("pprof.Do", func() { pprof.Do(context.Background(), pprof.Labels("k", "v"), func(context.Context) {}) })
}
