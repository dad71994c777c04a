// Package sort sorts and searches slices and other collections.
package sort

import (
	"cmp"
	"internal/order"
	"reflect"
	"slices"
)

type Interface interface {
	Len() int
	Less(i, j int) bool
	Swap(i, j int)
}

func Sort(data Interface) { order.Sort(data.Len(), data.Less, data.Swap) }

func Stable(data Interface) { order.Stable(data.Len(), data.Less, data.Swap) }

func IsSorted(data Interface) bool { return order.IsSorted(data.Len(), data.Less) }

type reverse struct{ Interface }

func (r reverse) Less(i, j int) bool { return r.Interface.Less(j, i) }

func Reverse(data Interface) Interface { return &reverse{data} }

func Slice(x any, less func(i, j int) bool) {
	swap := reflect.Swapper(x)
	order.Sort(reflect.ValueOf(x).Len(), less, swap)
}

func SliceStable(x any, less func(i, j int) bool) {
	swap := reflect.Swapper(x)
	order.Stable(reflect.ValueOf(x).Len(), less, swap)
}

func SliceIsSorted(x any, less func(i, j int) bool) bool {
	return order.IsSorted(reflect.ValueOf(x).Len(), less)
}

func Search(n int, f func(int) bool) int { return order.Search(n, f) }

func Find(n int, cmp func(int) int) (i int, found bool) {
	i = order.Search(n, func(i int) bool { return cmp(i) <= 0 })
	return i, i < n && cmp(i) == 0
}

func Ints(x []int) { slices.Sort(x) }

func IntsAreSorted(x []int) bool { return slices.IsSorted(x) }

func SearchInts(a []int, x int) int {
	return order.Search(len(a), func(i int) bool { return a[i] >= x })
}

type IntSlice []int

func (x IntSlice) Len() int           { return len(x) }
func (x IntSlice) Less(i, j int) bool { return x[i] < x[j] }
func (x IntSlice) Swap(i, j int)      { x[i], x[j] = x[j], x[i] }
func (x IntSlice) Sort()              { Ints(x) }
func (p IntSlice) Search(x int) int   { return SearchInts(p, x) }

func Float64s(x []float64) { slices.Sort(x) }

func Float64sAreSorted(x []float64) bool { return slices.IsSorted(x) }

func SearchFloat64s(a []float64, x float64) int {
	return order.Search(len(a), func(i int) bool { return a[i] >= x })
}

type Float64Slice []float64

func (x Float64Slice) Len() int             { return len(x) }
func (x Float64Slice) Less(i, j int) bool   { return cmp.Less(x[i], x[j]) }
func (x Float64Slice) Swap(i, j int)        { x[i], x[j] = x[j], x[i] }
func (x Float64Slice) Sort()                { Float64s(x) }
func (p Float64Slice) Search(x float64) int { return SearchFloat64s(p, x) }

func Strings(x []string) { slices.Sort(x) }

func StringsAreSorted(x []string) bool { return slices.IsSorted(x) }

func SearchStrings(a []string, x string) int {
	return order.Search(len(a), func(i int) bool { return a[i] >= x })
}

type StringSlice []string

func (x StringSlice) Len() int            { return len(x) }
func (x StringSlice) Less(i, j int) bool  { return x[i] < x[j] }
func (x StringSlice) Swap(i, j int)       { x[i], x[j] = x[j], x[i] }
func (x StringSlice) Sort()               { Strings(x) }
func (p StringSlice) Search(x string) int { return SearchStrings(p, x) }
