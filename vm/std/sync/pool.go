package sync

import "internal/rt"

// A Pool drops what has lain unused through two collections.
type Pool struct {
	stock *stock
	_     [3]uintptr
	New   func() any
}

type stock struct {
	items      []any
	stale      int // how many of the first items were there at the latest collection
	collection int
	listed     bool
	next       *stock // in stocks
	first      [4]any // saves allocating items while there are few
}

// The stocks that may hold something, so that a pool which nobody touches is emptied too.
var stocks *stock

// Whether afterCollection is due to be called.
var watching bool

// age brings the stock up to date with the collection of that number.
//
//go:nosplit
func (s *stock) age(collection int) {
	if collection <= s.collection {
		return
	} else if collection > s.collection+1 {
		s.stale = len(s.items)
	}
	kept := copy(s.items, s.items[s.stale:])
	clear(s.items[kept:])
	s.items, s.stale, s.collection = s.items[:kept], kept, collection
}

//go:nosplit
func ageStocks(collection int) {
	for link := &stocks; *link != nil; {
		s := *link
		if s.age(collection); len(s.items) > 0 {
			link = &s.next
		} else {
			s.items, s.listed, s.next, *link = s.first[:0], false, nil, s.next
		}
	}
}

//go:nosplit
func afterCollection() {
	ageStocks(rt.Collections())
	if watching = stocks != nil; watching {
		rt.AtNextCollection(afterCollection)
	}
}

//go:nosplit
func (s *stock) list() {
	s.listed, s.next, stocks = true, stocks, s
	if !watching {
		watching, rt.BeforeCollection = true, ageStocks
		rt.AtNextCollection(afterCollection)
	}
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
	if !s.listed {
		s.list()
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
