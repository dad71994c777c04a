// The iterations and the interruptions that hot loops have left.
var heat, patience int

var escaped any

func hot(n int) int {
	n = max(min(n, heat), 3)
	heat -= n
	return n
}

func weary() bool { patience--; return patience < 0 }

//go:noinline
func opaque[T any](x T) T { return x }

//go:noinline
func shuffle[T number](a, b, c, d, e, f, g, h, i T) (T, T, T) { return i - a + e, b + h - d, g - c + f }

type number interface {
	int | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// descend outgrows the stack's chunk, with values that wait in each frame.
//
//go:noinline
func descend(x uint64, depth int) uint64 {
	if depth <= 0 {
		return x
	}
	var local [16]uint64
	local[x&15] = x
	half := float64(x&1023) / 2
	return descend(x*3+1, depth-1) ^ local[depth&15] + uint64(half*4)
}

var ballast [32 << 10]byte

// A copy counts toward a goroutine's turn by its size, so this soon ends one.
func burn() { copy(ballast[:], ballast[1:]) }

// rival starts a goroutine that shares only zeros, so the schedule doesn't show in the result.
func rival(steps int) chan uint64 {
	result := make(chan uint64, 1)
	go func() {
		x, f := uint64(steps), 1.0
		for i := range steps {
			burn()
			x, f = x*31+uint64(i), f+0.25
		}
		result <- x + uint64(f)
	}()
	return result
}

func relay[T any](x T) T {
	there, back := make(chan T), make(chan T)
	go func() { back <- <-there }()
	there <- x
	return <-back
}

func rescue[T any](x T, fails bool) (result T) {
	defer func() { recover(); result = x }()
	if fails {
		panic(&x)
	}
	return
}
