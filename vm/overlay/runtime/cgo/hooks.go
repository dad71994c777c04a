package cgo

// Go's declarations of these plant C's functions in the runtime as the package is initialised. What remains is Handle.
var _iscgo, _set_crosscall2, _cgo_setenv, _cgo_unsetenv, _cgo_clearenv struct{}
