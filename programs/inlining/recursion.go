// A cycle is inlined once round, and its members are judged in the order in which they are found.
package main

func down(n int) int { // escape: 6: can inline down | 6: can inline down with cost 69
	if n == 0 {
		return 0
	}
	return down(n - 1) // escape: 13: inlining call to down
}

func even(n int) bool { return n == 0 || odd(n-1) }  // escape: 6: can inline even | 6: can inline even with cost 67 | 45: inlining call to even | 45: inlining call to odd
func odd(n int) bool  { return n != 0 && even(n-1) } // escape: 6: can inline odd | 6: can inline odd with cost 77 | 46: inlining call to even | 46: inlining call to odd

type node struct{ next *node }

func fresh(next *node) *node { return &node{next} } // escape: 6: can inline fresh | 6: can inline fresh with cost 5 | 12: leaking param: next | 39: &node{...} escapes to heap

func local() bool { return fresh(fresh(nil)).next == nil } // escape: 6: can inline local | 6: can inline local with cost 19 | 33: &node{...} does not escape | 33: inlining call to fresh | 39: &node{...} does not escape | 39: inlining call to fresh

func main() { // escape: 6: cannot inline main: function too complex: cost 152 exceeds budget 80
	down(1) // escape: 6: inlining call to down
	odd(1)  // escape: 5: inlining call to even | 5: inlining call to odd
}
