//go:build go1.22

package p

func loops(values func(func() bool)) {
	for range 3 {
	}
	for range values { // error: cannot range over values (variable of type func(func() bool)): requires go1.23 or later (file declares //go:build go1.22)
	}
}
