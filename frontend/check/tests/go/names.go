package p

import (
	"fmt"
	"nowhere" // error: package nowhere is not in std
	"os"      // error: "os" imported and not used
	. "sort"
	text "unicode" // error: "unicode" imported as text and not used
)

type point struct{ x, Label int }

func (point) Move() {}

func misspelt(counter int, p point) {
	_ = countr            // error: undefined: countr // help: did you mean counter?
	_ = strings.Fields    // error: undefined: strings // help: add import "strings"
	fmt.Pritnln()         // error: undefined: fmt.Pritnln // help: did you mean fmt.Println?
	fmt.println()         // error: undefined: fmt.println (but have Println)
	p.move()              // error: p.move undefined (type point has no field or method move, but does have method Move)
	_ = p.Lable           // error: p.Lable undefined (type point has no field or method Lable) // help: did you mean Label?
	_ = point{Labl: 1}    // error: unknown field Labl in struct literal of type point // help: did you mean Label?
	_ = fmt               // error: use of package fmt not in selector
	_ = _                 // error: cannot use _ as value or type
	_ = point             // error: point (type) is not an expression
	var _ counter         // error: counter (variable) is not a type
	_ = iota              // error: cannot use iota outside constant declaration
	nowhere.Call(counter) // A failed import is reported once.
	Ints(nil)
}

func unused(parameter int) {
	never := 1   // error: declared and not used: never
	written := 1 // error: declared and not used: written
	func() { written = 2 }()
	counted := 0
	counted++
	inBadCall := 1
	missing(inBadCall) // error: undefined: missing
	broken := absent   // error: undefined: absent
	broken.field.more()
	switch v := any(1).(type) { // error: v declared and not used
	case int:
	}
}

func twice(a, a int) {} // error: a redeclared in this block

var twice int // error: twice redeclared in this block
var init = 1  // error: cannot declare init - must be func

func (point) x()     {} // error: field and method with the same name x
func (int) Method()  {} // error: cannot define new methods on non-local type int
func (*handle) Use() {} // error: invalid receiver type handle (pointer or interface type)

type handle *point

type left struct{ point }
type right struct{ point }
type both struct {
	left
	right
}

var _ = both{}.x // error: ambiguous selector both{}.x
var _ = both{}.left.x
