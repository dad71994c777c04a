package fmt

import (
	"internal/rt"
	"reflect"
)

// In precise mode an operand may end with its caller's frame.
var dropsOperands = rt.IsPrecise()

// dropOperand is deferred around all printing, if dropsOperands. A call that a panic or Goexit cuts short never frees its
// printer, and a Format method may have kept that.
func (p *pp) dropOperand() { p.arg, p.value = nil, reflect.Value{} }
