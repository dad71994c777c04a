// The functions that reflect makes add no call between a panic and its recover. Those that it exports do.
package main

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
)

type guard struct{}

func (guard) Catch()            { fmt.Println("  got", recover()) }
func (guard) CatchAll(...int)   { fmt.Println("  got", recover()) }
func (guard) Caller() (ok bool) { return callerName() == "main.main" }

func callerName() string {
	pc, _, _, _ := runtime.Caller(2)
	return runtime.FuncForPC(pc).Name()
}

type holder struct{ Catcher interface{ Catch() } }

func made(body func([]reflect.Value) []reflect.Value) reflect.Value {
	return reflect.MakeFunc(reflect.TypeFor[func()](), body)
}

func catching([]reflect.Value) []reflect.Value {
	fmt.Println("  got", recover())
	return nil
}

func try(name string, f func()) {
	fmt.Println(name)
	defer func() { fmt.Println("  left", recover()) }()
	f()
}

func main() {
	v := reflect.ValueOf(guard{})
	catch := v.MethodByName("Catch")
	try("bound method", func() { defer catch.Interface().(func())(); panic(1) })
	try("method of an interface", func() {
		defer reflect.ValueOf(holder{guard{}}).Field(0).Method(0).Interface().(func())()
		panic(2)
	})
	try("method of a pointer", func() {
		defer reflect.ValueOf(&guard{}).MethodByName("Catch").Interface().(func())()
		panic(3)
	})
	try("method of a type", func() {
		m, _ := v.Type().MethodByName("Catch")
		defer m.Func.Interface().(func(guard))(guard{})
		panic(4)
	})
	try("MakeFunc", func() { defer made(catching).Interface().(func())(); panic(5) })
	try("Call", func() { defer catch.Call(nil); panic(6) })
	try("CallSlice", func() {
		defer v.MethodByName("CatchAll").CallSlice([]reflect.Value{reflect.ValueOf([]int{1})})
		panic(7)
	})
	try("Call of MakeFunc", func() { defer made(catching).Call(nil); panic(8) })
	try("MakeFunc of Call", func() { defer made(catch.Call).Interface().(func())(); panic(9) })
	try("Seq", func() {
		defer reflect.ValueOf(slices.Repeat([]int{0}, 1)).Seq()(func(reflect.Value) bool {
			fmt.Println("  got", recover())
			return true
		})
		panic(10)
	})
	try("inside Call", func() {
		reflect.ValueOf(func() { defer guard{}.Catch(); panic(11) }).Call(nil)
	})
	fmt.Println(v.MethodByName("Caller").Interface().(func() bool)())
}
