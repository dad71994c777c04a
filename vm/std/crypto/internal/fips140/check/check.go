// Package check reports whether a FIPS module's checksum was verified, which happens only in FIPS mode.
package check

var Verified = false
