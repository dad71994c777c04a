package fmt

import (
	"io"
	"os"
)

// ScanState is what a Scanner sees of the call that is scanning it.
type ScanState interface {
	ReadRune() (r rune, size int, err error)
	UnreadRune() error
	SkipSpace()
	Token(skipSpace bool, f func(rune) bool) (token []byte, err error)
	Width() (wid int, ok bool)
	Read(buf []byte) (n int, err error)
}

// A Scanner reads its own value from the input.
type Scanner interface {
	Scan(state ScanState, verb rune) error
}

// Scan stores values from standard input, which spaces or newlines separate, and returns how many it stored.
func Scan(a ...any) (n int, err error) { return Fscan(os.Stdin, a...) }

// Scanln is Scan for values that make up one line.
func Scanln(a ...any) (n int, err error) { return Fscanln(os.Stdin, a...) }

// Scanf is Scan for input that follows a format.
func Scanf(format string, a ...any) (n int, err error) { return Fscanf(os.Stdin, format, a...) }

// Sscan is Scan from a string.
func Sscan(str string, a ...any) (n int, err error) { return Fscan((*unreadText)(&str), a...) }

// Sscanln is Scanln from a string.
func Sscanln(str string, a ...any) (n int, err error) { return Fscanln((*unreadText)(&str), a...) }

// Sscanf is Scanf from a string.
func Sscanf(str string, format string, a ...any) (n int, err error) {
	return Fscanf((*unreadText)(&str), format, a...)
}

type unreadText string

func (t *unreadText) Read(p []byte) (int, error) {
	if *t == "" {
		return 0, io.EOF
	}
	n := copy(p, *t)
	*t = (*t)[n:]
	return n, nil
}

// Fscan is Scan from r.
func Fscan(r io.Reader, a ...any) (n int, err error) {
	s := newScanner(r, newlineIsSpace)
	defer s.finish(&n, &err)
	s.list(a)
	return
}

// Fscanln is Scanln from r.
func Fscanln(r io.Reader, a ...any) (n int, err error) {
	s := newScanner(r, newlineEnds)
	defer s.finish(&n, &err)
	s.list(a)
	s.endOfLine()
	return
}

// Fscanf is Scanf from r.
func Fscanf(r io.Reader, format string, a ...any) (n int, err error) {
	s := newScanner(r, newlineIsText)
	defer s.finish(&n, &err)
	s.follow(format, a)
	return
}

func (s *scanner) list(a []any) {
	for _, target := range a {
		s.store(target, 'v')
	}
}

func (s *scanner) endOfLine() {
	if r := s.afterBlanks(); r != '\n' && r != endOfInput {
		fail("expected newline")
	}
}
