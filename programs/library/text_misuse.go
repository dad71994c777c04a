// The panics and errors with which the text, number and collection packages answer misuse.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A liar claims that count for every read and write.
type liar int

func (n liar) Read([]byte) (int, error)  { return int(n), nil }
func (n liar) Write([]byte) (int, error) { return int(n), nil }

func try(f func()) {
	defer func() {
		if value := recover(); value != nil {
			_, isRuntime := value.(runtime.Error)
			fmt.Println("panic:", value, isRuntime)
		}
	}()
	f()
}

func scanAll(s *bufio.Scanner) {
	for s.Scan() {
	}
	fmt.Println(s.Err())
}

func main() {
	try(func() { strconv.FormatInt(1, 37) })
	try(func() { strconv.FormatFloat(1, 'f', 1, 16) })
	try(func() { strings.Repeat(" ", -1) })
	try(func() { strings.Repeat("abc", math.MaxInt/2) })
	try(func() { bytes.Repeat(nil, -1) })
	try(func() { strings.NewReplacer("a") })
	try(func() { new(strings.Builder).Grow(-1) })
	try(func() {
		var b strings.Builder
		b.WriteByte('a')
		copied := b
		copied.WriteRune('世')
	})
	try(func() { new(bytes.Buffer).Grow(1 << 60) })
	try(func() { bytes.NewBufferString("a").Grow(1 << 48) })
	try(func() { new(bytes.Buffer).Truncate(1) })
	try(func() { new(bytes.Buffer).ReadFrom(liar(-1)) })
	try(func() { bytes.NewBufferString("a").WriteTo(liar(2)) })
	try(func() { strings.NewReader("a").WriteTo(liar(2)) })
	try(func() { utf8.EncodeRune(make([]byte, 1), '世') })

	try(func() { bufio.NewReader(liar(-1)).ReadByte() })
	try(func() { fmt.Println(bufio.NewReader(liar(0)).ReadByte()) })
	try(func() { fmt.Println(bufio.NewWriter(liar(0)).ReadFrom(liar(0))) })
	scanAll(bufio.NewScanner(liar(0)))
	scanAll(bufio.NewScanner(liar(-1)))
	scanAll(bufio.NewScanner(strings.NewReader(strings.Repeat("x", bufio.MaxScanTokenSize))))
	for _, advance := range []int{-1, 0, 2} {
		s := bufio.NewScanner(strings.NewReader("a"))
		s.Split(func(data []byte, atEOF bool) (int, []byte, error) {
			if !atEOF {
				return 0, nil, nil
			}
			return advance, data, nil
		})
		try(func() { scanAll(s) })
		try(func() { s.Split(bufio.ScanWords) })
	}

	s := make([]int, 2, 4)
	try(func() { slices.Min(s[:0]) })
	try(func() { slices.Grow(s, -1) })
	try(func() { slices.Chunk(s, 0) })
	try(func() { _ = slices.Insert(s, 3, 1) })
	try(func() { _ = slices.Delete(s, 1, 3) })
	try(func() { _ = slices.Replace(s, 2, 1, 1) })
	try(func() { sort.Slice(any(1), nil) })

	// An order that contradicts itself loses no element.
	rng := rand.New(rand.NewPCG(1, 2))
	shuffled := rng.Perm(500)
	slices.SortFunc(shuffled, func(a, b int) int { return rng.IntN(3) - 1 })
	slices.SortFunc(shuffled, func(a, b int) int { return -1 })
	slices.SortStableFunc(shuffled, func(a, b int) int { return rng.IntN(3) - 1 })
	slices.Sort(shuffled)
	fmt.Println(len(slices.Compact(shuffled)))

	try(func() { bits.Div64(1, 1, 0) })
	try(func() { bits.Div32(1, 1, 1) })
	try(func() { rand.IntN(0) })
	try(func() { rand.N(int8(-1)) })
}
