// Advice: not a pointer to it
package main

type point struct{ x, y int }

//go:noinline
func pointer(i int) *point { return &point{i, 2} }

//go:noinline
func value(i int) point { return point{i, 2} }

func before(i int) int { return pointer(i).x }

func after(i int) int { return value(i).x }
