// An interface that only ever holds one type has its methods called directly, so its value can stay in the frame.
package main

type sizer interface{ size() int }

type box struct{ w, h int }
type crate struct{ box }
type proxy struct{ sizer }

func (b box) size() int { return b.w * b.h } // escape: 6: can inline box.size | 6: can inline box.size with cost 6

func measure(s sizer) int { return s.size() } // escape: 6: can inline measure | 6: can inline measure with cost 61 | 14: leaking param: s

func either(ok bool) (sizer, error) { // escape: 6: can inline either | 6: can inline either with cost 10
	if ok {
		return &box{}, nil // escape: 10: &box{} escapes to heap
	}
	return nil, nil
}

func assignedTwice(flag bool, n int) int { // escape: 6: cannot inline assignedTwice: function too complex: cost 81 exceeds budget 80
	var s sizer = box{n, n} // escape: 19: box{...} does not escape
	if flag {
		s = box{n, 1} // escape: 10: box{...} does not escape
	}
	return s.size() // escape: 15: devirtualizing s.size to box | 15: inlining call to box.size
}

func twoTypes(flag bool, n int) int { // escape: 6: cannot inline twoTypes: function too complex: cost 82 exceeds budget 80
	var s sizer = box{n, n} // escape: 19: box{...} escapes to heap
	if flag {
		s = &box{n, 1} // escape: 7: &box{...} escapes to heap
	}
	return s.size()
}

func throughCalls(n int) int { // escape: 6: cannot inline throughCalls: function too complex: cost 149 exceeds budget 80
	s, _ := either(true)                 // escape: 16: &box{} does not escape | 16: inlining call to either
	return s.size() + measure(box{n, n}) // escape: 15: devirtualizing s.size to *box | 15: inlining call to box.size | 27: devirtualizing s.size to box | 27: inlining call to box.size | 27: inlining call to measure | 31: box{...} does not escape
}

func embedded(n int) int { // escape: 6: cannot inline embedded: function too complex: cost 139 exceeds budget 80
	var c, p sizer = crate{box{n, n}}, proxy{} // escape: 24: crate{...} does not escape | 42: proxy{} does not escape
	return c.size() + p.size()                 // escape: 15: devirtualizing c.size to crate | 15: inlining call to box.size | 26: partially devirtualizing p.size to proxy
}

func asserted() int { // escape: 6: cannot inline asserted: function too complex: cost 136 exceeds budget 80
	var x any = &box{} // escape: 14: &box{} does not escape
	switch s := x.(type) {
	case sizer:
		return s.size() // escape: 16: devirtualizing s.size to *box | 16: inlining call to box.size
	}
	return x.(sizer).size() // escape: 23: devirtualizing x.(sizer).size to *box | 23: inlining call to box.size
}

func addressed(n int) int { // escape: 6: can inline addressed | 6: can inline addressed with cost 75
	var s sizer = box{n, n} // escape: 19: box{...} escapes to heap
	*(&s) = nil
	return s.size()
}

func parameter(s sizer, n int) int { // escape: 6: can inline parameter | 6: can inline parameter with cost 69 | 16: leaking param: s
	s = box{n, n} // escape: 9: box{...} escapes to heap
	return s.size()
}

func main() {} // escape: 6: can inline main | 6: can inline main with cost 0
