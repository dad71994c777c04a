// Advice: an interface holds a copy
package main

type point struct{ x, y int }

var (
	anything = make([]any, 1)
	points   = make([]point, 1)
)

func before(i int) int {
	anything[0] = point{i, 2}
	return anything[0].(point).x
}

func after(i int) int {
	points[0] = point{i, 2}
	return points[0].x
}
