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
	text   = "one two,three\nfour,"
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
		var sizes []int
		for part := range strings.SplitSeq(text, ",") {
			sizes = append(sizes, len(part))
		}
		total += 100*len(sizes) + sizes[1]
	})
	count("strings.SplitAfterSeq", func() {
		var sizes []int
		for part := range strings.SplitAfterSeq(text, ",") {
			sizes = append(sizes, len(part))
		}
		total += 100*len(sizes) + sizes[1]
	})
	count("strings.Lines", func() {
		var sizes []int
		for part := range strings.Lines(text) {
			sizes = append(sizes, len(part))
		}
		total += 100*len(sizes) + sizes[1]
	})
	count("strings.FieldsSeq", func() {
		var sizes []int
		for part := range strings.FieldsSeq(text) {
			sizes = append(sizes, len(part))
		}
		total += 100*len(sizes) + sizes[1]
	})
	count("strings.FieldsFuncSeq", func() {
		var sizes []int
		for part := range strings.FieldsFuncSeq(text, unicode.IsPunct) {
			sizes = append(sizes, len(part))
		}
		total += 100*len(sizes) + sizes[1]
	})
	count("bytes.SplitSeq", func() {
		var sizes []int
		for part := range bytes.SplitSeq(data, comma) {
			sizes = append(sizes, len(part))
		}
		total += 100*len(sizes) + sizes[1]
	})
	count("bytes.SplitAfterSeq", func() {
		var sizes []int
		for part := range bytes.SplitAfterSeq(data, comma) {
			sizes = append(sizes, len(part))
		}
		total += 100*len(sizes) + sizes[1]
	})
	count("bytes.Lines", func() {
		var sizes []int
		for part := range bytes.Lines(data) {
			sizes = append(sizes, len(part))
		}
		total += 100*len(sizes) + sizes[1]
	})
	count("bytes.FieldsSeq", func() {
		var sizes []int
		for part := range bytes.FieldsSeq(data) {
			sizes = append(sizes, len(part))
		}
		total += 100*len(sizes) + sizes[1]
	})
	count("bytes.FieldsFuncSeq", func() {
		var sizes []int
		for part := range bytes.FieldsFuncSeq(data, unicode.IsPunct) {
			sizes = append(sizes, len(part))
		}
		total += 100*len(sizes) + sizes[1]
	})
	count("slices.Values", func() {
		var sizes []int
		for part := range slices.Values(words) {
			sizes = append(sizes, len(part))
		}
		total += 100*len(sizes) + sizes[1]
	})
	count("slices.Chunk", func() {
		var sizes []int
		for part := range slices.Chunk(words, 2) {
			sizes = append(sizes, len(part))
		}
		total += 100*len(sizes) + sizes[1]
	})
	count("slices.Collect", func() { total += len(slices.Collect(strings.SplitSeq(text, ","))) })
	count("slices.Sorted", func() { total += slices.Sorted(maps.Keys(counts))[1] })
}
