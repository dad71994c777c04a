package strings

import (
	"internal/text"
	"unicode/utf8"
	"unsafe"
)

type Builder struct {
	// Where the Builder lay when it was first written to. Nothing ever moves, so any other address is a copy's, whose
	// writes could change strings that the original has returned.
	addr uintptr
	buf  []byte
}

func (b *Builder) claim() {
	if b.addr != 0 {
		panic("strings: illegal use of non-zero Builder copied by value")
	}
	b.addr = uintptr(unsafe.Pointer(b))
}

func (b *Builder) String() string { return unsafe.String(unsafe.SliceData(b.buf), len(b.buf)) }

func (b *Builder) Len() int { return len(b.buf) }

func (b *Builder) Cap() int { return cap(b.buf) }

func (b *Builder) Reset() { *b = Builder{} }

func (b *Builder) Grow(n int) {
	if b.addr != uintptr(unsafe.Pointer(b)) {
		b.claim()
	}
	if n < 0 {
		panic("strings.Builder.Grow: negative count")
	}
	if n > cap(b.buf)-len(b.buf) {
		b.buf = append(text.Room(2*cap(b.buf)+n), b.buf...)
	}
}

func (b *Builder) Write(p []byte) (int, error) {
	if b.addr != uintptr(unsafe.Pointer(b)) {
		b.claim()
	}
	b.buf = append(b.buf, p...)
	return len(p), nil
}

func (b *Builder) WriteString(s string) (int, error) {
	if b.addr != uintptr(unsafe.Pointer(b)) {
		b.claim()
	}
	b.buf = append(b.buf, s...)
	return len(s), nil
}

func (b *Builder) WriteByte(c byte) error {
	if b.addr != uintptr(unsafe.Pointer(b)) {
		b.claim()
	}
	b.buf = append(b.buf, c)
	return nil
}

func (b *Builder) WriteRune(r rune) (int, error) {
	if uint32(r) < utf8.RuneSelf {
		return 1, b.WriteByte(byte(r))
	}
	return b.WriteString(string(r))
}
