package p

//go:noinline
func placed() {}

//go:noinline // error: misplaced compiler directive
var variable int

//go:systemstack // error: //go:systemstack only allowed in runtime
func privileged() {}

//go:embed notes.txt // error: go:embed requires import "embed" (or import _ "embed", if package is not used)
var notes string

//go:unknown directives are ignored
func init() // error: func init must have a body
