package main

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
)

func try(f func()) {
	defer func() { fmt.Println(recover()) }()
	f()
}

func main() {
	for _, n := range []int{-1, 1 << 60, math.MaxInt} {
		try(func() { _ = slices.Grow([]int{1}, n) })
		try(func() { _ = append([]int{1}, make([]int, n)...) })
	}
	for _, depth := range []int{10000, 10001} {
		fmt.Println(fs.Glob(os.DirFS("."), "none*"+strings.Repeat("/a", depth)))
	}
}
