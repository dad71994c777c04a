// The ways in which an address gets out of its function, and some in which it doesn't.
package main

type user struct {
	name   string
	age    int
	friend *user
}

var (
	global *user
	anyone any
)

func returned() *user {
	u := user{age: 1} // escape: 2: moved to heap: u
	return &u
}

func fieldReturned() *int {
	u := user{age: 2} // escape: 2: moved to heap: u
	return &u.age
}

func copiedOut() user {
	u := &user{age: 3} // escape: 7: &user{...} does not escape
	return *u
}

func stored() {
	friend := user{}                // escape: 2: moved to heap: friend
	global = &user{friend: &friend} // escape: 11: &user{...} escapes to heap
}

func contentStored() {
	friend := user{}            // escape: 2: moved to heap: friend
	u := &user{friend: &friend} // escape: 7: &user{...} does not escape
	global = u.friend
}

func throughPointer(holder *user) { // escape: 21: holder does not escape
	holder.friend = new(user) // escape: 21: new(user) escapes to heap
}

func containers(c chan *int) int { // escape: 17: c does not escape
	a, b, d, e, f := 1, 2, 3, 4, 5 // escape: 8: moved to heap: d | 11: moved to heap: e | 14: moved to heap: f
	local := []*int{&a}            // escape: 17: []*int{...} does not escape
	array := [1]*int{}
	array[0] = &b
	local[0] = &d
	byKey := map[*int]bool{&e: true} // escape: 24: map[*int]bool{...} does not escape
	c <- &f
	return *local[0] + *array[0] + len(byKey)
}

func appended(n int) int { // escape: 15: moved to heap: n
	var pointers []*int
	pointers = append(pointers, &n) // escape: 19: append does not escape
	copies := make([]*int, 1)       // escape: 16: make([]*int, 1) does not escape
	copy(copies, pointers)
	return *copies[0]
}

func boxed(n int, p *int) bool { // escape: 19: leaking param: p
	var local any = n // escape: 18: n does not escape
	anyone = n + 1    // escape: 13: n + 1 escapes to heap
	anyone = p
	return local == nil
}

func loops(n int) int {
	var last *int
	for i := range n {
		inner, kept := i, i // escape: 10: moved to heap: kept
		p := &inner
		*p++
		last = &kept
	}
	return *last
}

func jumps(n int) int {
	var last *int
again:
	next := n // escape: 2: moved to heap: next
	if last == nil {
		last = &next
		goto again
	}
	return *last
}

func limits() int {
	var fits [128 << 10]byte
	var tooLarge [128<<10 + 1]byte // escape: 6: moved to heap: tooLarge
	fits[1], tooLarge[1] = 1, 2
	return len(new([64 << 10]byte)) + len(make([]byte, 64<<10)) + len(make([]byte, 64<<10+1)) // escape: 16: new([65536]byte) does not escape | 44: make([]byte, 65536) does not escape | 72: make([]byte, 65537) escapes to heap
}

func deadBranch() int {
	const debug = false
	u := user{}
	if debug {
		global = &u
	}
	return u.age
}

func main() {
	c := make(chan *int, 1)
	stored()
	contentStored()
	throughPointer(global)
	println(returned().age, *fieldReturned(), copiedOut().age, containers(c), appended(1), boxed(1, nil))
	println(loops(2), jumps(1), limits(), deadBranch())
}

func deadUnlessParenthesised(b bool) {
	if b && b && false {
		global = &user{age: 1}
	}
	if b && (b && false) {
		global = &user{age: 2} // escape: 12: &user{...} escapes to heap
	}
}
