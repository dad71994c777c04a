// Package bufio buffers readers and writers, and splits input into tokens.
package bufio

import (
	"errors"
	"internal/text"
	"io"
	"unicode/utf8"
)

var (
	ErrInvalidUnreadByte = errors.New("bufio: invalid use of UnreadByte")
	ErrInvalidUnreadRune = errors.New("bufio: invalid use of UnreadRune")
	ErrBufferFull        = errors.New("bufio: buffer full")
	ErrNegativeCount     = errors.New("bufio: negative count")
)

const (
	defaultSize  = 4096
	smallestSize = 16
	// How often a source may give nothing, and no error either, before it counts as stuck.
	patience = 100
)

type Reader struct {
	buf        []byte // What is unread is buf[start:end].
	source     io.Reader
	start, end int
	pending    error // The source's error, which the caller gets once, after the bytes before it.
	lastByte   int   // For UnreadByte, or none.
	runeWidth  int   // For UnreadRune, or none.
}

const none = -1

func NewReader(rd io.Reader) *Reader { return NewReaderSize(rd, defaultSize) }

func NewReaderSize(rd io.Reader, size int) *Reader {
	if inner, ok := rd.(*Reader); ok && size <= len(inner.buf) {
		return inner
	}
	return &Reader{buf: make([]byte, max(size, smallestSize)), source: rd, lastByte: none, runeWidth: none}
}

func (b *Reader) Reset(r io.Reader) {
	if r == io.Reader(b) {
		return
	}
	if b.buf == nil {
		b.buf = make([]byte, defaultSize)
	}
	b.source, b.start, b.end, b.pending, b.lastByte, b.runeWidth = r, 0, 0, nil, none, none
}

func (b *Reader) Size() int { return len(b.buf) }

func (b *Reader) Buffered() int { return b.end - b.start }

func (b *Reader) takeError() (err error) {
	err, b.pending = b.pending, nil
	return err
}

func (b *Reader) readSource(p []byte) (n int, failed bool) {
	n, err := b.source.Read(p)
	if n < 0 {
		panic(errors.New("bufio: reader returned negative count from Read"))
	}
	if err != nil {
		b.pending = err
	}
	return n, err != nil
}

// readMore adds to the buffer. It returns false, and reads nothing, if the buffer is full or an error is pending.
func (b *Reader) readMore() bool {
	if b.pending != nil || b.end-b.start == len(b.buf) {
		return false
	}
	b.refill()
	return true
}

func (b *Reader) refill() {
	b.start, b.end = 0, copy(b.buf, b.buf[b.start:b.end])
	for range patience {
		n, failed := b.readSource(b.buf[b.end:])
		if b.end += n; n > 0 || failed {
			return
		}
	}
	b.pending = io.ErrNoProgress
}

// shortfall says why readMore returned false.
func (b *Reader) shortfall() error {
	if b.pending == nil {
		return ErrBufferFull
	}
	return b.takeError()
}

// take consumes n buffered bytes.
func (b *Reader) take(n int) []byte {
	b.start += n
	if n > 0 {
		b.lastByte, b.runeWidth = int(b.buf[b.start-1]), none
	}
	return b.buf[b.start-n : b.start]
}

func (b *Reader) Peek(n int) ([]byte, error) {
	if n < 0 {
		return nil, ErrNegativeCount
	}
	b.lastByte, b.runeWidth = none, none
	for b.end-b.start < n {
		if b.readMore() {
			continue
		}
		if n > len(b.buf) {
			return b.buf[b.start:b.end], ErrBufferFull
		}
		return b.buf[b.start:b.end], b.shortfall()
	}
	return b.buf[b.start : b.start+n], nil
}

func (b *Reader) Discard(n int) (discarded int, err error) {
	if n < 0 {
		return 0, ErrNegativeCount
	}
	for discarded < n {
		b.lastByte, b.runeWidth = none, none
		if b.start == b.end {
			b.refill()
		}
		step := min(n-discarded, b.end-b.start)
		b.start += step
		if discarded += step; discarded < n && b.pending != nil {
			return discarded, b.takeError()
		}
	}
	return discarded, nil
}

func (b *Reader) Read(p []byte) (n int, err error) {
	switch {
	case b.start < b.end:
	case b.pending != nil || len(p) == 0:
		return 0, b.takeError()
	case len(p) >= len(b.buf):
		// The buffer would only add a copy.
		if n, _ = b.readSource(p); n > 0 {
			b.lastByte, b.runeWidth = int(p[n-1]), none
		}
		return n, b.takeError()
	default:
		b.start, b.end = 0, 0
		if b.end, _ = b.readSource(b.buf); b.end == 0 {
			return 0, b.takeError()
		}
	}
	return copy(p, b.take(min(len(p), b.end-b.start))), nil
}

