package fips140

import "internal/rt"

func fatal(message string) { rt.Fatal(message) }

// Go keeps an indicator for each goroutine. It means something only in FIPS 140 mode, which goesc refuses, so one serves
// them all.
var indicator uint8

func getIndicator() uint8      { return indicator }
func setIndicator(value uint8) { indicator = value }
