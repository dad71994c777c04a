// Which slices and maps start in the frame.
package main

import (
	"fmt"
	"testing"
)

var (
	number  int
	numbers = make([]int, 1000)
	one     = 1
	big     = 1000
	zero    = 0
)

func count(name string, f func()) { fmt.Println(name, testing.AllocsPerRun(10, f)) }

func main() {
	count("append make", func() { numbers = append(numbers[:0], make([]int, big)...) })
	count("big slice lit", func() { s := []int{100000: 1}; s[one] = 2; number = s[big] })
	count("mid slice lit", func() { s := []int{9000: 1}; s[one] = 2; number = s[big] })
	count("make cap var", func() { s := make([]int, 0, one); number = cap(s) })
	fmt.Println("capacity", number)
	count("make loop", func() {
		for range 3 {
			s := make([]int, one)
			s[0] = 1
			number = s[zero]
		}
	})
	count("make big elem", func() { s := make([][5]int, one); number = s[zero][zero] })
	count("make copy", func() { s := make([]int, len(numbers)); copy(s, numbers); number = s[zero] })
	count("map lit 9", func() { x := map[int]int{1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9}; number = x[one] })
	count("map lit 8", func() { x := map[int]int{1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8}; number = x[one] })
	count("map var hint", func() { x := make(map[int]int, one); x[1] = 1; number = x[one] })
	count("map big elem", func() { x := map[int][20]int{}; x[1] = [20]int{}; number = len(x) })
	count("append 2 sites", func() { var s []int; s = append(s, 1); s = nil; s = append(s, 1); number = cap(s) })
	fmt.Println("capacity", number)
	count("append 2 vars", func() { var s, u []int; s = append(s, 1); u = append(u, 1); number = cap(s) + cap(u) })
	fmt.Println("capacity", number)
	count("append 5", func() { var s []int; s = append(s, 1, 2, 3, 4, 5); number = cap(s) })
	fmt.Println("capacity", number)
	count("append nonempty", func() { s := []int{1}; s = append(s, 1); number = cap(s) })
	fmt.Println("capacity", number)
	count("append cap1", func() { s := make([]int, 0, 1); s = append(s, 1, 2); number = cap(s) })
	fmt.Println("capacity", number)
	count("append 3byte", func() { var s [][3]byte; s = append(s, [3]byte{}); number = cap(s) })
	fmt.Println("capacity", number)
	count("append 24", func() { var s [][3]int; s = append(s, [3]int{}); number = cap(s) })
	fmt.Println("capacity", number)
	count("append field", func() { var s struct{ a []int }; s.a = append(s.a, 1); number = cap(s.a) })
	fmt.Println("capacity", number)
	count("append expr", func() { number = cap(append([]int(nil), 1)) })
	fmt.Println("capacity", number)
}
