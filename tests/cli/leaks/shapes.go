// Each data structure holds a MiB or so.
package main

import (
	"bytes"
	"container/list"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

type link struct {
	next, prev *link
	data       []byte
}
type tree struct {
	left, right *tree
	blob        []byte
}
type dir struct {
	parent   *dir
	children map[string]*dir
	content  []byte
}
type shape interface{ area() int }
type bitmap struct{ pixels []byte }

func (b bitmap) area() int { return len(b.pixels) }

type entry struct {
	key   int
	value []byte
}
type lru struct {
	order *list.List
	items map[int]*list.Element
}
type session struct{ a, b, c []byte }
type app struct {
	shapes   []shape
	queue    chan []byte
	cache    lru
	sessions []session
	log      bytes.Buffer
}

var (
	head, tail   *link
	root         *tree
	fs           = &dir{children: map[string]*dir{}}
	byID, byName = map[int][]byte{}, map[string][]byte{}
	table        sync.Map
	config       atomic.Pointer[entry]
	doc          any
)

func grow(depth int) *tree {
	if depth == 0 {
		return nil
	}
	return &tree{grow(depth - 1), grow(depth - 1), make([]byte, 1024)}
}

func nest(depth int) any {
	if depth == 0 {
		return make([]byte, 1024)
	}
	return map[string]any{"a": nest(depth - 1), "b": []any{nest(depth - 1)}}
}

func main() {
	a := &app{queue: make(chan []byte, 1000), cache: lru{list.New(), map[int]*list.Element{}}}
	root = grow(10)
	doc = nest(10)
	config.Store(&entry{1, make([]byte, 1<<20)})
	at := fs
	for i := range 1000 {
		head = &link{next: head, data: make([]byte, 1024)}
		if head.next != nil {
			head.next.prev = head
		} else {
			tail = head
		}
		d := &dir{at, map[string]*dir{}, make([]byte, 2048)}
		at.children[fmt.Sprint(i)] = d
		if i%3 == 0 {
			at = d
		}
		b := make([]byte, 1024)
		byID[i], byName[fmt.Sprint(i)] = b, b
		table.Store(i, &entry{i, make([]byte, 1024)})
		a.shapes = append(a.shapes, bitmap{make([]byte, 1024)})
		a.queue <- make([]byte, 1024)
		a.cache.items[i] = a.cache.order.PushFront(&entry{i, make([]byte, 1024)})
		a.sessions = append(a.sessions, session{make([]byte, 512), make([]byte, 512), make([]byte, 512)})
		a.log.Write(b)
	}
	runtime.GC()
	runtime.KeepAlive(a)
}
