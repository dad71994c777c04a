package bufio

import (
	"io"
	"unicode/utf8"
)

type Writer struct {
	failure error // Once set, it is the result of every write.
	buf     []byte
	used    int
	sink    io.Writer
}

func NewWriter(w io.Writer) *Writer { return NewWriterSize(w, defaultSize) }

func NewWriterSize(w io.Writer, size int) *Writer {
	if inner, ok := w.(*Writer); ok && size <= len(inner.buf) {
		return inner
	}
	if size < 1 {
		size = defaultSize
	}
	return &Writer{buf: make([]byte, size), sink: w}
}

func (b *Writer) Reset(w io.Writer) {
	if w == io.Writer(b) {
		return
	}
	if b.buf == nil {
		b.buf = make([]byte, defaultSize)
	}
	b.failure, b.used, b.sink = nil, 0, w
}

func (b *Writer) Size() int { return len(b.buf) }

func (b *Writer) Buffered() int { return b.used }

func (b *Writer) Available() int { return len(b.buf) - b.used }

func (b *Writer) AvailableBuffer() []byte { return b.buf[b.used:b.used] }

func (b *Writer) Flush() error {
	if b.failure != nil || b.used == 0 {
		return b.failure
	}
	n, err := b.sink.Write(b.buf[:b.used])
	if err == nil && n < b.used {
		err = io.ErrShortWrite
	}
	if err == nil {
		b.used = 0
	} else if n > 0 {
		b.used = copy(b.buf, b.buf[min(n, b.used):b.used])
	}
	b.failure = err
	return err
}

// spill writes data that may not fit. While the buffer is empty it is passed by, if there is a direct way to write.
func spill[T string | []byte](b *Writer, data T, direct func(T) (int, error)) (written int, err error) {
	for b.failure == nil && written < len(data) {
		rest, n := data[written:], 0
		overflows := len(rest) > len(b.buf)-b.used
		if overflows && b.used == 0 && direct != nil {
			n, b.failure = direct(rest)
		} else {
			n = copy(b.buf[b.used:], rest)
			if b.used += n; overflows {
				b.Flush()
			}
		}
		written += n
	}
	return written, b.failure
}

func (b *Writer) Write(p []byte) (nn int, err error) {
	if b.failure != nil || len(p) > len(b.buf)-b.used {
		return spill(b, p, b.sink.Write)
	}
	b.used += copy(b.buf[b.used:], p)
	return len(p), nil
}

func (b *Writer) WriteString(s string) (int, error) {
	if b.failure == nil && len(s) <= len(b.buf)-b.used {
		b.used += copy(b.buf[b.used:], s)
		return len(s), nil
	}
	if sink, ok := b.sink.(io.StringWriter); ok {
		return spill(b, s, sink.WriteString)
	}
	return spill(b, s, nil)
}

func (b *Writer) WriteByte(c byte) error {
	if b.used == len(b.buf) {
		b.Flush()
	}
	if b.failure == nil {
		b.buf[b.used] = c
		b.used++
	}
	return b.failure
}

func (b *Writer) WriteRune(r rune) (size int, err error) {
	if uint32(r) < utf8.RuneSelf {
		if err = b.WriteByte(byte(r)); err == nil {
			size = 1
		}
		return size, err
	}
	if b.Available() < utf8.UTFMax {
		b.Flush()
	}
	switch {
	case b.failure != nil:
		return 0, b.failure
	case len(b.buf) < utf8.UTFMax:
		return b.WriteString(string(r))
	}
	size = utf8.EncodeRune(b.buf[b.used:], r)
	b.used += size
	return size, nil
}

func (b *Writer) ReadFrom(r io.Reader) (n int64, err error) {
	direct, _ := b.sink.(io.ReaderFrom)
	for idle := 0; ; {
		if b.used == len(b.buf) && (err == nil || err == io.EOF) {
			b.Flush()
		}
		switch {
		case b.failure != nil || err == io.EOF:
			return n, b.failure
		case err != nil:
			return n, err
		case idle == patience:
			return n, io.ErrNoProgress
		case direct != nil && b.used == 0:
			var more int64
			more, b.failure = direct.ReadFrom(r)
			return n + more, b.failure
		}
		var got int
		got, err = r.Read(b.buf[b.used:])
		b.used += got
		n += int64(got)
		if idle++; got > 0 {
			idle = 0
		}
	}
}

type ReadWriter struct {
	*Reader
	*Writer
}

func NewReadWriter(r *Reader, w *Writer) *ReadWriter { return &ReadWriter{r, w} }
