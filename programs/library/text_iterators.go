// Ranging over the iterators of the text and collection packages allocates as little as in Go.
package main

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode"
)

var (
	text   = "one two,three\nfour, five\n"
	data   = []byte(text)
	comma  = []byte(",")
	words  = strings.Fields(text)
	counts = map[int]int{1: 2, 3: 4}
	total  int
)

func count(name string, f func()) {
	total = 0
	allocations := testing.AllocsPerRun(1, f)
	fmt.Println(name, total, allocations)
}

func main() {
	count("strings.SplitSeq", func() {
		sum := 0
		for part := range strings.SplitSeq(text, ",") {
			sum += len(part)
		}
		total += sum
	})
	count("strings.SplitAfterSeq", func() {
		sum := 0
		for part := range strings.SplitAfterSeq(text, ",") {
			sum += len(part)
		}
		total += sum
	})
	count("strings.Lines", func() {
		sum := 0
		for part := range strings.Lines(text) {
			sum += len(part)
		}
		total += sum
	})
	count("strings.FieldsSeq", func() {
		sum := 0
		for part := range strings.FieldsSeq(text) {
			sum += len(part)
		}
		total += sum
	})
	count("strings.FieldsFuncSeq", func() {
		sum := 0
		for part := range strings.FieldsFuncSeq(text, unicode.IsPunct) {
			sum += len(part)
		}
		total += sum
	})
	count("bytes.SplitSeq", func() {
		sum := 0
		for part := range bytes.SplitSeq(data, comma) {
			sum += len(part)
		}
		total += sum
	})
	count("bytes.SplitAfterSeq", func() {
		sum := 0
		for part := range bytes.SplitAfterSeq(data, comma) {
			sum += len(part)
		}
		total += sum
	})
	count("bytes.Lines", func() {
		sum := 0
		for part := range bytes.Lines(data) {
			sum += len(part)
		}
		total += sum
	})
	count("bytes.FieldsSeq", func() {
		sum := 0
		for part := range bytes.FieldsSeq(data) {
			sum += len(part)
		}
		total += sum
	})
	count("bytes.FieldsFuncSeq", func() {
		sum := 0
		for part := range bytes.FieldsFuncSeq(data, unicode.IsPunct) {
			sum += len(part)
		}
		total += sum
	})
	count("slices.Values", func() {
		sum := 0
		for part := range slices.Values(words) {
			sum += len(part)
		}
		total += sum
	})
	count("slices.Chunk", func() {
		sum := 0
		for part := range slices.Chunk(words, 3) {
			sum += len(part)
		}
		total += sum
	})
	count("slices.Collect", func() { total += len(slices.Collect(strings.SplitSeq(text, ","))) })
	count("slices.Sorted", func() { total += slices.Sorted(maps.Keys(counts))[1] })
}
