package p

type entry struct{ hits int }

func two() (int, int) { return 1, 2 }

func assignments(m map[string]entry, s string, n int, in <-chan int) {
	m["a"].hits++ // error: cannot assign to struct field m["a"].hits in map
	s[0] = 'a'    // error: cannot assign to s[0] (neither addressable nor a map index expression)
	n = two()     // error: assignment mismatch: 1 variable but two returns 2 values
	n, s = 1      // error: assignment mismatch: 2 variables but 1 value
	n := 1        // error: no new variables on left side of :=
	x := nil      // error: use of untyped nil in assignment
	n += s        // error: invalid operation: n += s (mismatched types int and string)
	in <- 1       // error: invalid operation: cannot send to receive-only channel <-chan int in (variable of type <-chan int)
	defer len(s)  // error: defer discards result of len(s) (value of type int)
	if n {        // error: non-boolean condition in if statement
	}
}

func switches(n int, v any) {
	switch n {
	case 1, 2, 1: // error: duplicate case 1 (constant of type int) in expression switch
	case "a": // error: invalid case "a" in switch on n (mismatched types untyped string and int)
	default:
		fallthrough // error: cannot fallthrough final case in switch
	}
	switch v {
	case 1, 1.0, int8(1):
	}
	switch v.(type) {
	case int, nil, int: // error: duplicate case int in type switch
		fallthrough // error: cannot fallthrough in type switch
	case error:
	}
	select {
	case two(): // error: select case must be send or receive (possibly with assignment)
	}
}

func ranges(f float64, pairs func(func(int, string) bool), plain func()) {
	for range f { // error: cannot range over f (variable of type float64)
	}
	for i, v := range 3 { // error: range over 3 (untyped int constant) permits only one iteration variable
	}
	for f = range 3 { // error: cannot use iteration variable of type float64
	}
	for range plain { // error: cannot range over plain (variable of type func()): func must be func(yield func(...) bool): wrong argument count
	}
	for n, s := range pairs {
		_ = s[n]
	}
}

func jumps() {
	goto skip // error: goto skip jumps over declaration of x at x.go:57:2
	x := 1
	_ = x
skip:
	goto inner // error: goto inner jumps into block starting at x.go:61:2
	{
	inner:
	}
idle: // error: label idle defined and not used
	for {
		func() { break }() // error: break is not in a loop, switch, or select
		continue skip      // error: invalid continue label skip
		goto nowhere       // error: label nowhere not defined
	}
}

func leftByLabel() int {
outer:
	for {
		select {
		default:
			break outer
		}
	}
} // error: missing return

func neverLeft(n int) int {
	for {
		switch {
		case n > 0:
			break
		}
	}
}

func shadowedPanic(panic func(int)) int {
	panic(1)
} // error: missing return

func results() (n int, err error) {
	if n := 1; n > 0 {
		return // error: result parameter n not in scope at return
	}
	return 1 // error: not enough return values
}
