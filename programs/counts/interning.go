// unique.Make copies the strings that it keeps, so finding a value that is already there allocates nothing.
package main

import (
	"fmt"
	"runtime"
	"testing"
	"unique"
	"unsafe"
)

type record struct {
	id    int
	names [5]string
	last  string
}

//go:noinline
func intern(text []byte) (unique.Handle[string], unique.Handle[record]) {
	return unique.Make(string(text)), unique.Make(record{1, [5]string{4: string(text)}, string(text[1:])})
}

func main() {
	text := []byte("first")
	word, entry := intern(text)
	fmt.Println(testing.AllocsPerRun(5, func() { intern(text) }))
	intern([]byte("other"))
	runtime.GC()
	fmt.Println(word.Value(), entry.Value())

	long := fmt.Sprint("part of a long string ", len(text))
	fmt.Println(unsafe.StringData(unique.Make(long[:4]).Value()) == unsafe.StringData(long))
}
