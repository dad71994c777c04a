package p

import "unsafe"

type pair struct{ a, b int }
type mover interface{ Move(int) }

func (*pair) Move(int) {}

func two() (int, string) { return 0, "" }

func operators(n int, s string, f float64, list []int, p *pair) {
	_ = n + s        // error: invalid operation: n + s (mismatched types int and string)
	_ = n + 1.5      // error: 1.5 (untyped float constant) truncated to int
	_ = n == nil     // error: invalid operation: n == nil (mismatched types int and untyped nil)
	_ = f % 2        // error: invalid operation: operator % not defined on f (variable of type float64)
	_ = n / 0        // error: invalid operation: division by zero
	_ = list == list // error: invalid operation: list == list (slice can only be compared to nil)
	_ = *p < *p      // error: invalid operation: *p < *p (operator < not defined on struct)
	_ = &s[0]        // error: invalid operation: cannot take address of s[0] (value of type byte)
	_ = *n           // error: invalid operation: cannot indirect n (variable of type int)
	_ = [2]int{}[2]  // error: invalid argument: index 2 out of bounds [0:2]
	_ = [2]int{}[:]  // error: cannot slice unaddressable value [2]int{} (value of type [2]int)
	_ = list[2:1]    // error: invalid slice indices: 1 < 2
	_ = s[0:1:2]     // error: invalid operation: 3-index slice of string
	_ = int(s)       // error: cannot convert s (variable of type string) to type int
	_, _, _ = f/0, [2]int(list), unsafe.Pointer(p)
}

func interfaces(m mover, n int) {
	m = pair{}     // error: cannot use pair{} (value of struct type pair) as mover value in assignment: pair does not implement mover (method Move has pointer receiver)
	m = &m         // error: cannot use &m (value of type *mover) as mover value in assignment: *mover does not implement mover (type *mover is pointer to interface, not interface)
	n = any(n)     // error: cannot use any(n) (value of interface type any) as int value in assignment: need type assertion
	_ = m.(string) // error: impossible type assertion: m.(string)
	_ = n.(int)    // error: invalid operation: n (variable of type int) is not an interface
	pair{}.Move(1) // error: cannot call pointer method Move on pair
	_ = pair.Move  // error: invalid method expression pair.Move (needs pointer receiver (*pair).Move)
}

func calls(n int, list []int, in <-chan int) {
	two(1)                    // error: too many arguments in call to two
	calls(1)                  // error: not enough arguments in call to calls
	calls(n, list, nil...)    // error: cannot use ... in call to non-variadic calls
	_ = two() + 1             // error: multiple-value two() (value of type (int, string)) in single-value context
	n()                       // error: invalid operation: cannot call n (variable of type int): int is not a function
	len(list)                 // error: len(list) (value of type int) is not used
	_ = len(n)                // error: invalid argument: n (variable of type int) for built-in len
	_ = append(list, "a")     // error: cannot use "a" (untyped string constant) as int value in argument to append
	_ = make([]int, 2, 1)     // error: invalid argument: length and capacity swapped
	_ = min(n, "a")           // error: invalid argument: mismatched types int (previous argument) and untyped string (type of "a")
	_ = new(nil)              // error: use of untyped nil in argument to new
	close(in)                 // error: invalid operation: cannot close receive-only channel in (variable of type <-chan int)
	_ = unsafe.Offsetof(list) // error: invalid argument: list is not a selector expression
	var _ *float64 = new(1.5)
}

var (
	_ = pair{1}                       // error: too few values in struct literal of type pair
	_ = pair{a: 1, 2}                 // error: mixture of field:value and value elements in struct literal
	_ = pair{a: 1, a: 2}              // error: duplicate field name a in struct literal
	_ = []int{1, 0: 2}                // error: duplicate index 0 in array or slice literal
	_ = map[float64]int{1: 1, 1.0: 2} // error: duplicate key 1 in map literal
	_ = map[any]int{1: 1, 1.0: 2}
	_ = map[*pair][]*pair{{}: {{1, 2}, nil}}
)
