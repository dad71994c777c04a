// Package fips140 keeps FIPS 140 mode off, since goesc is no validated module. Go too skips the self-tests when the
// mode is off.
package fips140

import (
	"errors"
	"internal/godebug"
)

// Enabled is false, since reading the setting ends a program that turns the mode on.
var Enabled = godebug.New("fips140").Value() == "on"

func Version() string { return "latest" }

func CAST(name string, test func() error) {}
func PCT(name string, test func() error)  {}

func Supported() error { return errors.New("goesc has no FIPS 140 mode") }

// Whether approved and other algorithms were used since the last reset. Only tests ask, so one record serves all
// goroutines.
var approved, other bool

func RecordApproved()        { approved = true }
func RecordNonApproved()     { other = true }
func ResetServiceIndicator() { approved, other = false, false }
func ServiceIndicator() bool { return approved && !other }
