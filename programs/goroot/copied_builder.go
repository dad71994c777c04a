// A copy of a strings.Builder has the address of its original, which may be gone when reflection comes to it.
package main

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
)

var original *strings.Builder

//go:noinline
func copyOf(text string) strings.Builder {
	original = new(strings.Builder)
	original.WriteString(text)
	copied := *original
	original = nil
	return copied
}

var others []*strings.Builder

func main() {
	var copies []strings.Builder
	for i := range 40 {
		copies = append(copies, copyOf(fmt.Sprint("text ", i%2)))
	}
	runtime.GC()
	for i := range 400 {
		other := new(strings.Builder)
		fmt.Fprint(other, i)
		others = append(others, other)
	}
	equal := 0
	for i := range copies {
		if reflect.DeepEqual(&copies[i], &copies[0]) {
			equal++
		}
	}
	var empty, alsoEmpty strings.Builder
	fmt.Println(equal, reflect.DeepEqual(empty, alsoEmpty), reflect.DeepEqual(empty, copies[0]))
	fmt.Println(reflect.ValueOf(copies[1]).Field(0).Elem().Field(1).Len(), reflect.ValueOf(empty).Field(0).IsNil())
}
