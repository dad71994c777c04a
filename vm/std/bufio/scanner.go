package bufio

import (
	"errors"
	"internal/text"
	"io"
	"unicode/utf8"
	"unsafe"
)

const MaxScanTokenSize = 64 << 10

var (
	ErrTooLong         = errors.New("bufio.Scanner: token too long")
	ErrNegativeAdvance = errors.New("bufio.Scanner: SplitFunc returns negative advance count")
	ErrAdvanceTooFar   = errors.New("bufio.Scanner: SplitFunc returns advance count beyond input")
	ErrBadReadCount    = errors.New("bufio.Scanner: Read returned impossible count")
	ErrFinalToken      = errors.New("final token")
)

type SplitFunc func(data []byte, atEOF bool) (advance int, token []byte, err error)

type Scanner struct {
	source     io.Reader
	split      SplitFunc
	limit      int // Of the buffer's size.
	token      []byte
	buf        []byte // What is not yet split is buf[start:end].
	start, end int
	ending     error // Why nothing more will be read.
	stalls     int   // Tokens in a row, after the ending, that consumed nothing.
	started    bool
	finished   bool // By ErrFinalToken.
	byWords    bool // The split function is ScanWords.
}

func NewScanner(r io.Reader) *Scanner {
	return &Scanner{source: r, split: ScanLines, limit: MaxScanTokenSize}
}

func (s *Scanner) Buffer(buf []byte, max int) {
	if s.started {
		panic("Buffer called after Scan")
	}
	s.buf, s.limit = buf[:cap(buf)], max
}

func (s *Scanner) Split(split SplitFunc) {
	if s.started {
		panic("Split called after Scan")
	}
	words := SplitFunc(ScanWords)
	s.split, s.byWords = split, *(*uintptr)(unsafe.Pointer(&split)) == *(*uintptr)(unsafe.Pointer(&words))
}

func (s *Scanner) Bytes() []byte { return s.token }

func (s *Scanner) Text() string { return string(s.token) }

func (s *Scanner) Err() error {
	if s.ending != io.EOF {
		return s.ending
	}
	return nil
}

func (s *Scanner) Scan() bool {
	// Words are so short that calling the split function and checking its answer would cost more than finding them.
	if s.byWords {
		data := s.buf[s.start:s.end]
		if start, end, next := text.NextWord(data); end < next {
			s.token = data[start:end]
			s.start += next
			return true
		}
	}
	for !s.finished {
		if data, ended := s.buf[s.start:s.end], s.ending != nil; len(data) > 0 || ended {
			advance, token, err := s.split(data, ended)
			if err != nil || uint(advance) > uint(len(data)) {
				return s.interrupted(advance, token, err)
			}
			s.start += advance
			s.token = token
			if token != nil {
				if ended {
					s.watchProgress(advance)
				}
				return true
			}
		}
		if !s.readMore() {
			break
		}
	}
	return false
}

// interrupted handles a split function's error or impossible advance, and returns Scan's result.
func (s *Scanner) interrupted(advance int, token []byte, err error) bool {
	switch {
	case err == ErrFinalToken:
		s.token, s.finished = token, true
		return token != nil
	case err != nil:
		s.stop(err)
	case advance < 0:
		s.stop(ErrNegativeAdvance)
	default:
		s.stop(ErrAdvanceTooFar)
	}
	return false
}

func (s *Scanner) watchProgress(advance int) {
	if s.stalls++; advance > 0 {
		s.stalls = 0
	} else if s.stalls > patience {
		panic("bufio.Scan: too many empty tokens without progressing")
	}
}

// stop keeps the first real error.
func (s *Scanner) stop(err error) {
	if s.Err() == nil {
		s.ending = err
	}
}

// readMore reports whether the split function has anything new to see: more bytes, or their end.
func (s *Scanner) readMore() bool {
	s.started = true
	if s.ending != nil {
		s.start, s.end = 0, 0
		return false
	}
	if !s.makeRoom() {
		s.stop(ErrTooLong)
		return false
	}
	for range patience + 1 {
		room := s.buf[s.end:]
		n, err := s.source.Read(room)
		if uint(n) > uint(len(room)) {
			n, err = 0, ErrBadReadCount
		}
		s.end += n
		if s.ending = err; n > 0 || err != nil {
			return true
		}
	}
	s.ending = io.ErrNoProgress
	return true
}

func (s *Scanner) makeRoom() bool {
	data := s.buf[s.start:s.end]
	switch size := len(s.buf); {
	case len(data) == size && size >= s.limit:
		return false
	case size == 0:
		s.buf = make([]byte, min(defaultSize, s.limit))
	case len(data) == size:
		s.buf = make([]byte, min(2*size, s.limit))
	case s.end < size && s.start <= size/2:
		return true
	}
	s.start, s.end = 0, copy(s.buf, data)
	return true
}

func ScanBytes(data []byte, atEOF bool) (advance int, token []byte, err error) {
	if len(data) > 0 {
		return 1, data[:1], nil
	}
	return 0, nil, nil
}

var replacement = []byte("\uFFFD")

func ScanRunes(data []byte, atEOF bool) (advance int, token []byte, err error) {
	r, width := utf8.DecodeRune(data)
	switch {
	case r != utf8.RuneError || width > 1:
		return width, data[:width], nil
	case width == 1 && (atEOF || utf8.FullRune(data)):
		return 1, replacement, nil
	}
	return 0, nil, nil
}

func ScanLines(data []byte, atEOF bool) (advance int, token []byte, err error) {
	switch end := text.IndexByte(data, '\n'); {
	case end >= 0:
		return end + 1, withoutReturn(data[:end]), nil
	case atEOF && len(data) > 0:
		return len(data), withoutReturn(data), nil
	}
	return 0, nil, nil
}

func ScanWords(data []byte, atEOF bool) (advance int, token []byte, err error) {
	start, end, next := text.NextWord(data)
	if end < next || atEOF && start < end {
		return next, data[start:end], nil
	}
	return start, nil, nil
}
