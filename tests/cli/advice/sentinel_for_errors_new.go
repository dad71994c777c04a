// Advice: as a package variable
package main

import "errors"

var errOdd = errors.New("odd")

//go:noinline
func fresh() error { return errors.New("odd") }

//go:noinline
func shared() error { return errOdd }

func before(int) int { return len(fresh().Error()) }

func after(int) int { return len(shared().Error()) }
