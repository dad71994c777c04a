// Advice: Keep the value
package main

type sample struct{ at, value int }

func before(i int) (rise int) {
	previous := &sample{}
	for at := range 3 {
		current := &sample{at, i * at}
		rise += current.value - previous.value
		previous = current
	}
	return rise
}

func after(i int) (rise int) {
	var previous sample
	for at := range 3 {
		current := &sample{at, i * at}
		rise += current.value - previous.value
		previous = *current
	}
	return rise
}
