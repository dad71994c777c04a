// Package fips140 keeps FIPS 140 mode off, since goesc is no validated module. Go too skips the self-tests and the
// records of approved use when the mode is off.
package fips140

var Enabled = false

func Version() string { return "latest" }

func CAST(name string, test func() error) {}
func PCT(name string, test func() error)  {}
func RecordApproved()                     {}
func RecordNonApproved()                  {}
