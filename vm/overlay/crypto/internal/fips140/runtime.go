package fips140

import (
	"errors"
	"internal/rt"
	"internal/settings"
)

func fatal(message string) { rt.Fatal(message) }

// Go keeps an indicator for each goroutine. It means something only in FIPS 140 mode, which goesc refuses, so one serves
// them all.
var indicator uint8

func getIndicator() uint8      { return indicator }
func setIndicator(value uint8) { indicator = value }

// A program that asks for the mode must not go on without it.
func init() {
	if mode := settings.ValueIn(settings.AtStart(), "fips140"); mode != "" && mode != "off" {
		rt.Fatal("GODEBUG has fips140=" + mode + ", and goesc has no FIPS 140 mode")
	}
}

func Supported() error { return errors.New("goesc has no FIPS 140 mode") }
