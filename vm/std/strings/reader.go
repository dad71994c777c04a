package strings

import (
	"internal/text"
	"io"
)

type Reader struct{ cursor text.Cursor }

func NewReader(s string) *Reader { return &Reader{text.Cursor{Text: s}} }

func (r *Reader) Reset(s string) { r.cursor = text.Cursor{Text: s} }

func (r *Reader) Len() int { return r.cursor.Len() }

func (r *Reader) Size() int64 { return int64(len(r.cursor.Text)) }

func (r *Reader) Read(b []byte) (n int, err error) { return r.cursor.Read(b) }

func (r *Reader) ReadAt(b []byte, off int64) (n int, err error) {
	return r.cursor.ReadAt("strings", b, off)
}

func (r *Reader) ReadByte() (byte, error) { return r.cursor.ReadByte() }

func (r *Reader) ReadRune() (ch rune, size int, err error) { return r.cursor.ReadRune() }

func (r *Reader) UnreadByte() error { return r.cursor.BackByte("strings") }

func (r *Reader) UnreadRune() error { return r.cursor.BackRune("strings") }

func (r *Reader) Seek(offset int64, whence int) (int64, error) {
	return r.cursor.Move("strings", offset, whence)
}

func (r *Reader) WriteTo(w io.Writer) (n int64, err error) {
	return r.cursor.Drain("strings.Reader.WriteTo: invalid WriteString count", func(rest string) (int, error) {
		return io.WriteString(w, rest)
	})
}
