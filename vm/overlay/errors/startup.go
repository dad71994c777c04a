package errors

import "reflect"

// Go's expression for this calls a method of an interface, so it would have to run at the start of every program.
var errorType = reflect.TypeFor[error]()
