// Deeply nested values, whose methods collect garbage, block, print, and change what is yet to be printed.
package main

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"unsafe"
)

type collector string

func (c collector) String() string {
	runtime.GC()
	return fmt.Sprint([]string{string(c)})
}

type meddler struct{ all *[]any }

func (m meddler) String() string {
	(*m.all)[1] = "changed"
	return "meddled"
}

type waiter chan string

func (w waiter) Error() string { return <-w }

type (
	inner   struct{ Shown, hidden collector }
	tagged  int
	oneWord struct {
		_ [0]int
		M map[tagged]tagged
	}
	outer struct {
		inner
		Ptr    *int
		Raw    unsafe.Pointer
		Fixed  [2][]byte
		secret map[string]error
		Word   [1]oneWord
		Iface  fmt.Stringer
	}
	impostor struct{}
)

func (t *tagged) String() string { return "needs a pointer" }

func (impostor) String() []byte            { return nil }
func (impostor) Error(int) string          { return "" }
func (impostor) Format(f any, verb rune)   {}
func (impostor) GoString() (string, error) { return "", nil }

func fresh(i int) map[string][]any {
	return map[string][]any{fmt.Sprint("k", i): {collector(strings.Repeat("c", i)), i * 1000}, "a": {new(tagged)}}
}

func main() {
	value := outer{
		inner:  inner{"s", "h"},
		Fixed:  [2][]byte{[]byte("ab")},
		secret: map[string]error{"none": nil},
		Word:   [1]oneWord{{M: map[tagged]tagged{2: 3, -1: 4}}},
	}
	for _, format := range []string{"%v", "%+v", "%#v", "%s", "%x", "%5d", "%t", "%w"} {
		fmt.Printf(format+"\n", value)
		fmt.Printf(format+"\n", &value)
		fmt.Printf(format+"\n", reflect.ValueOf(&value).Elem().Field(4))
	}
	fmt.Printf("%v %#v %s\n", impostor{}, impostor{}, []*inner{nil})
	fmt.Println([]any{fresh(1), fresh(2)}, fresh(3))
	fmt.Printf("%d\n", 1, collector("surplus"), []any{collector("twice")}, nil)

	all := []any{nil, "original"}
	all[0] = meddler{&all}
	fmt.Println(all)

	w, done := make(waiter), make(chan string)
	go func() { done <- fmt.Sprint([]error{errors.New("first"), w}) }()
	runtime.Gosched()
	w <- fmt.Sprint([]int{1, 2})
	fmt.Println(<-done)

	var deep any = collector("bottom")
	for range 20000 {
		deep = []any{deep}
	}
	text := fmt.Sprint(deep)
	fmt.Println(len(text), strings.Trim(text, "[]"))

	// A printer that is reused keeps no operand alive.
	freed := make(chan bool)
	func() {
		big := &struct{ A [][]*[64]int }{[][]*[64]int{{new([64]int)}}}
		runtime.SetFinalizer(big.A[0][0], func(*[64]int) { close(freed) })
		_ = fmt.Sprint(big)
	}()
	runtime.GC()
	<-freed
}
