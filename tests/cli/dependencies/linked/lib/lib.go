package lib

import (
	"fmt"
	_ "unsafe"

	"example.com/lib.v2/inner"
)

var secret = 42
var awaited []string

//go:linkname version main.version
var version string

//go:linkname computed main.computed
var computed string

//go:linkname kept main.kept
var kept *int

//go:linkname shared somewhere
var shared = &[2]int{1, 2}

//go:linkname promised
func promised(take func(*int), n int)

var AtStart = fmt.Sprintf("%q %q %q", version, computed, awaited)

func init() { version += "-patched" }

func Report() string { return fmt.Sprint(secret, awaited, inner.Get("k")) }

//go:noinline
func Use() []int {
	var all []*int
	for n := range 2 {
		promised(func(p *int) { all = append(all, p) }, 8+n)
	}
	return []int{shared[0], *kept, *all[0], *all[1]}
}
