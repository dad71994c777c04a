// Random operations on the buffers and readers of bufio, bytes and strings, over unreliable sources and sinks.
package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"sweeps/sweep"
)

var errFlaky = errors.New("flaky")

func made(most int) (s string) {
	pieces := []string{"a", "word", " ", "\n", "\r\n", "\r", "世", "\u2003", "\xff", "0123456789abcdef"}
	for range sweep.Rand.IntN(most + 1) {
		s += pieces[sweep.Rand.IntN(len(pieces))]
	}
	return s
}

// A flaky reads and writes in odd amounts, fails now and then, and records each call.
type flaky struct{ rest string }

func (f *flaky) Read(p []byte) (int, error) {
	n := copy(p[:min(len(p), sweep.Rand.IntN(24))], f.rest)
	f.rest = f.rest[n:]
	sweep.Note("source", "%d", len(p))
	if f.rest == "" && (n == 0 || sweep.Rand.IntN(2) == 0) {
		return n, io.EOF
	}
	if sweep.Rand.IntN(20) == 0 {
		return n, errFlaky
	}
	return n, nil
}

func (f *flaky) Write(p []byte) (int, error) {
	sweep.Note("sink", "%q", p)
	if fate := sweep.Rand.IntN(30); fate < 2 {
		return len(p) / 2, []error{nil, errFlaky}[fate]
	}
	return len(p), nil
}

func list(values ...any) []any { return values }

type scanner interface {
	io.Reader
	io.ByteScanner
	io.RuneScanner
	io.WriterTo
}

func readOnce(r scanner) any {
	switch p := make([]byte, sweep.Rand.IntN(20)); sweep.Rand.IntN(11) {
	case 0, 1:
		return list("Read", list(r.Read(p)), p)
	case 2, 3:
		return list("ReadByte", list(r.ReadByte()))
	case 4, 5:
		return list("ReadRune", list(r.ReadRune()))
	case 6, 7:
		return list("UnreadByte", r.UnreadByte())
	case 8, 9:
		return list("UnreadRune", r.UnreadRune())
	}
	return list("WriteTo", list(r.WriteTo(&flaky{})))
}

type writer interface {
	io.Writer
	io.StringWriter
	io.ByteWriter
	io.ReaderFrom
	WriteRune(rune) (int, error)
}

func writeOnce(w writer) any {
	switch sweep.Rand.IntN(9) {
	case 0, 1:
		return list("Write", list(w.Write([]byte(made(9)))))
	case 2, 3:
		return list("WriteString", list(w.WriteString(made(9))))
	case 4, 5:
		return list("WriteByte", w.WriteByte('x'))
	case 6, 7:
		return list("WriteRune", list(w.WriteRune([]rune{'a', 'é', '世', -1}[sweep.Rand.IntN(4)])))
	}
	return list("ReadFrom", list(w.ReadFrom(&flaky{made(6)})))
}

func bufferedReader() {
	r := bufio.NewReaderSize(&flaky{made(40)}, 16)
	for range 12 {
		result := []func() any{
			func() any { return list("Peek", list(r.Peek(sweep.Rand.IntN(20)-1))) },
			func() any { return list("Discard", list(r.Discard(sweep.Rand.IntN(20)-1))) },
			func() any { return list("ReadSlice", list(r.ReadSlice('\n'))) },
			func() any { return list("ReadLine", list(r.ReadLine())) },
			func() any { return list("ReadBytes", list(r.ReadBytes('\n'))) },
			func() any { return readOnce(r) },
		}[min(sweep.Rand.IntN(10), 5)]()
		sweep.Note("bufio.Reader", "%v %d", result, r.Buffered())
	}
}

func bufferedWriter() {
	var b bytes.Buffer
	w := bufio.NewWriterSize([]io.Writer{&flaky{}, &b}[sweep.Rand.IntN(2)], 1+sweep.Rand.IntN(20))
	for range 8 {
		result := writeOnce(w)
		sweep.Note("bufio.Writer", "%v %d %d", result, w.Buffered(), b.Len())
	}
	err := w.Flush()
	sweep.Note("bufio.Writer", "%v %q", err, b.String())
}

func tokens() {
	s := bufio.NewScanner(&flaky{made(12)})
	s.Buffer(make([]byte, sweep.Rand.IntN(8)), 8+sweep.Rand.IntN(40))
	s.Split([]bufio.SplitFunc{bufio.ScanLines, bufio.ScanWords, bufio.ScanRunes, bufio.ScanBytes}[sweep.Rand.IntN(4)])
	for s.Scan() {
		sweep.Note("Scanner", "%q", s.Text())
	}
	sweep.Note("Scanner", "%v %q", s.Err(), s.Bytes())
}

func buffer() {
	var b bytes.Buffer
	for range 16 {
		result := []func() any{
			func() any { return list("Next", b.Next(sweep.Rand.IntN(40))) },
			func() any { return list("ReadString", list(b.ReadString('\n'))) },
			func() any { b.Grow(sweep.Rand.IntN(100)); return "Grow" },
			func() any { b.Truncate(sweep.Rand.IntN(b.Len() + 1)); return "Truncate" },
			func() any { return readOnce(&b) },
			func() any { return readOnce(&b) },
			func() any { return writeOnce(&b) },
		}[min(sweep.Rand.IntN(9), 6)]()
		sweep.Note("bytes.Buffer", "%v %q %d %d", result, b.String(), b.Cap(), b.Available())
	}
}

func reader(r interface {
	scanner
	io.Seeker
	io.ReaderAt
	Len() int
}) {
	for range 6 {
		result := readOnce(r)
		if p := make([]byte, 3); sweep.Rand.IntN(4) == 0 {
			result = list(result, list(r.Seek(sweep.Rand.Int64N(12)-4, sweep.Rand.IntN(4))), list(r.ReadAt(p, sweep.Rand.Int64N(12)-1)), p)
		}
		sweep.Note("Reader", "%v %d", result, r.Len())
	}
}

func round() {
	bufferedReader()
	bufferedWriter()
	tokens()
	buffer()
	reader(strings.NewReader(made(5)))
	reader(bytes.NewReader([]byte(made(5))))
}

func main() { sweep.Run(60, round) }
