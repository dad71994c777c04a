// The frames of the runtime are under GOROOT, like those of the rest of the library.
package main

import (
	"fmt"
	"runtime"
	"strings"
)

func main() {
	for skip := range 3 {
		_, file, _, _ := runtime.Caller(skip)
		fmt.Println(strings.HasPrefix(file, runtime.GOROOT()+"/src/runtime/"))
	}
//line sub/grammar.y:3
	_, file, _, _ := runtime.Caller(0)
	fmt.Println(file)
}
