package text

import (
	"errors"
	"io"
	"unicode/utf8"
)

// A Cursor is the state of a strings.Reader or bytes.Reader. Methods that can fail take the package's name.
type Cursor struct {
	Text string
	at   int64
	// The width of the rune that the last operation read, or 0 if it was another operation.
	runeWidth int
}

//go:noinline
func refusal(pkg, message string) error { return errors.New(pkg + ".Reader." + message) }

//go:noinline
func atBeginning(pkg, method string) error {
	if pkg == "bytes" {
		return refusal(pkg, method+": at beginning of slice")
	}
	return refusal(pkg, method+": at beginning of string")
}

func (c *Cursor) Len() int { return max(len(c.Text)-int(c.at), 0) }

func (c *Cursor) Read(b []byte) (int, error) {
	if int(c.at) >= len(c.Text) {
		return 0, io.EOF
	}
	n := copy(b, c.Text[c.at:])
	c.at, c.runeWidth = c.at+int64(n), 0
	return n, nil
}

func (c *Cursor) ReadAt(pkg string, b []byte, offset int64) (n int, err error) {
	switch {
	case offset < 0:
		return 0, refusal(pkg, "ReadAt: negative offset")
	case int(offset) >= len(c.Text):
		return 0, io.EOF
	}
	if n = copy(b, c.Text[offset:]); n < len(b) {
		return n, io.EOF
	}
	return n, nil
}

func (c *Cursor) ReadByte() (byte, error) {
	c.runeWidth = 0
	if int(c.at) >= len(c.Text) {
		return 0, io.EOF
	}
	c.at++
	return c.Text[c.at-1], nil
}

func (c *Cursor) ReadRune() (r rune, width int, err error) {
	if int(c.at) >= len(c.Text) {
		c.runeWidth = 0
		return 0, 0, io.EOF
	}
	r, width = utf8.DecodeRuneInString(c.Text[c.at:])
	c.at, c.runeWidth = c.at+int64(width), width
	return r, width, nil
}

func (c *Cursor) BackByte(pkg string) error {
	if c.at == 0 {
		return atBeginning(pkg, "UnreadByte")
	}
	c.at, c.runeWidth = c.at-1, 0
	return nil
}

func (c *Cursor) BackRune(pkg string) error {
	switch {
	case c.at == 0:
		return atBeginning(pkg, "UnreadRune")
	case c.runeWidth == 0:
		return refusal(pkg, "UnreadRune: previous operation was not ReadRune")
	}
	c.at, c.runeWidth = c.at-int64(c.runeWidth), 0
	return nil
}

func (c *Cursor) Move(pkg string, offset int64, whence int) (int64, error) {
	c.runeWidth = 0
	if whence < io.SeekStart || whence > io.SeekEnd {
		return 0, refusal(pkg, "Seek: invalid whence")
	}
	offset += [...]int64{io.SeekCurrent: c.at, io.SeekEnd: int64(len(c.Text))}[whence]
	if offset < 0 {
		return 0, refusal(pkg, "Seek: negative position")
	}
	c.at = offset
	return offset, nil
}

// Drain hands the rest of the text to write, and panics with overrun if that claims to have taken more.
func (c *Cursor) Drain(overrun any, write func(string) (int, error)) (int64, error) {
	c.runeWidth = 0
	left := c.Len()
	if left == 0 {
		return 0, nil
	}
	n, err := write(c.Text[c.at:])
	if n > left {
		panic(overrun)
	}
	c.at += int64(n)
	if err == nil && n < left {
		err = io.ErrShortWrite
	}
	return int64(n), err
}
