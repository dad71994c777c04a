// Package heap keeps a binary min-heap in any collection that implements Interface.
package heap

import "sort"

type Interface interface {
	sort.Interface
	Push(x any)
	Pop() any
}

func Init(h Interface) {
	size := h.Len()
	for parent := size / 2; parent > 0; {
		parent--
		sink(h, parent, size)
	}
}

func Push(h Interface, x any) {
	h.Push(x)
	rise(h, h.Len()-1)
}

func Pop(h Interface) any {
	last := h.Len() - 1
	h.Swap(0, last)
	sink(h, 0, last)
	return h.Pop()
}

func Remove(h Interface, i int) any {
	if last := h.Len() - 1; i != last {
		h.Swap(i, last)
		settle(h, i, last)
	}
	return h.Pop()
}

func Fix(h Interface, i int) { settle(h, i, h.Len()) }

func settle(h Interface, at, size int) {
	if sink(h, at, size) == at {
		rise(h, at)
	}
}

func rise(h Interface, at int) {
	for parent := (at - 1) / 2; parent != at && h.Less(at, parent); at, parent = parent, (parent-1)/2 {
		h.Swap(parent, at)
	}
}

// sink returns where the element comes to rest.
func sink(h Interface, at, size int) int {
	for child := 2*at + 1; uint(child) < uint(size); child = 2*at + 1 {
		if child+1 < size && h.Less(child+1, child) {
			child++
		}
		if !h.Less(child, at) {
			break
		}
		h.Swap(at, child)
		at = child
	}
	return at
}
