package p

import "unsafe"

type node struct{ next node } // error: invalid recursive type: node refers to itself

type outer struct{ parts [1]inner } // error: invalid recursive type outer
type inner outer

type box[T any] struct{ value T }
type boxed struct{ self box[boxed] } // error: invalid recursive type: boxed refers to itself

type loop = []loop                     // error: invalid recursive type: loop refers to itself
type sized [unsafe.Sizeof(sized{})]int // error: invalid recursive type: sized refers to itself
type embeds interface{ embeds }        // error: invalid recursive type: embeds refers to itself

const a = b // error: initialization cycle for a
const b = a

var table = []func(){show} // error: initialization cycle for table

func show() { _ = table }

var x, y = split() // error: initialization cycle for x

func split() (int, int) { return y, 0 }

// An ill-formed type causes no further errors, and no endless walk.
var _ = node{} == node{}
var _ map[boxed]int

// These only look like cycles.
type ref[T any] struct{ value *T }
type fine struct {
	self     ref[fine]
	children []fine
	visit    interface{ visitor }
}
type visitor interface{ Visit(fine) holder[visitor] }
type holder[T interface{ visitor }] struct{}

type shape interface{ Area() int }
type square int

func (square) Area() int { return area }

var area = shape(square(1)).Area()
