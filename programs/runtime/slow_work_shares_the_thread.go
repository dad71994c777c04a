// However slow each step of a loop is, another goroutine gets its turn after a few of them.
package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
)

var sink int

func main() {
	text := strings.Repeat("ab ", 1<<18)
	other, data, numbers := strings.Clone(text), []byte(text), make([]int, 1<<16)
	table, array := map[string]int{"": 0}, new([1 << 17]int)
	var large map[int]int
	for _, step := range []struct {
		name string
		work func()
	}{
		{"count", func() { sink += strings.Count(text, "ab") }},
		{"search", func() { sink += bytes.IndexByte(data, 0) }},
		{"equal", func() { _ = text == other && atomic.AddInt32(new(int32), 1) > 0 }},
		{"copy", func() { copy(data, text) }},
		{"clear", func() { clear(numbers) }},
		{"assign", func() { *array = [1 << 17]int{} }},
		{"convert", func() { data = []byte(text) }},
		{"concatenate", func() { other = text[1:] + "x" }},
		{"hash", func() { table[text]++ }},
		{"make", func() { large = make(map[int]int, 1<<15) }},
		{"clone", func() { large = maps.Clone(large) }},
		{"sort", func() { slices.Sort(numbers) }},
		{"format", func() { sink += len(fmt.Sprint(numbers)) }},
		{"stat", func() { os.Stat(".") }},
	} {
		var stop atomic.Bool
		go stop.Store(true)
		steps := 0
		for ; !stop.Load(); steps++ {
			step.work()
		}
		// Go has other threads, and needs time to wake one.
		fmt.Println(step.name, steps < 400 || runtime.NumCPU() > 1)
	}
}
