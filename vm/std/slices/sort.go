package slices

import (
	"cmp"
	"internal/order"
	"unsafe"
)

func Sort[S ~[]E, E cmp.Ordered](x S) {
	if len(x) > 1 {
		var sample E
		order.SortBasic(sample, unsafe.Pointer(&x[0]), len(x))
	}
}

//go:noinline
func SortFunc[S ~[]E, E any](x S, cmp func(a, b E) int) {
	order.Sort(len(x), func(i, j int) bool { return cmp(x[i], x[j]) < 0 }, func(i, j int) { x[i], x[j] = x[j], x[i] })
}

//go:noinline
func SortStableFunc[S ~[]E, E any](x S, cmp func(a, b E) int) {
	order.Stable(len(x), func(i, j int) bool { return cmp(x[i], x[j]) < 0 }, func(i, j int) { x[i], x[j] = x[j], x[i] })
}

func IsSorted[S ~[]E, E cmp.Ordered](x S) bool {
	return order.IsSorted(len(x), func(i, j int) bool { return cmp.Less(x[i], x[j]) })
}

func IsSortedFunc[S ~[]E, E any](x S, cmp func(a, b E) int) bool {
	return order.IsSorted(len(x), func(i, j int) bool { return cmp(x[i], x[j]) < 0 })
}

func BinarySearch[S ~[]E, E cmp.Ordered](x S, target E) (int, bool) {
	if target != target {
		return 0, len(x) > 0 && x[0] != x[0]
	}
	at := order.Search(len(x), func(i int) bool { return x[i] >= target })
	return at, at < len(x) && x[at] == target
}

func BinarySearchFunc[S ~[]E, E, T any](x S, target T, cmp func(E, T) int) (int, bool) {
	at := order.Search(len(x), func(i int) bool { return cmp(x[i], target) >= 0 })
	return at, at < len(x) && cmp(x[at], target) == 0
}

func Min[S ~[]E, E cmp.Ordered](x S) E {
	if len(x) == 0 {
		panic("slices.Min: empty list")
	}
	least := x[0]
	for _, v := range x[1:] {
		least = min(least, v)
	}
	return least
}

func Max[S ~[]E, E cmp.Ordered](x S) E {
	if len(x) == 0 {
		panic("slices.Max: empty list")
	}
	most := x[0]
	for _, v := range x[1:] {
		most = max(most, v)
	}
	return most
}

func MinFunc[S ~[]E, E any](x S, cmp func(a, b E) int) E {
	if len(x) == 0 {
		panic("slices.MinFunc: empty list")
	}
	least := x[0]
	for _, v := range x[1:] {
		if cmp(v, least) < 0 {
			least = v
		}
	}
	return least
}

func MaxFunc[S ~[]E, E any](x S, cmp func(a, b E) int) E {
	if len(x) == 0 {
		panic("slices.MaxFunc: empty list")
	}
	most := x[0]
	for _, v := range x[1:] {
		if cmp(v, most) > 0 {
			most = v
		}
	}
	return most
}
