// Whatever an escaping object points to escapes with it.
//
//	goesc run --stats -gcflags=-l programs/tour/3_fields.go
package main

import "fmt"

type Engine struct{ Power int }

type Car struct{ Engine *Engine }

// The car stays in this frame, and so can its engine.
func testDrive(power int) int {
	engine := Engine{power}
	car := Car{&engine}
	return car.Engine.Power
}

// The car leaves, and takes its engine along: two heap objects.
func deliver(power int) *Car {
	engine := Engine{power}
	return &Car{&engine}
}

func main() {
	sum := 0
	for i := range 1000 {
		sum += testDrive(i) + deliver(i).Engine.Power
	}
	fmt.Println(sum)
}
