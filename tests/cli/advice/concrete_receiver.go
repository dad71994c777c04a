// Advice: the receiver always escapes
package main

type shape interface{ area() int }

type rect struct{ w, h int }

func (r rect) area() int { return r.w * r.h }

//go:noinline
func cost(s shape) int { return 3 * s.area() }

//go:noinline
func genericCost[S shape](s S) int { return 3 * s.area() }

func before(i int) int { return cost(rect{i, 2}) }

func after(i int) int { return genericCost(rect{i, 2}) }
