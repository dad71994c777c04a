// Random operations on the buffers and readers of bufio, bytes and strings, over unreliable sources and sinks.
// It prints a digest per function. Given a number of rounds, it prints every result instead.
package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
)

var errFlaky = errors.New("flaky")

func made(most int) (s string) {
	pieces := []string{"a", "word", " ", "\n", "\r\n", "\r", "世", "\u2003", "\xff", "0123456789abcdef"}
	for range rng.IntN(most + 1) {
		s += pieces[rng.IntN(len(pieces))]
	}
	return s
}

// A flaky reads and writes in odd amounts, fails now and then, and records each call.
type flaky struct{ rest string }

func (f *flaky) Read(p []byte) (int, error) {
	n := copy(p[:min(len(p), rng.IntN(24))], f.rest)
	f.rest = f.rest[n:]
	note("source", "%d", len(p))
	if f.rest == "" && (n == 0 || rng.IntN(2) == 0) {
		return n, io.EOF
	}
	if rng.IntN(20) == 0 {
		return n, errFlaky
	}
	return n, nil
}

func (f *flaky) Write(p []byte) (int, error) {
	note("sink", "%q", p)
	if fate := rng.IntN(30); fate < 2 {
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
	switch p := make([]byte, rng.IntN(20)); rng.IntN(11) {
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
	switch rng.IntN(9) {
	case 0, 1:
		return list("Write", list(w.Write([]byte(made(9)))))
	case 2, 3:
		return list("WriteString", list(w.WriteString(made(9))))
	case 4, 5:
		return list("WriteByte", w.WriteByte('x'))
	case 6, 7:
		return list("WriteRune", list(w.WriteRune([]rune{'a', 'é', '世', -1}[rng.IntN(4)])))
	}
	return list("ReadFrom", list(w.ReadFrom(&flaky{made(6)})))
}

func bufferedReader() {
	r := bufio.NewReaderSize(&flaky{made(40)}, 16)
	for range 12 {
		result := []func() any{
			func() any { return list("Peek", list(r.Peek(rng.IntN(20)-1))) },
			func() any { return list("Discard", list(r.Discard(rng.IntN(20)-1))) },
			func() any { return list("ReadSlice", list(r.ReadSlice('\n'))) },
			func() any { return list("ReadLine", list(r.ReadLine())) },
			func() any { return list("ReadBytes", list(r.ReadBytes('\n'))) },
			func() any { return readOnce(r) },
		}[min(rng.IntN(10), 5)]()
		note("bufio.Reader", "%v %d", result, r.Buffered())
	}
}

func bufferedWriter() {
	var b bytes.Buffer
	w := bufio.NewWriterSize([]io.Writer{&flaky{}, &b}[rng.IntN(2)], 1+rng.IntN(20))
	for range 8 {
		result := writeOnce(w)
		note("bufio.Writer", "%v %d %d", result, w.Buffered(), b.Len())
	}
	err := w.Flush()
	note("bufio.Writer", "%v %q", err, b.String())
}

func tokens() {
	s := bufio.NewScanner(&flaky{made(12)})
	s.Buffer(make([]byte, rng.IntN(8)), 8+rng.IntN(40))
	s.Split([]bufio.SplitFunc{bufio.ScanLines, bufio.ScanWords, bufio.ScanRunes, bufio.ScanBytes}[rng.IntN(4)])
	for s.Scan() {
		note("Scanner", "%q", s.Text())
	}
	note("Scanner", "%v %q", s.Err(), s.Bytes())
}

func buffer() {
	var b bytes.Buffer
	for range 16 {
		result := []func() any{
			func() any { return list("Next", b.Next(rng.IntN(40))) },
			func() any { return list("ReadString", list(b.ReadString('\n'))) },
			func() any { b.Grow(rng.IntN(100)); return "Grow" },
			func() any { b.Truncate(rng.IntN(b.Len() + 1)); return "Truncate" },
			func() any { return readOnce(&b) },
			func() any { return readOnce(&b) },
			func() any { return writeOnce(&b) },
		}[min(rng.IntN(9), 6)]()
		note("bytes.Buffer", "%v %q %d %d", result, b.String(), b.Cap(), b.Available())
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
		if p := make([]byte, 3); rng.IntN(4) == 0 {
			result = list(result, list(r.Seek(rng.Int64N(12)-4, rng.IntN(4))), list(r.ReadAt(p, rng.Int64N(12)-1)), p)
		}
		note("Reader", "%v %d", result, r.Len())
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

var (
	rng     = rand.New(rand.NewPCG(1, 2))
	names   []string
	digests = map[string]uint32{}
)

func note(name, format string, values ...any) {
	line := fmt.Sprintf(format, values...)
	if len(os.Args) > 1 {
		fmt.Println(name, line)
		return
	}
	digest, seen := digests[name]
	if !seen {
		names = append(names, name)
	}
	for i := range len(line) {
		digest = (digest ^ uint32(line[i])) * 16777619
	}
	digests[name] = digest
}

func main() {
	rounds := 60
	if len(os.Args) > 1 {
		rounds, _ = strconv.Atoi(os.Args[1])
	}
	for range rounds {
		round()
	}
	for _, name := range names {
		fmt.Printf("%s %08x\n", name, digests[name])
	}
}
