// What functions do with their parameters, and what that means for their callers.
package main

import "unsafe"

type node struct {
	next  *node
	value *int
	bytes []byte
}

var kept *node

func reads(n *node) int                    { return *n.value }    // escape: 12: n does not escape
func keeps(n *node)                        { kept = n }           // escape: 12: leaking param: n
func keepsContent(n *node)                 { kept = n.next }      // escape: 19: leaking param content: n
func passes(n *node) *node                 { return n }           // escape: 13: leaking param: n to result ~r0 level=0
func follows(n *node) (second *node)       { return n.next.next } // escape: 14: leaking param: n to result second level=2
func swaps(a, b *node) (*node, *node)      { return b, a }        // escape: 12: leaking param: a to result ~r1 level=0 | 15: leaking param: b to result ~r0 level=0
func moves(n node) *node                   { return &n }          // escape: 12: moved to heap: n
func ignores(_ *node, count int)           {}
func shrinks(n *node)                      { n.bytes = n.bytes[1:] }             // escape: 14: n does not escape | 54: shrinks ignoring self-assignment in n.bytes = n.bytes[1:]
func rotates(nodes []*node)                { nodes[0] = nodes[1] }               // escape: 14: nodes does not escape | 55: rotates ignoring self-assignment in nodes[0] = nodes[1]
func calls(f func(*node), n *node)         { f(n) }                              // escape: 12: f does not escape | 27: leaking param: n
func variadic(nodes ...*node) *node        { return nodes[0] }                   // escape: 15: leaking param: nodes to result ~r0 level=1
func sixth(n *node) (a, b, c, d, e, f any) { return nil, nil, nil, nil, nil, n } // escape: 12: leaking param: n

func disguises(n *node) *node { // escape: 16: leaking param: n to result ~r0 level=0
	return (*node)(unsafe.Pointer(uintptr(unsafe.Pointer(n)) + 0))
}

func last(n *node) *node { // escape: 11: leaking param: n to result ~r0 level=0
	if n.next == nil {
		return n
	}
	return last(n.next)
}

func even(n *node) *node { // escape: 11: leaking param content: n
	if n == nil {
		return nil
	}
	return odd(n.next)
}

func odd(n *node) *node { // escape: 10: leaking param: n
	if n.next == nil {
		return n
	}
	return even(n.next)
}

func unwraps(v any) *int { // escape: 14: leaking param: v to result ~r0 level=0
	switch v := v.(type) {
	case node:
		return v.value
	case *int:
		return v
	}
	return nil
}

func callers() *node {
	one, two := 1, 2                      // escape: 7: moved to heap: two
	reads(&node{value: &one})             // escape: 8: &node{...} does not escape
	keeps(&node{value: &two})             // escape: 8: &node{...} escapes to heap
	keepsContent(&node{next: &node{}})    // escape: 15: &node{...} does not escape | 27: &node{} escapes to heap
	a, _ := swaps(&node{}, &node{})       // escape: 16: &node{} does not escape | 25: &node{} escapes to heap
	reads(passes(&node{value: new(int)})) // escape: 15: &node{...} does not escape | 31: new(int) does not escape
	calls(keeps, &node{})                 // escape: 15: &node{} escapes to heap
	variadic(&node{}, nil)                // escape: 10: ... argument does not escape | 11: &node{} does not escape
	unwraps(node{})                       // escape: 14: node{} does not escape
	known := passes
	known(&node{}) // escape: 8: &node{} does not escape
	return a
}

func main() {
	callers()
}
