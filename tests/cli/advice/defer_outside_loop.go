// Advice: into a function of its own
package main

var closed int

func before(i int) int {
	for k := range 3 {
		defer func() { closed += k }()
	}
	return i
}

func visit(k int) {
	defer func() { closed += k }()
}

func after(i int) int {
	for k := range 3 {
		visit(k)
	}
	return i
}
