// Package internal is how log/slog's default handler writes through the standard logger.
package internal

import (
	"log"
	"runtime"
)

// IgnorePC has log/slog leave out the place of each call. Only its benchmarks set it.
var IgnorePC bool

// DefaultOutput writes a message for the call at pc, which is among this goroutine's callers unless it is zero.
func DefaultOutput(pc uintptr, message []byte) error {
	var callers [32]uintptr
	depth := 1 << 20 // deeper than any stack, which shows as an unknown place
	if log.Flags()&(log.Llongfile|log.Lshortfile) != 0 {
		for i, caller := range callers[:runtime.Callers(1, callers[:])] {
			if caller == pc {
				depth = i + 1
				break
			}
		}
	}
	return log.Output(depth, string(message))
}
