// The common functions of the text and collection packages allocate as often as Go's do.
package main

import (
	"bufio"
	"bytes"
	"container/list"
	"fmt"
	"io"
	"maps"
	"math/rand"
	"slices"
	"sort"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

var (
	text   = "The quick brown fox, and 世界: jumps over the lazy dog"
	data   = []byte(text)
	words  = strings.Fields(text)
	counts = map[int]int{1: 2, 3: 4}

	keptString  string
	keptBytes   []byte
	keptStrings []string
	keptParts   [][]byte
	keptAny     any
	keptInt     int
)

func count(name string, f func()) { fmt.Println(name, testing.AllocsPerRun(5, f)) }

func main() {
	count("FormatFloat", func() { keptString = strconv.FormatFloat(3.25, 'g', -1, 64) })
	count("AppendFloat", func() { keptInt = len(strconv.AppendFloat(make([]byte, 0, 32), 3.25, 'f', 4, 64)) })
	count("ParseFloat", func() { strconv.ParseFloat("3.25", 64) })
	count("Quote", func() { keptString = strconv.Quote("short") })
	count("Unquote", func() { keptString, _ = strconv.Unquote(`"plain"`) })
	count("AppendRune", func() { keptInt = len(utf8.AppendRune(make([]byte, 0, 8), '世')) })

	count("ToUpper", func() { keptString = strings.ToUpper(text) })
	count("ToLower unchanged", func() { keptString = strings.ToLower(words[1]) })
	count("Map", func() { keptString = strings.Map(unicode.ToUpper, text) })
	count("TrimSpace", func() { keptString = strings.Trim(strings.TrimSpace(text), "Tg") })
	count("Replace", func() { keptString = strings.ReplaceAll(text, "o", "00") })
	count("Replace nothing", func() { keptString = strings.ReplaceAll(text, "?", "00") })
	count("Repeat", func() { keptString = strings.Repeat("ab", 10) })
	count("Repeat padding", func() { keptString = strings.Repeat(" ", 10) })
	count("FieldsFunc", func() { keptStrings = strings.FieldsFunc(text, unicode.IsPunct) })
	count("SplitN", func() { keptStrings = strings.SplitN(text, " ", 3) })
	count("WriteRune", func() {
		var b strings.Builder
		b.Grow(16)
		b.WriteRune('世')
		keptString = b.String()
	})
	count("strings.Reader", func() { keptAny = strings.NewReader(text) })

	count("bytes.Fields", func() { keptParts = bytes.Fields(data) })
	count("bytes.Split", func() { keptParts = bytes.Split(data, data[3:4]) })
	count("bytes.Join", func() { keptBytes = bytes.Join(keptParts, data[:2]) })
	count("bytes.ToUpper", func() { keptBytes = bytes.ToUpper(data) })
	count("bytes.Equal", func() { keptAny = bytes.Equal(data, data[1:]) || bytes.Contains(data, data[4:9]) })
	count("bytes.Buffer", func() {
		var b bytes.Buffer
		for range 20 {
			b.WriteString(text)
			b.WriteRune('é')
		}
	})

	source := strings.NewReader("")
	count("Scanner", func() {
		source.Reset(text)
		s := bufio.NewScanner(source)
		s.Split(bufio.ScanWords)
		for s.Scan() {
			keptString = s.Text()
		}
		keptAny = s
	})
	reader, writer := bufio.NewReader(source), bufio.NewWriterSize(io.Discard, 16)
	count("ReadString", func() {
		source.Reset(text)
		keptString, _ = reader.ReadString('\n')
	})
	count("Writer", func() {
		writer.WriteString(text)
		writer.Write(data)
		writer.WriteRune('é')
	})

	count("Clone", func() { keptStrings = slices.Clone(words) })
	count("Grow", func() { keptStrings = slices.Grow(words, 100) })
	count("Insert", func() { keptStrings = slices.Insert(words, 1, words...) })
	count("Concat", func() { keptStrings = slices.Concat(words, words) })
	count("Strings", func() { sort.Strings(keptStrings) })
	count("SortStableFunc", func() { slices.SortStableFunc(keptStrings, strings.Compare) })
	count("SearchStrings", func() { keptInt = sort.SearchStrings(keptStrings, "fox") })
	count("maps.Clone", func() { keptAny = maps.Clone(counts) })
	queue := list.New()
	count("PushBack", func() { queue.PushBack(nil) })
	rng := rand.New(rand.NewSource(1))
	count("NormFloat64", func() { keptInt = int(rng.NormFloat64()) + rng.Intn(9) })
}
