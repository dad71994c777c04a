package fmt

import "errors"

// Programs see the names of these two types, and of their fields, through %T and %#v.

type wrapError struct {
	msg string
	err error
}

func (e *wrapError) Error() string { return e.msg }
func (e *wrapError) Unwrap() error { return e.err }

type wrapErrors struct {
	msg  string
	errs []error
}

func (e *wrapErrors) Error() string   { return e.msg }
func (e *wrapErrors) Unwrap() []error { return e.errs }

// Errorf returns an error whose text is that of Sprintf, and which wraps the operand of each %w.
func Errorf(format string, a ...any) (err error) {
	// A plain text's error is made here, so that after inlining it may stay in the caller's frame.
	if err = formatError(format, a); err == nil {
		err = errors.New(format)
	}
	return err
}

//go:noescape
func hasDirective(format string) bool

// formatError returns nil if there is nothing to format.
func formatError(format string, a []any) error {
	if len(a) == 0 && !hasDirective(format) {
		return nil
	}
	p := newPrinter()
	p.wrapping, p.wrapped = true, p.wrapped[:0]
	p.format(format, a)
	p.wrapping = false
	switch len(p.wrapped) {
	case 0:
		return errors.New(p.text())
	case 1:
		cause, _ := a[p.wrapped[0]].(error)
		return &wrapError{p.text(), cause}
	}
	errs := causes(a, p.wrapped)
	return &wrapErrors{p.text(), errs}
}

// causes returns the errors among the operands at the given indexes, once each and in the order of the operands.
func causes(a []any, indexes []int) (errs []error) {
	for i, x := range a {
		for _, index := range indexes {
			if index != i {
				continue
			}
			if err, ok := x.(error); ok {
				errs = append(errs, err)
			}
			break
		}
	}
	return errs
}
