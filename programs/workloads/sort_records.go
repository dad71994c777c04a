// Sorts records in each of the library's ways, and with a merge sort of its own.
package main

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strconv"
)

type record struct {
	name  string
	age   int
	score float64
}

type byScore []record

func (r byScore) Len() int           { return len(r) }
func (r byScore) Less(i, j int) bool { return r[i].score < r[j].score }
func (r byScore) Swap(i, j int)      { r[i], r[j] = r[j], r[i] }

func mergeSort(items []int) []int {
	if len(items) < 2 {
		return items
	}
	left, right := mergeSort(items[:len(items)/2]), mergeSort(items[len(items)/2:])
	merged := make([]int, 0, len(items))
	for len(left) > 0 && len(right) > 0 {
		if left[0] <= right[0] {
			merged, left = append(merged, left[0]), left[1:]
		} else {
			merged, right = append(merged, right[0]), right[1:]
		}
	}
	return append(append(merged, left...), right...)
}

func main() {
	seed := 11
	records := make([]record, 60000)
	ages := make([]int, len(records))
	for i := range records {
		seed = seed * 48271 % 2147483647
		records[i] = record{"name" + strconv.Itoa(seed), seed % 90, float64(seed) / 7}
		ages[i] = seed
	}
	a, b, c := slices.Clone(records), slices.Clone(records), slices.Clone(records)
	sort.Slice(a, func(i, j int) bool { return a[i].name < a[j].name })
	sort.Sort(byScore(b))
	slices.SortFunc(c, func(x, y record) int {
		return cmp.Or(cmp.Compare(x.age, y.age), cmp.Compare(x.score, y.score))
	})
	slices.SortStableFunc(records, func(x, y record) int { return x.age - y.age })
	merged := mergeSort(ages)
	sort.Ints(ages)
	fmt.Println(a[1000].name, b[1000].name, c[1000].name, records[1000].name, slices.Equal(merged, ages))
}
