package io

import "sync"

var Discard Writer = discard{}

type discard struct{}

var drainBuffers = sync.Pool{New: func() any { return new([8 << 10]byte) }}

func (discard) Write(p []byte) (int, error)       { return len(p), nil }
func (discard) WriteString(s string) (int, error) { return len(s), nil }

func (d discard) ReadFrom(r Reader) (int64, error) {
	buf := drainBuffers.Get().(*[8 << 10]byte)
	n, err := pump(d, r, buf[:])
	drainBuffers.Put(buf)
	return n, err
}

func NopCloser(r Reader) ReadCloser {
	if _, ok := r.(WriterTo); ok {
		return nopCloserWriterTo{r}
	}
	return nopCloser{r}
}

// Packages of the Go distribution recognise these two by their embedded Reader.
type nopCloser struct{ Reader }
type nopCloserWriterTo struct{ Reader }

func (nopCloser) Close() error         { return nil }
func (nopCloserWriterTo) Close() error { return nil }

func (c nopCloserWriterTo) WriteTo(w Writer) (int64, error) { return c.Reader.(WriterTo).WriteTo(w) }

type LimitedReader struct {
	R Reader
	N int64
}

func LimitReader(r Reader, n int64) Reader { return &LimitedReader{r, n} }

func (l *LimitedReader) Read(p []byte) (n int, err error) {
	if l.N <= 0 {
		return 0, EOF
	}
	n, err = l.R.Read(clip(p, l.N))
	l.N -= int64(n)
	return n, err
}

func clip(p []byte, most int64) []byte { return p[:min(int64(len(p)), most)] }

type teeReader struct {
	source Reader
	tap    Writer
}

func TeeReader(r Reader, w Writer) Reader { return &teeReader{r, w} }

func (t *teeReader) Read(p []byte) (int, error) {
	got, readErr := t.source.Read(p)
	if got > 0 {
		if put, err := t.tap.Write(p[:got]); err != nil {
			return put, err
		}
	}
	return got, readErr
}

type multiReader struct{ rest []Reader }

func MultiReader(readers ...Reader) Reader {
	rest := make([]Reader, len(readers))
	copy(rest, readers)
	return &multiReader{rest}
}

// exhausted stands in for a finished reader, so that the collector can take it.
type exhausted struct{}

func (exhausted) Read([]byte) (int, error) { return 0, EOF }

func (m *multiReader) advance() {
	m.rest[0] = exhausted{}
	m.rest = m.rest[1:]
}

func (m *multiReader) Read(p []byte) (int, error) {
	for len(m.rest) != 0 {
		// Chains built one link at a time must not cost a call per link.
		if inner, ok := m.rest[0].(*multiReader); ok && len(m.rest) == 1 {
			m.rest = inner.rest
			continue
		}
		n, err := m.rest[0].Read(p)
		if err != EOF {
			return n, err
		}
		m.advance()
		if n > 0 && len(m.rest) != 0 {
			return n, nil
		} else if n > 0 {
			return n, EOF
		}
	}
	return 0, EOF
}

func (m *multiReader) WriteTo(w Writer) (total int64, err error) {
	buf := make([]byte, 32<<10)
	for ; len(m.rest) != 0; m.advance() {
		n, err := CopyBuffer(w, m.rest[0], buf)
		total += n
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

type multiWriter struct{ each []Writer }

func MultiWriter(writers ...Writer) Writer {
	each := make([]Writer, 0, len(writers))
	for _, w := range writers {
		if inner, ok := w.(*multiWriter); ok {
			each = append(each, inner.each...)
		} else {
			each = append(each, w)
		}
	}
	return &multiWriter{each}
}

func (m *multiWriter) Write(p []byte) (int, error) {
	for _, w := range m.each {
		n, err := w.Write(p)
		if err = checkWrite(n, len(p), err); err != nil {
			return n, err
		}
	}
	return len(p), nil
}

func (m *multiWriter) WriteString(s string) (n int, err error) {
	var copied []byte
	for _, w := range m.each {
		if direct, ok := w.(StringWriter); ok {
			n, err = direct.WriteString(s)
		} else {
			if copied == nil {
				copied = []byte(s)
			}
			n, err = w.Write(copied)
		}
		if err = checkWrite(n, len(s), err); err != nil {
			return n, err
		}
	}
	return len(s), nil
}
