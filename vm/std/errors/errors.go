// Package errors makes errors, and inspects the trees that wrapping builds from them.
package errors

import "unsafe"

// ErrUnsupported is matched by the errors of operations that cannot be performed at all.
var ErrUnsupported = New("unsupported operation")

// Programs see the names of this type and joinError, and of their fields, through %T and %#v.
type errorString struct {
	s string
}

func (e *errorString) Error() string { return e.s }

// New returns an error with the given text, distinct from every other.
func New(text string) error { return &errorString{text} }

type joinError struct {
	errs []error
}

// Join returns an error that wraps those of errs that are not nil, or nil if there are none.
func Join(errs ...error) error {
	n := 0
	for _, err := range errs {
		if err != nil {
			n++
		}
	}
	if n == 0 {
		return nil
	}
	joined := &joinError{make([]error, 0, n)}
	for _, err := range errs {
		if err != nil {
			joined.errs = append(joined.errs, err)
		}
	}
	return joined
}

func (e *joinError) Error() string {
	first := e.errs[0].Error()
	if len(e.errs) == 1 {
		return first
	}
	lines := []byte(first)
	for _, err := range e.errs[1:] {
		lines = append(append(lines, '\n'), err.Error()...)
	}
	return unsafe.String(&lines[0], len(lines))
}

func (e *joinError) Unwrap() []error { return e.errs }
