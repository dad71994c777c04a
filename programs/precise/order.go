// A variable that is assigned again holds different objects at different places. Lines marked local make no heap object.
package main

import "fmt"

type box struct{ n int }

var kept []*box

//go:noinline
func fresh(n int) *box { return &box{n} }

//go:noinline
func keepCopy(b *box) {
	b = &box{b.n + 1}
	kept = append(kept, b)
}

//go:noinline
func reusedEachIteration() (total int) {
	var row []int
	for n := range 300 {
		// In all, more than a region holds.
		row = make([]int, 1000+n%2) // local
		row[n] = n
		total += row[n]
	}
	return total
}

func carriedOver() (total int) {
	previous := fresh(0)
	for n := range 10 {
		next := fresh(n + 1)
		total += previous.n * next.n
		if n%3 == 0 {
			continue
		}
		previous = next
	}
	return total + previous.n
}

func leftByEachExit(exit int) int {
	var found *box
outer:
	for i := range 4 {
		for j := range 4 {
			candidate := fresh(10*i + j)
			switch {
			case exit == 0 && j == 2:
				found = candidate
				break outer
			case exit == 1 && j == 1:
				found = candidate
				continue outer
			case exit == 2 && i == 1:
				found = candidate
				fallthrough
			case exit == 3 && i == 2:
				if found == nil {
					found = candidate
				}
				goto done
			}
		}
	}
done:
	return found.n + fresh(1000).n
}

func swapped() {
	a, b := fresh(1), fresh(2)
	a, b = b, a
	kept = append(kept, b)
	fmt.Println(a.n)
}

func forever() bool {
	for {
	}
}

func pastAnEndlessOperand(skips bool) {
	b := fresh(3)
	b = fresh(b.n + 1)
	if skips || forever() {
		kept = append(kept, b)
	}
}

func setInsideAnOperand() {
	b := fresh(5)
	_ = b.n > 9 && func() bool { b = fresh(6); return true }()
	kept = append(kept, b)
}

func chosen(c chan int) {
	b := fresh(7)
	select {
	case n := <-c:
		b = fresh(n)
	default:
	}
	switch any(c).(type) {
	case int:
		b = nil
	}
	kept = append(kept, b)
}

func main() {
	for n := range 3 {
		original := box{n} // local
		keepCopy(&original)
	}
	fmt.Println(reusedEachIteration(), carriedOver())
	for exit := range 4 {
		fmt.Println(leftByEachExit(exit))
	}
	swapped()
	pastAnEndlessOperand(true)
	setInsideAnOperand()
	chosen(nil)
	fmt.Println(carriedOver())
	for _, b := range kept {
		fmt.Println(b.n)
	}
}
