package fmt

import "reflect"

// dropOperand is deferred around all printing in precise mode, where an operand may end with its caller's frame. A call
// that a panic or Goexit cuts short never frees its printer, and a Format method may have kept that.
func (p *pp) dropOperand() { p.arg, p.value = nil, reflect.Value{} }
