// Fills and queries a generic balanced tree, a set and a ring buffer.
package main

import (
	"cmp"
	"fmt"
)

type node[K cmp.Ordered, V any] struct {
	key         K
	value       V
	left, right *node[K, V]
	height      int
}

func (n *node[K, V]) depth() int {
	if n == nil {
		return 0
	}
	return n.height
}

func (n *node[K, V]) measured() *node[K, V] {
	n.height = 1 + max(n.left.depth(), n.right.depth())
	return n
}

func (n *node[K, V]) rotateLeft() *node[K, V] {
	top := n.right
	n.right, top.left = top.left, n
	n.measured()
	return top.measured()
}

func (n *node[K, V]) rotateRight() *node[K, V] {
	top := n.left
	n.left, top.right = top.right, n
	n.measured()
	return top.measured()
}

func (n *node[K, V]) with(key K, value V) *node[K, V] {
	switch {
	case n == nil:
		return &node[K, V]{key: key, value: value, height: 1}
	case key < n.key:
		n.left = n.left.with(key, value)
	case key > n.key:
		n.right = n.right.with(key, value)
	default:
		n.value = value
	}
	switch lean := n.left.depth() - n.right.depth(); {
	case lean > 1:
		if n.left.left.depth() < n.left.right.depth() {
			n.left = n.left.rotateLeft()
		}
		return n.rotateRight()
	case lean < -1:
		if n.right.right.depth() < n.right.left.depth() {
			n.right = n.right.rotateRight()
		}
		return n.rotateLeft()
	}
	return n.measured()
}

func (n *node[K, V]) find(key K) (value V, found bool) {
	for n != nil {
		switch cmp.Compare(key, n.key) {
		case -1:
			n = n.left
		case 1:
			n = n.right
		default:
			return n.value, true
		}
	}
	return value, false
}

type set[T comparable] map[T]struct{}

func (s set[T]) add(item T) { s[item] = struct{}{} }

type ring[T any] struct {
	items       [64]T
	first, size int
}

func (r *ring[T]) push(item T) (dropped T) {
	at := (r.first + r.size) % len(r.items)
	if r.size < len(r.items) {
		r.size++
	} else {
		dropped, r.first = r.items[at], (r.first+1)%len(r.items)
	}
	r.items[at] = item
	return dropped
}

func main() {
	type cell struct{ row, column int }
	var tree *node[int, cell]
	seen, recent := set[cell]{}, ring[cell]{}
	seed, total := 3, 0
	for range 300000 {
		seed = seed * 48271 % 2147483647
		at := cell{seed % 101, seed % 97}
		tree = tree.with(seed%20000, at)
		if other, found := tree.find(seed % 30011); found {
			seen.add(other)
		}
		total += recent.push(at).row
	}
	fmt.Println(tree.depth(), len(seen), total)
}
