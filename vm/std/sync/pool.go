package sync

import "internal/rt"

// A Pool drops what has lain unused through two collections. It notices them when it is next used.
type Pool struct {
	stock *stock
	_     [3]uintptr
	New   func() any
}

type stock struct {
	items      []any
	stale      int // how many of the first items were there at the latest collection
	collection int
	first      [4]any // saves allocating items while there are few
}

//go:nosplit
func (s *stock) age(collection int) {
	if collection > s.collection+1 {
		s.stale = len(s.items)
	}
	kept := copy(s.items, s.items[s.stale:])
	clear(s.items[kept:])
	s.items, s.stale, s.collection = s.items[:kept], kept, collection
}

//go:nosplit
func (p *Pool) Put(x any) {
	if x == nil {
		return
	}
	s, collection := p.stock, rt.Collections()
	if s == nil {
		s = &stock{collection: collection}
		s.items, p.stock = s.first[:0], s
	} else if collection != s.collection {
		s.age(collection)
	}
	if s.items = append(s.items, x); len(s.items) == len(s.first)+1 {
		clear(s.first[:])
	}
}

//go:nosplit
func (p *Pool) Get() any {
	if s := p.stock; s != nil {
		if collection := rt.Collections(); collection != s.collection {
			s.age(collection)
		}
		if last := len(s.items) - 1; last >= 0 {
			x := s.items[last]
			s.items[last] = nil
			s.items, s.stale = s.items[:last], min(s.stale, last)
			return x
		}
	}
	if p.New == nil {
		return nil
	}
	return p.New()
}
