// Package order holds the algorithms of packages sort and slices. They know elements only by position, allocate
// nothing, and end within their bounds even if less is no order at all.
package order

import (
	"math/bits"
	"unsafe"
)

// SortBasic sorts the n elements at data. They have the type of sample, which is one of cmp.Ordered.
//
//go:noescape
func SortBasic(sample any, data unsafe.Pointer, n int)

type (
	lessFunc = func(i, j int) bool
	swapFunc = func(i, j int)
)

// Up to this length insertion is quickest. It also keeps ties in order, as Go does at these lengths.
const short = 12

func IsSorted(n int, less lessFunc) bool {
	for i := n - 1; i > 0; i-- {
		if less(i, i-1) {
			return false
		}
	}
	return true
}

// Sort is quicksort. It leaves sorted data as it is, ties included.
func Sort(n int, less lessFunc, swap swapFunc) {
	if n <= short || !IsSorted(n, less) {
		quicksort(0, n, 2*bits.Len(uint(n)), less, swap)
	}
}

// quicksort loses patience at each level, and turns to merging when bad pivots have used it up.
func quicksort(start, end, patience int, less lessFunc, swap swapFunc) {
	for end-start > short {
		if patience--; patience < 0 {
			mergeSort(start, end, less, swap)
			return
		}
		swap(start, choosePivot(start, end, less))
		pivot := partition(start, end, less, swap)
		quicksort(start, pivot, patience, less, swap)
		start = pivot + 1
	}
	insertionSort(start, end, less, swap)
}

func choosePivot(start, end int, less lessFunc) int {
	middle := start + (end-start)/2
	if end-start < 64 {
		return median(start+1, middle, end-1, less)
	}
	step := (end - start) / 9
	return median(
		median(middle-4*step, middle-3*step, middle-2*step, less),
		median(middle-step, middle, middle+step, less),
		median(middle+2*step, middle+3*step, middle+4*step, less), less)
}

func median(a, b, c int, less lessFunc) int {
	rising := less(a, b)
	switch {
	case rising == less(b, c):
		return b
	case rising == less(a, c):
		return c
	}
	return a
}

// partition moves the first element to its final place, and returns that. Both scans stop at its equals, which so
// split evenly.
func partition(start, end int, less lessFunc, swap swapFunc) int {
	for low, high := start+1, end-1; ; low, high = low+1, high-1 {
		for low <= high && less(low, start) {
			low++
		}
		for low <= high && less(start, high) {
			high--
		}
		if low >= high {
			swap(start, high)
			return high
		}
		swap(low, high)
	}
}

func insertionSort(start, end int, less lessFunc, swap swapFunc) {
	for next := start + 1; next < end; next++ {
		for at := next; at != start && less(at, at-1); at-- {
			swap(at, at-1)
		}
	}
}

// Stable is a merge sort in place: O(n log n) comparisons and O(n log² n) swaps.
func Stable(n int, less lessFunc, swap swapFunc) { mergeSort(0, n, less, swap) }

func mergeSort(start, end int, less lessFunc, swap swapFunc) {
	if end-start <= short {
		insertionSort(start, end, less, swap)
		return
	}
	middle := start + (end-start)/2
	mergeSort(start, middle, less, swap)
	mergeSort(middle, end, less, swap)
	merge(start, middle, end, less, swap)
}

// merge joins two sorted runs. It finds how many elements must cross the boundary each way, exchanges those two blocks,
// and is left with a smaller merge on each side.
func merge(start, middle, end int, less lessFunc, swap swapFunc) {
	for start < middle && middle < end && less(middle, middle-1) {
		crossing, most := 1, min(middle-start, end-middle)
		for crossing < most {
			if try := (crossing + most) >> 1; less(middle+try, middle-1-try) {
				crossing = try + 1
			} else {
				most = try
			}
		}
		for i := middle; i < middle+crossing; i++ {
			swap(i-crossing, i)
		}
		// Only the shorter side recurses, which bounds the depth.
		if middle-start < end-middle {
			merge(start, middle-crossing, middle, less, swap)
			start, middle = middle, middle+crossing
		} else {
			merge(middle, middle+crossing, end, less, swap)
			middle, end = middle-crossing, middle
		}
	}
}

// Search returns the first of n positions at which reached is true, or else n.
func Search(n int, reached func(int) bool) int {
	first := 0
	for first < n {
		if middle := first + (n-first)>>1; reached(middle) {
			n = middle
		} else {
			first = middle + 1
		}
	}
	return first
}
