// Advice: have the callee return it
package main

type state struct{ sum, steps int }

var (
	inPlace = func(s *state) { s.sum *= 2 }
	byValue = func(s state) state { s.sum *= 2; return s }
)

func before(i int) int {
	s := state{sum: i}
	inPlace(&s)
	return s.sum
}

func after(i int) int { return byValue(state{sum: i}).sum }
