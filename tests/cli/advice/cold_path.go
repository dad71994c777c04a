// Advice: Copy it where it escapes
package main

type order struct{ id, cents int }

var suspect *order

func before(i int) int {
	o := order{i, 3 * i}
	if i%500 == 0 {
		suspect = &o
	}
	return o.cents
}

func after(i int) int {
	o := order{i, 3 * i}
	if i%500 == 0 {
		kept := o
		suspect = &kept
	}
	return o.cents
}
