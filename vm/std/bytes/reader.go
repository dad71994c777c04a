package bytes

import (
	"internal/text"
	"io"
)

type Reader struct {
	_      [0][]byte // As in Go, readers cannot be compared.
	cursor text.Cursor
	_      uintptr // A reader is as large as Go's.
}

func NewReader(b []byte) *Reader { return &Reader{cursor: text.Cursor{Text: text.View(b)}} }

func (r *Reader) Reset(b []byte) { r.cursor = text.Cursor{Text: text.View(b)} }

func (r *Reader) Len() int { return r.cursor.Len() }

func (r *Reader) Size() int64 { return int64(len(r.cursor.Text)) }

func (r *Reader) Read(b []byte) (n int, err error) { return r.cursor.Read(b) }

func (r *Reader) ReadAt(b []byte, off int64) (n int, err error) {
	return r.cursor.ReadAt("bytes", b, off)
}

func (r *Reader) ReadByte() (byte, error) { return r.cursor.ReadByte() }

func (r *Reader) ReadRune() (ch rune, size int, err error) { return r.cursor.ReadRune() }

func (r *Reader) UnreadByte() error { return r.cursor.BackByte("bytes") }

func (r *Reader) UnreadRune() error { return r.cursor.BackRune("bytes") }

func (r *Reader) Seek(offset int64, whence int) (int64, error) {
	return r.cursor.Move("bytes", offset, whence)
}

func (r *Reader) WriteTo(w io.Writer) (n int64, err error) {
	return r.cursor.Drain("bytes.Reader.WriteTo: invalid Write count", func(rest string) (int, error) {
		return w.Write(text.Bytes(rest))
	})
}
