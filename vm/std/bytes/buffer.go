package bytes

import (
	"errors"
	"internal/text"
	"io"
	"unicode/utf8"
)

const MinRead = 512

var ErrTooLarge = errors.New("bytes.Buffer: too large")

const (
	firstCapacity   = 64
	largestCapacity = 1 << 48
)

type Buffer struct {
	buf []byte // The contents are buf[off:].
	off int
	// What the last operation read: the width of a rune, someBytes, or 0 for nothing.
	lastRead int8
}

const someBytes = -1

func NewBuffer(buf []byte) *Buffer { return &Buffer{buf: buf} }

func NewBufferString(s string) *Buffer { return &Buffer{buf: []byte(s)} }

func (b *Buffer) Bytes() []byte { return b.buf[b.off:] }

func (b *Buffer) AvailableBuffer() []byte { return b.buf[len(b.buf):] }

func (b *Buffer) Len() int { return len(b.buf) - b.off }

func (b *Buffer) Cap() int { return cap(b.buf) }

func (b *Buffer) Available() int { return cap(b.buf) - len(b.buf) }

func (b *Buffer) String() string {
	if b != nil {
		return string(b.buf[b.off:])
	}
	return "<nil>"
}

func (b *Buffer) Reset() {
	b.off, b.lastRead = 0, 0
	b.buf = b.buf[:0]
}

func (b *Buffer) Truncate(n int) {
	b.lastRead = 0
	switch {
	case n == 0:
		b.Reset()
	case uint(n) <= uint(b.Len()):
		b.buf = b.buf[:b.off+n]
	default:
		panic("bytes.Buffer: truncation out of range")
	}
}

func (b *Buffer) Grow(n int) {
	if n < 0 {
		panic("bytes.Buffer.Grow: negative count")
	}
	b.makeRoom(n)
}

// makeRoom lets n more bytes fit. It slides the contents down only if that leaves half the array free, which keeps the
// cost of copying constant per byte.
func (b *Buffer) makeRoom(n int) {
	if b.off > 0 && b.off == len(b.buf) {
		b.Reset()
	}
	contents := b.buf[b.off:]
	switch {
	case n <= cap(b.buf)-len(b.buf):
		return
	case n > largestCapacity-len(b.buf):
		panic(ErrTooLarge)
	case len(contents)+n <= cap(b.buf)/2:
		kept := copy(b.buf, contents)
		b.buf = b.buf[:kept]
	default:
		size := max(len(b.buf)+n, 2*cap(contents))
		if b.buf == nil {
			size = max(size, firstCapacity)
		}
		b.buf = append(text.Room(size), contents...)
	}
	b.off = 0
}

// extend adds n bytes to the contents, and returns them to be filled.
func (b *Buffer) extend(n int) []byte {
	if n > cap(b.buf)-len(b.buf) {
		b.makeRoom(n)
	}
	end := len(b.buf)
	b.lastRead = 0
	b.buf = b.buf[:end+n]
	return b.buf[end:]
}

func (b *Buffer) Write(p []byte) (n int, err error) { return copy(b.extend(len(p)), p), nil }

func (b *Buffer) WriteString(s string) (n int, err error) { return copy(b.extend(len(s)), s), nil }

func (b *Buffer) WriteByte(c byte) error {
	b.extend(1)[0] = c
	return nil
}

func (b *Buffer) WriteRune(r rune) (n int, err error) {
	if uint32(r) < utf8.RuneSelf {
		return 1, b.WriteByte(byte(r))
	}
	n = utf8.EncodeRune(b.extend(utf8.UTFMax), r)
	b.buf = b.buf[:len(b.buf)-utf8.UTFMax+n]
	return n, nil
}

func (b *Buffer) ReadFrom(r io.Reader) (n int64, err error) {
	b.lastRead = 0
	for err == nil {
		b.makeRoom(MinRead)
		end, got := len(b.buf), 0
		if got, err = r.Read(b.buf[end:cap(b.buf)]); got < 0 {
			panic(errors.New("bytes.Buffer: reader returned negative count from Read"))
		}
		b.buf = b.buf[:end+got]
		n += int64(got)
	}
	if err == io.EOF {
		err = nil
	}
	return n, err
}

func (b *Buffer) WriteTo(w io.Writer) (n int64, err error) {
	b.lastRead = 0
	written, size := 0, b.Len()
	if size > 0 {
		written, err = w.Write(b.Bytes())
	}
	if written > size {
		panic("bytes.Buffer.WriteTo: invalid Write count")
	}
	b.off += written
	if err == nil && written < size {
		err = io.ErrShortWrite
	}
	if err == nil {
		b.Reset()
	}
	return int64(written), err
}

func (b *Buffer) Peek(n int) ([]byte, error) {
	contents := b.buf[b.off:]
	if n > len(contents) {
		return contents, io.EOF
	}
	return contents[:n], nil
}

func (b *Buffer) Next(n int) []byte {
	b.lastRead = 0
	next := b.buf[b.off : b.off+min(n, len(b.buf)-b.off)]
	if len(next) > 0 {
		b.off, b.lastRead = b.off+len(next), someBytes
	}
	return next
}

// drained reports whether there is nothing to read, and then frees the whole array for writing.
func (b *Buffer) drained() bool {
	if b.off < len(b.buf) {
		return false
	}
	b.Reset()
	return true
}

func (b *Buffer) Read(p []byte) (n int, err error) {
	if b.drained() && len(p) > 0 {
		return 0, io.EOF
	}
	return copy(p, b.Next(len(p))), nil
}

func (b *Buffer) ReadByte() (byte, error) {
	if b.drained() {
		return 0, io.EOF
	}
	b.off, b.lastRead = b.off+1, someBytes
	return b.buf[b.off-1], nil
}

func (b *Buffer) ReadRune() (r rune, size int, err error) {
	if b.drained() {
		return 0, 0, io.EOF
	}
	r, size = utf8.DecodeRune(b.buf[b.off:])
	b.off, b.lastRead = b.off+size, int8(size)
	return r, size, nil
}

func (b *Buffer) through(delim byte) (line []byte, err error) {
	line = b.buf[b.off:]
	if at := text.IndexByte(line, delim); at >= 0 {
		line = line[:at+1]
	} else {
		err = io.EOF
	}
	b.off, b.lastRead = b.off+len(line), someBytes
	return line, err
}

func (b *Buffer) ReadBytes(delim byte) (line []byte, err error) {
	shared, err := b.through(delim)
	return append([]byte(nil), shared...), err
}

func (b *Buffer) ReadString(delim byte) (line string, err error) {
	shared, err := b.through(delim)
	return string(shared), err
}

var (
	errNoByteRead = errors.New("bytes.Buffer: UnreadByte: previous operation was not a successful read")
	errNoRuneRead = errors.New("bytes.Buffer: UnreadRune: previous operation was not a successful ReadRune")
)

func (b *Buffer) UnreadByte() error {
	if b.lastRead == 0 {
		return errNoByteRead
	}
	b.off, b.lastRead = max(b.off-1, 0), 0
	return nil
}

func (b *Buffer) UnreadRune() error {
	if b.lastRead <= 0 {
		return errNoRuneRead
	}
	// Grow may have dropped the rune since.
	if b.off >= int(b.lastRead) {
		b.off -= int(b.lastRead)
	}
	b.lastRead = 0
	return nil
}
