// What each construct costs the inliner.
package main

import (
	"math/bits"
	"unsafe"
)

type point struct {
	x, y int
	next *point
}

type sizer interface{ size() int }

const debug = false

func (p point) size() int { return p.x } // escape: 6: can inline point.size | 6: can inline point.size with cost 3 | 7: p does not escape

func pair() (int, string)                 { return 1, "a" }                          // escape: 6: can inline pair | 6: can inline pair with cost 3
func many(...int)                         {}                                         // escape: 6: can inline many | 6: can inline many with cost 0
func declares()                           { var a, b int; c := a; _, _ = b, c }      // escape: 6: can inline declares | 6: can inline declares with cost 18
func destructures()                       { n, s := pair(); _, _ = n, s }            // escape: 6: can inline destructures | 6: can inline destructures with cost 17 | 57: inlining call to pair
func forwards() (int, string)             { return pair() }                          // escape: 6: can inline forwards | 6: can inline forwards with cost 15 | 56: inlining call to pair
func commaOk(m map[int]int) bool          { _, ok := m[1]; return ok }               // escape: 6: can inline commaOk | 6: can inline commaOk with cost 10 | 14: m does not escape
func variadic()                           { many(); many(1, 2) }                     // escape: 6: can inline variadic | 6: can inline variadic with cost 9 | 49: inlining call to many | 57: ... argument does not escape | 57: inlining call to many
func keyed() [4]int                       { return [4]int{2: 1} }                    // escape: 6: can inline keyed | 6: can inline keyed with cost 5
func fields(x int) point                  { return point{x: x, y: 1} }               // escape: 6: can inline fields | 6: can inline fields with cost 6
func wholeSlice(s []int) []int            { return s[0:len(s)] }                     // escape: 6: can inline wholeSlice | 6: can inline wholeSlice with cost 3 | 17: leaking param: s to result ~r0 level=0
func partOfSlice(s []int) []int           { return s[1:2] }                          // escape: 6: can inline partOfSlice | 6: can inline partOfSlice with cost 5 | 18: leaking param: s to result ~r0 level=0
func firstField(p *point) *int            { return &p.x }                            // escape: 6: can inline firstField | 6: can inline firstField with cost 2 | 17: leaking param: p to result ~r0 level=0
func laterField(p *point) *int            { return &p.y }                            // escape: 6: can inline laterField | 6: can inline laterField with cost 4 | 17: leaking param: p to result ~r0 level=0
func reinterprets(x int) float64          { return *(*float64)(unsafe.Pointer(&x)) } // escape: 6: can inline reinterprets | 6: can inline reinterprets with cost 3
func renames(x int) int64                 { return int64(x) }                        // escape: 6: can inline renames | 6: can inline renames with cost 2
func converts(x int) uint64               { return uint64(x) }                       // escape: 6: can inline converts | 6: can inline converts with cost 3
func method(p *point) int                 { return p.size() }                        // escape: 6: can inline method | 6: can inline method with cost 7 | 13: p does not escape | 58: inlining call to point.size
func dynamic(s sizer) int                 { return s.size() }                        // escape: 6: can inline dynamic | 6: can inline dynamic with cost 61 | 14: leaking param: s
func parameter(f func())                  { f() }                                    // escape: 6: can inline parameter | 6: can inline parameter with cost 19 | 16: f does not escape
func instruction(x uint64) int            { return bits.OnesCount64(x) }             // escape: 6: can inline instruction | 6: can inline instruction with cost 4
func fails()                              { panic("no") }                            // escape: 6: can inline fails | 6: can inline fails with cost 3 | 51: "no" escapes to heap
func array(s []int) [2]int                { return [2]int(s) }                       // escape: 6: can inline array | 6: can inline array with cost 3 | 12: s does not escape
func twoCalls(s sizer) int                { return s.size() + s.size() }             // escape: 6: cannot inline twoCalls: function too complex: cost 122 exceeds budget 80 | 15: leaking param: s
func saved(f func() func(), g func() int) { f()() }                                  // escape: 6: cannot inline saved: function too complex: cost 82 exceeds budget 80 | 12: f does not escape | 29: g does not escape

func dead(x int) int { // escape: 6: can inline dead | 6: can inline dead with cost 3
	if debug && x > 0 {
		println(x, x, x)
	}
	switch {
	case debug:
		println(x, x)
	}
	return x
	panic("unreachable")
}

func loops(s []int, p *[3]int) (n int) { // escape: 6: can inline loops | 6: can inline loops with cost 27 | 12: s does not escape | 21: p does not escape
	for i := 0; i < len(s); i++ {
		continue
	}
	for _, v := range s {
		n += v
	}
	for n = range p {
	}
	return
}

func perIteration() (p *int) { // escape: 6: can inline perIteration | 6: can inline perIteration with cost 18
	for i := 0; i < 3; i++ { // escape: 6: moved to heap: i
		p = &i
	}
	return p
}

func switches(x any, c chan int) { // escape: 6: can inline switches | 6: can inline switches with cost 42 | 15: x does not escape | 22: c does not escape
	switch v := x.(type) {
	case int:
		_ = v
	case string, nil:
	}
	select {
	case v, ok := <-c:
		_, _ = v, ok
	case c <- 1:
	default:
	}
}

func same[T any](x T) T        { return x }        // escape: 6: can inline same[go.shape.int] | 6: can inline same[go.shape.int] with cost 2 | 6: can inline same[int] | 6: can inline same[int] with cost 8 | 6: inlining call to same[go.shape.int]
func asserts[T any](x any) T   { return x.(T) }    // escape: 6: can inline asserts[go.shape.int] | 6: can inline asserts[go.shape.int] with cost 9 | 6: can inline asserts[int] | 6: can inline asserts[int] with cost 15 | 6: inlining call to asserts[go.shape.int]
func generic[T sizer](x T) int { return x.size() } // escape: 6: can inline generic[go.shape.int] | 6: can inline generic[go.shape.int] with cost 65 | 6: can inline generic[main.count] | 6: can inline generic[main.count] with cost 71 | 6: inlining call to generic[go.shape.int]

type count int

func (c count) size() int { return int(c) } // escape: 6: can inline count.size | 6: can inline count.size with cost 2

func main() { // escape: 6: can inline main | 6: can inline main with cost 7
	same(1) // escape: 6: inlining call to same[go.shape.int]
}

func instances(x any) int { return asserts[int](x) }   // escape: 6: can inline instances | 6: can inline instances with cost 15 | 16: x does not escape | 48: inlining call to asserts[go.shape.int]
func dictionary() int     { return generic(count(1)) } // escape: 6: can inline dictionary | 6: can inline dictionary with cost 71 | 43: inlining call to generic[go.shape.int]
