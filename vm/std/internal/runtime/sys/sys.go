// Package sys tells crypto/subtle that the processor has no mode for data-independent timing.
package sys

const DITSupported = false

func DITEnabled() bool { return false }
