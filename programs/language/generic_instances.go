// What is one thing in a generic function may be another in each instance.
package main

import (
	"fmt"
	"unsafe"
)

func twice[T ~int | ~float32 | ~string | ~complex64](x T) T { x += x; return x + x }

func third[T float32 | float64 | complex64]() T { return T(1.0 / 3) }

func letter[T string | int32]() T { return T('é') }

func head[S ~string | ~[]byte](s S) (byte, S, []byte) { return s[0], s[1:], append([]byte(nil), s...) }

func count[A [2]int | [3]int | *[4]int | []int](a A) int { return len(a) }

func layout[T any]() [3]uintptr {
	var s struct {
		a byte
		b T
	}
	return [3]uintptr{unsafe.Sizeof(s), unsafe.Alignof(s.b), unsafe.Offsetof(s.b)}
}

func classify[T any](x any) string {
	switch x.(type) {
	case T:
		return "T"
	case int:
		return "int"
	case []T, nil:
		return "slice or nil"
	}
	return "other"
}

func local[T any]() any {
	type wrapped struct{ x T }
	return wrapped{}
}

func boxed[T any](x T) any { return x }

func equal[T comparable](a T, b any) (result any) {
	defer func() {
		if r := recover(); r != nil {
			result = r
		}
	}()
	return any(a) == b
}

func divide[T int | float64](x T) (result any) {
	defer func() {
		if r := recover(); r != nil {
			result = r
		}
	}()
	return x / T(0)
}

func pointers[P *struct{ n int }]() []P { return []P{{1}, {n: 2}} }

func main() {
	fmt.Println(twice(3), twice(float32(0.1)), twice("ab"), twice(complex64(1i)))
	fmt.Println(third[float32](), third[float64](), third[complex64](), letter[string](), letter[int32]())
	fmt.Println(head("go"))
	fmt.Println(head([]byte("go")))
	fmt.Println(count([2]int{}), count([3]int{}), count((*[4]int)(nil)), count([]int{1}))
	fmt.Println(layout[byte](), layout[int32](), layout[string]())
	fmt.Println(classify[int](1), classify[string](1), classify[any](1), classify[error](nil), classify[int]([]int{}))
	fmt.Println(local[int]() == local[int](), local[int]() == local[uint]())
	fmt.Println(boxed[error](nil) == nil, boxed[*int](nil) == nil, boxed[any](boxed(7)))
	fmt.Println(equal(1, 1), equal[any](1, "1"), equal[any]([]int{}, []int{}))
	fmt.Println(divide(1.0), divide(1), *pointers()[1])
}