func (b *Reader) ReadByte() (byte, error) {
	b.runeWidth = none
	for b.start == b.end {
		if !b.readMore() {
			return 0, b.shortfall()
		}
	}
	c := b.buf[b.start]
	b.start, b.lastByte = b.start+1, int(c)
	return c, nil
}

func (b *Reader) UnreadByte() error {
	switch {
	case b.lastByte == none || b.start == 0 && b.end > 0:
		return ErrInvalidUnreadByte
	case b.start == 0:
		b.end = 1
	default:
		b.start--
	}
	b.buf[b.start] = byte(b.lastByte)
	b.lastByte, b.runeWidth = none, none
	return nil
}

func (b *Reader) ReadRune() (r rune, size int, err error) {
	for b.end-b.start < utf8.UTFMax && !utf8.FullRune(b.buf[b.start:b.end]) && b.readMore() {
	}
	if b.start == b.end {
		b.runeWidth = none
		return 0, 0, b.shortfall()
	}
	if r, size = rune(b.buf[b.start]), 1; r >= utf8.RuneSelf {
		r, size = utf8.DecodeRune(b.buf[b.start:b.end])
	}
	b.start += size
	b.lastByte, b.runeWidth = int(b.buf[b.start-1]), size
	return r, size, nil
}

func (b *Reader) UnreadRune() error {
	if b.runeWidth == none || b.runeWidth > b.start {
		return ErrInvalidUnreadRune
	}
	b.start -= b.runeWidth
	b.lastByte, b.runeWidth = none, none
	return nil
}

func (b *Reader) ReadSlice(delim byte) (line []byte, err error) {
	for searched := 0; ; {
		if at := text.IndexByte(b.buf[b.start+searched:b.end], delim); at >= 0 {
			return b.take(searched + at + 1), nil
		}
		searched = b.end - b.start
		if !b.readMore() {
			return b.take(searched), b.shortfall()
		}
	}
}

func (b *Reader) ReadLine() (line []byte, isPrefix bool, err error) {
	line, err = b.ReadSlice('\n')
	switch {
	case len(line) == 0:
		return nil, false, err
	case err == nil:
		return withoutReturn(line[:len(line)-1]), false, nil
	case err != ErrBufferFull:
		return line, false, nil
	}
	// A last carriage return may be half of a line ending, so it is read again with what follows.
	prefix := withoutReturn(line)
	b.start -= len(line) - len(prefix)
	return prefix, true, nil
}

func withoutReturn(line []byte) []byte {
	if last := len(line) - 1; last >= 0 && line[last] == '\r' {
		return line[:last]
	}
	return line
}

func (b *Reader) ReadBytes(delim byte) ([]byte, error) {
	piece, err := b.ReadSlice(delim)
	line := append(make([]byte, 0, len(piece)), piece...)
	for err == ErrBufferFull {
		piece, err = b.ReadSlice(delim)
		line = append(line, piece...)
	}
	return line, err
}

func (b *Reader) ReadString(delim byte) (string, error) {
	line, err := b.ReadBytes(delim)
	return text.View(line), err
}

func (b *Reader) WriteTo(w io.Writer) (n int64, err error) {
	b.lastByte, b.runeWidth = none, none
	if n, err = b.emptyInto(w); err != nil {
		return n, err
	}
	var more int64
	if source, ok := b.source.(io.WriterTo); ok {
		more, err = source.WriteTo(w)
		return n + more, err
	}
	if sink, ok := w.(io.ReaderFrom); ok {
		more, err = sink.ReadFrom(b.source)
		return n + more, err
	}
	// Copying goes on past an error for as long as the source has bytes.
	for b.refill(); b.start < b.end; b.refill() {
		more, err = b.emptyInto(w)
		if n += more; err != nil {
			return n, err
		}
	}
	if err = b.takeError(); err == io.EOF {
		err = nil
	}
	return n, err
}

func (b *Reader) emptyInto(w io.Writer) (int64, error) {
	if b.start == b.end {
		return 0, nil
	}
	n, err := w.Write(b.buf[b.start:b.end])
	if n < 0 {
		panic(errors.New("bufio: writer returned negative count from Write"))
	}
	b.start += n
	return int64(n), err
}
