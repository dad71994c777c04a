// Runs values through chains of iterators, pushed and pulled.
package main

import (
	"fmt"
	"iter"
	"maps"
	"slices"
)

func count(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

func filter[T any](items iter.Seq[T], keep func(T) bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		for item := range items {
			if keep(item) && !yield(item) {
				return
			}
		}
	}
}

func convert[T, U any](items iter.Seq[T], change func(T) U) iter.Seq[U] {
	return func(yield func(U) bool) {
		for item := range items {
			if !yield(change(item)) {
				return
			}
		}
	}
}

type tree struct {
	left, right *tree
	value       int
}

func grow(low, high int) *tree {
	if low >= high {
		return nil
	}
	middle := (low + high) / 2
	return &tree{grow(low, middle), grow(middle+1, high), middle}
}

func (t *tree) walk(yield func(int) bool) bool {
	return t == nil || t.left.walk(yield) && yield(t.value) && t.right.walk(yield)
}

func (t *tree) all() iter.Seq[int] {
	return func(yield func(int) bool) { t.walk(yield) }
}

func main() {
	total, root := 0, grow(0, 20000)
	for round := range 30 {
		stages := count(50000)
		for step := 2; step < 5; step++ {
			stages = convert(filter(stages, func(v int) bool { return v%(step+5) != 0 }), func(v int) int { return v*step + round })
		}
		buckets := map[int]int{}
		for v := range stages {
			buckets[v%512] += v
		}
		for i, key := range slices.Sorted(maps.Keys(buckets)) {
			total += i * buckets[key] % 1000
		}
		next, stop := iter.Pull(count(10000))
		for v := range root.all() {
			other, _ := next()
			total += v ^ other
		}
		stop()
	}
	fmt.Println(total)
}
