// Slices that start in a frame keep their contents, and have the same capacities, wherever they are placed.
package main

import "fmt"

type pair struct {
	name *string
	n    [1]int
}

var kept [][]int

//go:noinline
func scribble() int {
	var junk [64]int
	for i := range junk {
		junk[i] = -1
	}
	return junk[len(kept)]
}

//go:noinline
func collect(n int) []*int {
	var s []*int
	for i := range n {
		s = append(s, new(i))
	}
	return s
}

//go:noinline
func queue(steps int) []int {
	s := []int{}
	for i := range steps {
		s = append(s, i, i+100)
		s = s[1:]
	}
	return s
}

//go:noinline
func repeatFirst(name string) []pair {
	var s []pair
	s = append(s, pair{&name, [1]int{1}}, pair{nil, [1]int{2}})
	s = s[1:]
	s = append(s, s[0])
	return s
}

//go:noinline
func restartWhileRanging() []int {
	var s []int
	s = append(s, 1, 2, 3)
	for _, v := range s {
		s = s[:0]
		s = append(s, v*10, v*20)
	}
	return s
}

//go:noinline
func recovered() (s []int) {
	defer func() { recover() }()
	for i := range 3 {
		s = append(s, i)
	}
	panic("after the appends")
}

//go:noinline
func everyRound(rounds int) {
	for round := range rounds {
		s := []int{}
		for i := range round {
			s = append(s, 10*round+i)
		}
		done := s
		kept = append(kept, done)
	}
}

//go:noinline
func conversions(text string) {
	read, written, constant, runes := []byte(text), []byte(text), []byte("abc"), []rune(text)
	written[0], constant[0] = 'x', 'y'
	fmt.Println(cap(read), cap(written), cap(constant), cap(runes), len([]rune(text)), string(written), string(constant))
}

//go:noinline
func neighbours() (*byte, *int, *int16) {
	a, b, c := byte(1), 2, int16(3)
	return &a, &b, &c
}

func main() {
	for n := range 6 {
		pointers, numbers := collect(n), queue(n)
		scribble()
		for _, p := range pointers {
			fmt.Print(*p, " ")
		}
		fmt.Println(pointers == nil, cap(pointers), numbers, cap(numbers))
	}
	pairs, restarted, survived := repeatFirst("a"), restartWhileRanging(), recovered()
	everyRound(5)
	scribble()
	fmt.Println(pairs, restarted, survived, kept)
	conversions("héllo")
	conversions("a text that is too long for a buffer in the frame")
	a, b, c := neighbours()
	*a, *c = 255, -1
	fmt.Println(*a, *b, *c)
}
