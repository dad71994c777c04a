// Advice: return the concrete type
package main

type shape interface{ area() int }

type rect struct{ w, h int }

func (r rect) area() int { return r.w * r.h }

//go:noinline
func boxed(i int) shape { return rect{i, 2} }

//go:noinline
func plain(i int) rect { return rect{i, 2} }

func before(i int) int { return boxed(i).area() }

func after(i int) int { return plain(i).area() }
