package p

type number interface{ ~int | ~float64 }
type list[T any] struct{ next *list[T] }
type set[T comparable] = map[T]bool
type adder[A adder[A]] interface{ Add(A) A }
type meters int
type reader interface{ Read() int }

func (m meters) Add(other meters) meters { return m + other }

func same[T any](x T) T                        { return x }
func sum[T number](xs ...T) (total T)          { return }
func exact[T int | string](T)                  {}
func apply[A, B any](f func(A) B, a A) B       { return f(a) }
func push[S ~[]E, E any](s S, e E) S           { return append(s, e) }
func first[T any](interface{ Add(T) T }) (t T) { return }
func swap[A, B any](a A, b B)                  { swap(b, a) }
func pointer[T any, P interface{ *T }]() P     { return new(T) }

type link *int

var (
	_ float64       = sum(1, 2.5, 'a')
	_ meters        = sum(meters(1), 2)
	_ int           = apply(same, 1)
	_ []link        = push([]link{}, new(int))
	_ meters        = first(meters(1))
	_ *int          = pointer[int]()
	_ func(int) int = same
	_ adder[meters] = meters(1)
	_ set[error]

	_ = sum()                  // error: in call to sum, cannot infer T (declared at x.go:13:10)
	_ = sum(1, "a")            // error: in call to sum, mismatched types untyped int and untyped string (cannot infer T)
	_ = sum(meters(1), int(1)) // error: cannot use int(1) (constant 1 of type int) as meters value in argument to sum
	_ = sum(int8(1), int(1))   // error: in call to sum, type int of int(1) does not match inferred type int8 for T
	_ = sum("a")               // error: string does not satisfy number (string missing in ~int | ~float64)
	_ = exact[meters]          // error: meters does not satisfy int | string (possibly missing ~ for int in int | string)
	_ = same                   // error: cannot use generic function same without instantiation
	_ = []func(int) int{same}  // error: cannot use generic function same without instantiation
	_ = same[int, int]         // error: got 2 type arguments but want 1
	_ list                     // error: cannot use generic type list[T any] without instantiation
	_ list[int, int]           // error: too many type arguments for type list: have 2, want 1
	_ set[func()]              // error: func() does not satisfy comparable
	_ adder[int]               // error: int does not satisfy adder[int] (missing method Add)
	_ number                   // error: cannot use type number outside a type constraint: interface contains type constraints
)

type (
	_        interface{ ~meters }       // error: invalid use of ~ (underlying type of meters is int)
	_        interface{ ~int | meters } // error: overlapping terms meters and ~int
	_        interface{ int | reader }  // error: cannot use reader in union (reader contains methods)
	_[T any] T                          // error: cannot use a type parameter as RHS in type declaration
	_[T any] map[T]int                  // error: invalid map key type T (missing comparable constraint)
)

func operations[T any, N int8 | int, S ~string | ~[]byte](t T, n N, s S, r reader) {
	_ = t == t  // error: invalid operation: t == t (incomparable types in type set)
	_ = n + 300 // error: cannot convert 300 (untyped int constant) to type N
	s[0] = 1    // error: cannot assign to s[0] (neither addressable nor a map index expression)
	_ = t.(int) // error: invalid operation: cannot use type assertion on type parameter value t (variable of type T constrained by any)
	_, _, _, _ = r.(T), s[1:], append([]byte(s), s...), float64(n)
}

func grows[T any](n int) { // error: instantiation cycle
	type wrapped struct{}
	grows[wrapped](n - 1)
}
