// Closures are inlined where a call is sure to reach them, and vanish if nothing else needs them.
package main

var sink any

func apply(f func(int) int) int { return f(1) } // escape: 6: can inline apply | 6: can inline apply with cost 21 | 12: f does not escape

func adder(n int) func(int) int { // escape: 6: can inline adder | 6: can inline adder with cost 17
	return func(x int) int { return x + n } // escape: 9: can inline adder.func1 | 9: can inline adder.func1 with cost 4 | 9: can inline returned.adder.func1 | 9: can inline returned.adder.func1 with cost 4 | 9: func literal escapes to heap
}

func upTo(yield func(int) bool) { // escape: 6: can inline upTo | 6: can inline upTo with cost 33 | 11: yield does not escape
	for i := 0; i < 3 && yield(i); i++ {
	}
}

func passed() int { // escape: 6: can inline passed | 6: can inline passed with cost 45
	n := 2
	return apply(func(x int) int { n++; return x * n }) // escape: 14: inlining call to apply | 14: inlining call to passed.func1 | 15: can inline passed.func1 | 15: can inline passed.func1 with cost 7
}

func returned() int { // escape: 6: cannot inline returned: function too complex: cost 146 exceeds budget 80
	add := adder(3)        // escape: 14: func literal does not escape | 14: inlining call to adder
	return add(1) + add(2) // escape: 12: inlining call to returned.adder.func1 | 21: inlining call to returned.adder.func1
}

func otherFrame() { // escape: 6: can inline otherFrame | 6: can inline otherFrame with cost 64
	n := 0                          // escape: 2: moved to heap: n
	bump := func() { n++ }          // escape: 10: can inline otherFrame.func1 | 10: can inline otherFrame.func1 with cost 3 | 10: func literal escapes to heap
	free := func() int { return 1 } // escape: 10: can inline otherFrame.func2 | 10: can inline otherFrame.func2 with cost 2 | 10: func literal escapes to heap
	sink = func() {                 // escape: 9: can inline otherFrame.func3 | 9: can inline otherFrame.func3 with cost 23 | 9: func literal escapes to heap
		bump()
		free() // escape: 7: inlining call to otherFrame.func2
	}
}

func reassigned(flag bool) int { // escape: 6: cannot inline reassigned: function too complex: cost 85 exceeds budget 80
	f := func() int { return 1 } // escape: 7: can inline reassigned.func1 | 7: can inline reassigned.func1 with cost 2 | 7: func literal does not escape
	if flag {
		f = nil
	}
	return f()
}

//go:noinline
func work() {}

func costlyOnce() { // escape: 6: can inline costlyOnce | 6: can inline costlyOnce with cost 79
	f := func() { work(); work(); work() } // escape: 7: can inline costlyOnce.func1 | 7: can inline costlyOnce.func1 with cost 177
	f()                                    // escape: 3: inlining call to costlyOnce.func1
}

func costlyTwice() { // escape: 6: cannot inline costlyTwice: function too complex: cost 138 exceeds budget 80
	f := func() { work(); work(); work() } // escape: 7: can inline costlyTwice.func1 | 7: can inline costlyTwice.func1 with cost 177 | 7: func literal does not escape
	f()
	f()
}

func ranges() (sum int) { // escape: 6: can inline ranges | 6: can inline ranges with cost 73
	for i := range upTo { // escape: 2: can inline ranges-range1 | 2: can inline ranges-range1 with cost 23 | 2: inlining call to ranges-range1 | 2: inlining call to upTo
		sum += i
	}
	return sum
}

func postponed(p *int) { // escape: 16: leaking param: p
	defer apply(nil)              // escape: 2: can inline postponed.deferwrap1 | 2: can inline postponed.deferwrap1 with cost 24 | 13: inlining call to apply
	go func(q *int) { *q = 1 }(p) // escape: 2: can inline postponed.gowrap2 | 2: can inline postponed.gowrap2 with cost 7 | 5: can inline postponed.func1 | 5: can inline postponed.func1 with cost 4 | 5: func literal escapes to heap | 10: q does not escape | 28: inlining call to postponed.func1
}

func recovers() { func() { recover() }() } // escape: 6: can inline recovers | 6: can inline recovers with cost 74 | 19: func literal does not escape

func main() {} // escape: 6: can inline main | 6: can inline main with cost 0
