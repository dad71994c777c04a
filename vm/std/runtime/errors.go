package runtime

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

type boundsError struct {
	text string
}

func (e boundsError) Error() string { return errorPrefix + e.text }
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

func takeTrap() (errorType uint8, text string)

// raise is called by the machine, on top of an instruction that has failed.
func raise() {
	switch errorType, text := takeTrap(); errorType {
	case trapPrefixed:
		panic(errorString(text))
	case trapPlain:
		panic(plainError(text))
	case trapBounds:
		panic(boundsError{text})
	case trapAssertion:
		panic(&TypeAssertionError{text})
	}
}
