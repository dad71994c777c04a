package fmt

import (
	"errors"
	"io"
	"unicode/utf8"
)

// What a newline in the input means.
type newlineRule uint8

const (
	newlineIsSpace newlineRule = iota
	newlineEnds
	newlineIsText
)

const (
	endOfInput = -1
	noLimit    = 1 << 62
)

// A scanner is the state of one call of a scanning function.
type scanner struct {
	input    io.RuneScanner
	token    []byte
	newlines newlineRule
	ended    bool
	allowed  int // runes that the current operand may still take
	width    int // of the current verb, or noLimit
	stored   int // operands so far
}

// A scanFailure is the panic that ends a scan early. SkipSpace has no other way to report one.
type scanFailure struct {
	err error
}

func fail(message string) { panic(scanFailure{errors.New(message)}) }

func check(err error) {
	if err != nil {
		panic(scanFailure{err})
	}
}

var idleScanner *scanner

//go:nosplit
func newScanner(r io.Reader, newlines newlineRule) *scanner {
	s := idleScanner
	idleScanner = nil
	if s == nil {
		s = new(scanner)
	}
	input, ok := r.(io.RuneScanner)
	if !ok {
		input = &runeSource{reader: r}
	}
	*s = scanner{input: input, token: s.token, newlines: newlines, allowed: noLimit, width: noLimit}
	return s
}

// finish is deferred by each scanning function, and sets its results.
func (s *scanner) finish(n *int, err *error) {
	*n = s.stored
	*err = failureOf(recover())
	s.input = nil
	if cap(s.token) <= maxIdleBuffer {
		idleScanner = s
	}
}

// failureOf returns the error in a recovered scanFailure, and resumes any other panic.
func failureOf(cause any) error {
	if cause == nil {
		return nil
	}
	failure, ok := cause.(scanFailure)
	if !ok {
		panic(cause)
	}
	return failure.err
}

func (s *scanner) Read(buf []byte) (n int, err error) {
	return 0, errors.New("ScanState's Read should not be called. Use ReadRune")
}

func (s *scanner) ReadRune() (r rune, size int, err error) {
	if s.ended || s.allowed <= 0 {
		return 0, 0, io.EOF
	}
	r, size, err = s.input.ReadRune()
	if err != nil {
		s.ended = err == io.EOF
		return r, size, err
	}
	s.allowed--
	s.ended = r == '\n' && s.newlines == newlineEnds
	return r, size, nil
}

func (s *scanner) UnreadRune() error {
	s.input.UnreadRune()
	s.ended = false
	s.allowed++
	return nil
}

func (s *scanner) Width() (wid int, ok bool) {
	if s.width == noLimit {
		return 0, false
	}
	return s.width, true
}

func (s *scanner) SkipSpace() { s.skipSpace() }

// skipSpace reports whether any input is left.
func (s *scanner) skipSpace() bool {
	r := s.afterBlanks()
	for ; r == '\n'; r = s.afterBlanks() {
		if s.newlines != newlineIsSpace {
			fail("unexpected newline")
		}
	}
	s.putBack(r)
	return r != endOfInput
}

func (s *scanner) Token(skipSpace bool, f func(rune) bool) (token []byte, err error) {
	defer func() { err = failureOf(recover()) }()
	if skipSpace {
		s.skipSpace()
	}
	if f == nil {
		f = isWordRune
	}
	s.token = s.token[:0]
	s.takeWhile(f)
	return s.token, nil
}

// next consumes a rune, or returns endOfInput.
func (s *scanner) next() rune {
	r, _, err := s.ReadRune()
	if err == nil {
		return r
	}
	if err != io.EOF {
		check(err)
	}
	return endOfInput
}

// needNext consumes a rune that must be there.
func (s *scanner) needNext() rune {
	r := s.next()
	if r == endOfInput {
		check(io.ErrUnexpectedEOF)
	}
	return r
}

// putBack undoes the call of next that returned r.
func (s *scanner) putBack(r rune) {
	if r != endOfInput {
		s.UnreadRune()
	}
}

// needMore ends the scan with io.EOF if no input is left.
func (s *scanner) needMore() {
	if s.next() == endOfInput {
		check(io.EOF)
	}
	s.UnreadRune()
}

// afterBlanks consumes blanks and the rune after them, which it returns.
func (s *scanner) afterBlanks() rune {
	for {
		if r := s.next(); !isBlank(r) {
			return r
		}
	}
}

// take moves the next rune to the token if it is one of the ASCII characters of set.
func (s *scanner) take(set string) bool {
	r := s.next()
	for i := range len(set) {
		if rune(set[i]) == r {
			s.token = append(s.token, set[i])
			return true
		}
	}
	s.putBack(r)
	return false
}

func (s *scanner) takeWhile(wanted func(rune) bool) {
	r := s.next()
	for ; r != endOfInput && wanted(r); r = s.next() {
		s.token = utf8.AppendRune(s.token, r)
	}
	s.putBack(r)
}

// isBlank reports whether r is Unicode white space other than a newline.
func isBlank(r rune) bool {
	if r < 0x85 {
		return r == ' ' || '\t' <= r && r <= '\r' && r != '\n'
	}
	switch r {
	case 0x85, 0xa0, 0x1680, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000:
		return true
	}
	return 0x2000 <= r && r <= 0x200a
}

func isWordRune(r rune) bool { return r != '\n' && !isBlank(r) }

// A runeSource reads runes from a plain reader one byte at a time, so as to take no more than it must.
type runeSource struct {
	reader   io.Reader
	window   [utf8.UTFMax]byte // the last rune, then any bytes that were read past an invalid one
	filled   int
	lastSize int
}

func (s *runeSource) ReadRune() (r rune, size int, err error) {
	s.filled = copy(s.window[:], s.window[s.lastSize:s.filled])
	s.lastSize = 0
	for s.filled == 0 || s.window[0] >= utf8.RuneSelf && !utf8.FullRune(s.window[:s.filled]) {
		n, err := s.reader.Read(s.window[s.filled : s.filled+1])
		s.filled += n
		if n == 0 && err == io.EOF && s.filled > 0 {
			break
		} else if n == 0 && err != nil {
			return 0, 0, err
		}
	}
	r, s.lastSize = utf8.DecodeRune(s.window[:s.filled])
	return r, s.lastSize, nil
}

func (s *runeSource) UnreadRune() error {
	s.lastSize = 0
	return nil
}
