package rand

import (
	"internal/godebug"
	"internal/rt"
)

const longLag, shortLag = 607, 273

// An rngSource is a lagged Fibonacci generator: each term is the sum of two earlier ones.
type rngSource struct {
	terms [longLag]uint64 // A ring.
	// The places of the two terms to add next. The sum replaces the older.
	older, newer int
}

//go:noescape
func seedTerms(terms []uint64, seed int64)

func NewSource(seed int64) Source {
	source := new(rngSource)
	source.Seed(seed)
	return source
}

func (s *rngSource) Seed(seed int64) {
	seedTerms(s.terms[:], seed)
	s.older, s.newer = 0, longLag-shortLag
}

func (s *rngSource) Uint64() uint64 {
	sum := s.terms[s.older] + s.terms[s.newer]
	s.terms[s.older] = sum
	if s.older++; s.older == longLag {
		s.older = 0
	}
	if s.newer++; s.newer == longLag {
		s.newer = 0
	}
	return sum
}

func (s *rngSource) Int63() int64 { return int64(s.Uint64() << 1 >> 1) }

// A sharedSource draws from the machine until it is seeded.
type sharedSource struct{}

func (sharedSource) Int63() int64    { return int64(rt.Random() >> 1) }
func (sharedSource) Uint64() uint64  { return rt.Random() }
func (sharedSource) Seed(seed int64) { shared.src = NewSource(seed) }

var shared = Rand{src: sharedSource{}}

// Seed does what Go documents: nothing, unless randseednop=0, as it is in a module for Go 1.23 or earlier.
func Seed(seed int64) {
	if godebug.New("randseednop").Value() == "0" {
		shared.Seed(seed)
	}
}

func Int31() int32                     { return shared.Int31() }
func Int63() int64                     { return shared.Int63() }
func Intn(n int) int                   { return shared.Intn(n) }
func Int31n(n int32) int32             { return shared.Int31n(n) }
func Int63n(n int64) int64             { return shared.Int63n(n) }
func Read(p []byte) (n int, err error) { return shared.Read(p) }
