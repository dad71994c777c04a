package p

const (
	huge     = 1 << 511
	_        = huge << 1 // error: constant shift overflow
	vast     = 1e600000000
	_        = vast * vast       // error: constant result is not representable
	_        = 1 / 0.0           // error: invalid operation: division by zero
	_        = 1i / 1e-600000000 // error: invalid operation: division by zero
	_    int = 2.5               // error: cannot use 2.5 (untyped float constant) as int value in constant declaration (truncated)
	_        = uint(1) - 2       // error: uint(1) - 2 (constant -1 of type uint) overflows uint
	_        = int8(200)         // error: constant 200 overflows int8
	_        = 1 << -1           // error: invalid operation: negative shift count -1 (untyped int constant)
	_        = len([]int{})      // error: len([]int{}) (value of type int) is not constant
	_        = len([1]int{f()})  // error: len([1]int{…}) (value of type int) is not constant
	_        = len([1]func(){func() { f() }})
)

const (
	small byte = 254 + iota
	largest
	beyond // error: cannot use 254 + iota (untyped int constant 256) as byte value in constant declaration (overflows)
)

const one, two = 1 // error: missing init expr for two

func f() int { return 0 }

func shifts(n uint) {
	var _ int = 1.0 << n
	var _ float64 = 1 << n // error: invalid operation: shifted operand 1 (type float64) must be integer
	var _ any = 1.0 << n   // error: invalid operation: shifted operand 1.0 (type float64) must be integer
	_ = byte(256 << n)     // error: 256 (untyped int constant) overflows byte
	_ = make([]int, 1.0<<n)
	var _ float32 = 1e39 // error: cannot use 1e39 (untyped float constant 1e+39) as float32 value in variable declaration (overflows)
	var _ float32 = 1e-400
}
