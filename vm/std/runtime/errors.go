package runtime

import "unsafe"

// Error is the type of the panics that the language itself raises.
type Error interface {
	error

	// RuntimeError only tells these errors from others.
	RuntimeError()
}

const errorPrefix = "runtime error: "

type errorString string

func (e errorString) Error() string { return errorPrefix + string(e) }
func (errorString) RuntimeError()   {}

// A plainError has no prefix.
type plainError string

func (e plainError) Error() string { return string(e) }
func (plainError) RuntimeError()   {}

// A boundsError holds its text in place, so that it is one object.
type boundsError struct {
	length uint8
	text   [127]byte
}

func (e boundsError) Error() string { return errorPrefix + string(e.text[:e.length]) }
func (boundsError) RuntimeError()   {}

// A TypeAssertionError is the panic of a failed type assertion.
type TypeAssertionError struct {
	text string
}

func (e *TypeAssertionError) Error() string { return "interface conversion: " + e.text }
func (*TypeAssertionError) RuntimeError()   {}

// A PanicNilError stands in for the value of panic(nil).
type PanicNilError struct {
	// Its size is not zero, so that two of them are two objects.
	_ byte
}

func (*PanicNilError) Error() string { return "panic called with nil argument" }
func (*PanicNilError) RuntimeError() {}

// The machine's ErrorType.
const (
	trapPrefixed = iota
	trapPlain
	trapBounds
	trapAssertion
)

func takeTrap() (errorType uint8, lent []byte)

// lastingText returns a copy of text that is outside the heap and is never freed. Equal texts share one.
//
//go:noescape
func lastingText(text []byte) *string

// raise is called by the machine, on top of an instruction that has failed.
func raise() { panic(trapError()) }

// trapError makes as many objects as Go does: one if the error has operands, and none if not.
//
//go:nosplit
func trapError() (err any) {
	errorType, lent := takeTrap()
	switch errorType {
	case trapBounds:
		var bounds boundsError
		bounds.length = uint8(copy(bounds.text[:], lent))
		return bounds
	case trapAssertion:
		return &TypeAssertionError{*lastingText(lent)}
	case trapPlain:
		err = plainError("")
	default:
		err = errorString("")
	}
	// The lasting string serves as the box.
	(*[2]*string)(unsafe.Pointer(&err))[1] = lastingText(lent)
	return err
}
