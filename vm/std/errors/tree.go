package errors

import "reflect"

type (
	wrapsOne  interface{ Unwrap() error }
	wrapsMany interface{ Unwrap() []error }
	customIs  interface{ Is(error) bool }
	customAs  interface{ As(any) bool }
)

// Unwrap returns what err's method Unwrap() error returns, or nil if it has none.
func Unwrap(err error) error {
	if wrapper, ok := err.(wrapsOne); ok {
		return wrapper.Unwrap()
	}
	return nil
}

// search reports whether some error of the tree at err matches. It visits each before what it wraps.
func search(err error, matches func(error) bool) bool {
	for ; err != nil; err = Unwrap(err) {
		if matches(err) {
			return true
		}
		if wrapper, ok := err.(wrapsMany); ok {
			for _, branch := range wrapper.Unwrap() {
				if search(branch, matches) {
					return true
				}
			}
		}
	}
	return false
}

// Is reports whether some error in err's tree equals target, or has an Is method that accepts it.
func Is(err, target error) bool {
	if err == nil || target == nil {
		return err == target
	}
	canCompare := isComparable(target)
	return search(err, func(candidate error) bool {
		if canCompare && candidate == target {
			return true
		}
		custom, ok := candidate.(customIs)
		return ok && custom.Is(target)
	})
}

// isComparable reports whether == is defined on the dynamic type of err. It spares Is the loading of reflect.
//
//go:noescape
func isComparable(err error) bool

// As stores in *target the first error of err's tree that fits there, and reports whether it found one.
// An error with an As method may also fill the target itself.
func As(err error, target any) bool {
	if err == nil {
		return false
	}
	if target == nil {
		panic("errors: target cannot be nil")
	}
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		panic("errors: target must be a non-nil pointer")
	}
	slot := pointer.Elem()
	wanted := slot.Type()
	if wanted.Kind() != reflect.Interface && !wanted.Implements(reflect.TypeFor[error]()) {
		panic("errors: *target must be interface or implement error")
	}
	return search(err, func(candidate error) bool {
		if reflect.TypeOf(candidate).AssignableTo(wanted) {
			slot.Set(reflect.ValueOf(candidate))
			return true
		}
		custom, ok := candidate.(customAs)
		return ok && custom.As(target)
	})
}

// AsType returns the first error of err's tree that is an E, or that has an As method which yields one.
func AsType[E error](err error) (E, bool) {
	var found E
	// An As method may keep its argument, so the target is allocated only if there is one to call.
	var target *E
	ok := search(err, func(candidate error) bool {
		if match, ok := candidate.(E); ok {
			found = match
			return true
		}
		custom, ok := candidate.(customAs)
		if !ok {
			return false
		}
		if target == nil {
			target = new(E)
		}
		if !custom.As(target) {
			return false
		}
		found = *target
		return true
	})
	return found, ok
}
