// Closures in generic code, and the copies that inlining makes of them.
package main

var sink any

func apply[T any](each func(func(T))) func(func(T)) { // escape: 6: can inline apply[go.shape.int] | 6: can inline apply[go.shape.int] with cost 17 | 6: can inline apply[int] | 6: can inline apply[int] with cost 23 | 6: func literal escapes to heap | 6: inlining call to apply[go.shape.int]
	return func(yield func(T)) { each(yield) } // escape: 9: can inline apply[go.shape.int].func1 | 9: can inline apply[go.shape.int].func1 with cost 20 | 9: func literal escapes to heap | 14: leaking param: yield
}

func main() { // escape: 6: can inline main | 6: can inline main with cost 25
	sink = apply[int](nil) // escape: 19: func literal escapes to heap | 19: inlining call to apply[go.shape.int]
}
