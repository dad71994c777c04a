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
	var room [8]int
	wrapped := room[:0]
	p := newPrinter()
	p.wrapping = true
	for {
		i := putFormat(p, format, a)
		if i < 0 {
			break
		}
		if p.verb == 'w' {
			wrapped = append(wrapped, i)
		}
		p.later.operand(a[i], p.verb)
	}
	p.endFormat(a)
	p.wrapping = false
	message := p.text()

	switch len(wrapped) {
	case 0:
		return errors.New(message)
	case 1:
		cause, _ := a[wrapped[0]].(error)
		return &wrapError{message, cause}
	}
	return &wrapErrors{message, causes(a, wrapped)}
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
