// Package sys tells crypto/subtle that the processor has no mode for data-independent timing.
package sys

const DITSupported = false
