// How expressions are spelt in messages.
package main

import (
	"fmt"
	"io"
	"strings"
	"unsafe"
)

type (
	point struct {
		x, y int
		tags []string
	}
	embedding struct{ *point }
	level     int
)

func (p point) sum() int           { return p.x + p.y } // escape: 7: p does not escape
func (p *point) grow(n ...int) int { return len(n) }    // escape: 7: p does not escape | 22: n does not escape

const high level = 3

var (
	sink any
	n    int
)

func constants() {
	sink = 1.5                                                                             // escape: 9: 1.5 escapes to heap
	sink = 1e100                                                                           // escape: 9: 1e+100 escapes to heap
	sink = float32(0.1)                                                                    // escape: 16: float32(0.1) escapes to heap
	sink = 1 + 2i                                                                          // escape: 11: (1 + 2i) escapes to heap
	sink = 'a'                                                                             // escape: 9: 'a' escapes to heap
	sink = 'é'                                                                             // escape: 9: 'é' escapes to heap
	sink = byte('a')                                                                       // escape: 13: byte(97) escapes to heap
	sink = uint8(7)                                                                        // escape: 14: uint8(7) escapes to heap
	sink = high                                                                            // escape: 9: level(3) escapes to heap
	sink = io.SeekEnd                                                                      // escape: 11: 2 escapes to heap
	sink = "a\n\x00é\xff, and then so much more text that the message has to cut it short" // escape: 9: "a\n\x00é\xff, and then so much more text that the message has to cut... escapes to heap
	local := 1000
	sink = local              // escape: 9: 1000 escapes to heap
	sink = make([]int, local) // escape: 13: make([]int, 1000) escapes to heap
}

func operators(p *point, e embedding, c chan int, v any, f float32) { // escape: 16: leaking param content: p | 26: e does not escape | 39: c does not escape | 51: v does not escape
	sink = p.x + p.y*(n-1)              // escape: 13: p.x + p.y * (n - 1) escapes to heap
	sink = -p.x                         // escape: 9: -p.x escapes to heap
	sink = (*p).x                       // escape: 13: (*p).x escapes to heap
	sink = e.x                          // escape: 10: e.point.x escapes to heap
	sink = n << 2 &^ ^n                 // escape: 16: n << uint(2) &^ ^n escapes to heap
	sink = len(p.tags) > 1 && !(n == 2) // escape: 25: len(p.tags) > 1 && !(n == 2) escapes to heap
	sink = p.tags[:n:3]                 // escape: 15: p.tags[:n:3] escapes to heap
	sink = <-c                          // escape: 9: <-c escapes to heap
	sink = v.(int)                      // escape: 10: v.(int) escapes to heap
	sink = v == 1                       // escape: 11: v == 1 escapes to heap | 14: 1 does not escape
	sink = complex(f, 1)                // escape: 16: complex(f, float32(1)) escapes to heap
	sink = level(n)                     // escape: 14: level(n) escapes to heap
	sink = []int(nil)                   // escape: 14: ([]int)(nil) escapes to heap
	sink = uintptr(unsafe.Pointer(p))   // escape: 16: uintptr(unsafe.Pointer(p)) escapes to heap
	sink = [1]string(p.tags)            // escape: 18: ([1]string)(p.tags) escapes to heap
}

func calls(p *point, e embedding, b *strings.Builder, numbers []int) { // escape: 12: leaking param content: p | 22: e does not escape | 35: b does not escape | 55: numbers does not escape
	sink = p.sum()                   // escape: 14: point.sum(p) escapes to heap
	sink = e.grow(1, 2)              // escape: 15: (*point).grow(e.point, ... argument...) escapes to heap | 15: ... argument does not escape
	sink = p.grow(numbers...)        // escape: 15: (*point).grow(p, numbers...) escapes to heap
	sink = p.sum                     // escape: 10: p.sum escapes to heap
	sink = b.Len()                   // escape: 14: (*strings.Builder).Len(b) escapes to heap
	sink = io.EOF.Error()            // escape: 21: io.EOF.Error() escapes to heap
	sink = fmt.Sprint()              // escape: 19: fmt.Sprint(nil...) escapes to heap
	sink = func() int { return n }() // escape: 9: func literal does not escape | 32: (func literal)() escapes to heap
	sink = min(n, 2)                 // escape: 12: min(n, 2) escapes to heap
}

func allocations(s string, r rune) { // escape: 18: s does not escape
	sink = &point{}                         // escape: 9: &point{} escapes to heap
	sink = []*point{{x: 1}, {}}             // escape: 17: []*point{...} escapes to heap | 18: &point{...} escapes to heap | 26: &point{} escapes to heap
	sink = map[string]interface{}{"a": nil} // escape: 31: map[string]interface {}{...} escapes to heap
	sink = map[rune]any{}                   // escape: 21: map[rune]any{} escapes to heap
	sink = struct{ a, b int }{}             // escape: 27: struct { a int; b int }{} escapes to heap
	sink = new(func(int, ...string) error)  // escape: 12: new(func(int, ...string) error) escapes to heap
	sink = make([]uint8, n, 10)             // escape: 13: make([]uint8, n, 10) escapes to heap
	sink = make(map[int]int32, n)           // escape: 13: make(map[int]int32, n) escapes to heap
	sink = []byte(string(r) + s)            // escape: 15: ([]byte)(string(r) + s) escapes to heap | 23: string(r) does not escape | 26: ([]byte)(string(r) + s) escapes to heap | 26: string(r) + s does not escape
	sink = []rune("ab")                     // escape: 15: []rune{...} escapes to heap | 16: []rune{...} escapes to heap
	println([]byte(s)[0])                   // escape: 17: ([]byte)(s) does not escape | 17: zero-copy string->[]byte conversion
}

func main() {
	constants()
}
