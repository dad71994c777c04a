package main

import (
	"fmt"
	"runtime"
	"strconv"
	"unique"
	"weak"
)

type record struct{ fields [4]int }

func main() {
	kept := &record{[4]int{7}}
	strong, gone := weak.Make(kept), weak.Make(new(record))
	runtime.GC()
	fmt.Println(strong.Value().fields, gone.Value(), strong == weak.Make(kept), weak.Pointer[int]{}.Value())

	first := unique.Make("n1")
	for i := range 200 {
		unique.Make("n" + strconv.Itoa(i))
		if i%50 == 0 {
			runtime.GC()
		}
	}
	fmt.Println(first == unique.Make("n"+strconv.Itoa(1)), first == unique.Make("n2"), first.Value())
	fmt.Println(unique.Make[any]("n1").Value(), unique.Make[any](nil).Value(), unique.Make(*kept).Value())
}
