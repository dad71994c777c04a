package testing

import "internal/testrun"

// Go's linker sets this to "1" in a test binary.
var testBinary = binaryMark()

func binaryMark() string {
	if testrun.Package != "" {
		return "1"
	}
	return "0"
}
