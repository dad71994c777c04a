// Jumps out of loops over functions, at every depth, and the checks on a function that misbehaves.
package main

import "fmt"

func upTo(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		defer fmt.Print("[end ", n, "]")
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

type pairs map[string]int

func (p pairs) all(yield func(string, int) bool) {
	_ = yield("a", p["a"]) && yield("b", p["b"])
}

func jumps(mode int) (int, string) {
	tries := 0
again:
	tries++
outer:
	for i := range upTo(2) {
		switch {
		default:
			for j := range upTo(3) {
				for range upTo(4) {
					fmt.Print(" ", i, j)
					switch mode {
					case 0:
						continue outer
					case 1:
						break outer
					case 2:
						goto done
					case 3:
						return two()
					case 4:
						if tries < 2 {
							goto again
						}
						goto next
					}
					break
				}
			}
		}
	next:
	}
	return tries, "fell"
done:
	return tries, "jumped"
}

func two() (int, string) { return 2, "two" }

func deferred() (result int) {
	for i := range upTo(2) {
		for j := range upTo(2) {
			defer func() { result = result*10 + i*2 + j }()
		}
	}
	fmt.Print(" before")
	return 9
}

func misuse(name string, seq func(func() bool), body func() bool) {
	defer func() { fmt.Println(name, recover()) }()
	for range seq {
		if !body() {
			break
		}
	}
}

func main() {
	for mode := range 6 {
		fmt.Println(jumps(mode))
	}
	fmt.Println(deferred())

	var key any
	var values [2]int
	n := 0
	for key, values[n] = range (pairs{"a": 1, "b": 2}).all {
		n++
	}
	fmt.Println(key, values)

	stop, explode := func() bool { return false }, func() bool { panic("body") }
	quietly := func(yield func() bool) { defer func() { recover() }(); yield() }
	misuse("stopped:", func(yield func() bool) { yield(); yield() }, stop)
	misuse("panicked:", func(yield func() bool) { quietly(yield); yield() }, explode)
	misuse("swallowed:", quietly, explode)
	var kept func() bool
	misuse("kept:", func(yield func() bool) { kept = yield }, stop)
	defer func() { fmt.Println("finished:", recover()) }()
	kept()
}
