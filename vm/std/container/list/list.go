// Package list is a doubly linked list.
package list

// The links of the first and last elements are nil, and so are all three of a removed one.
type Element struct {
	next, prev *Element
	list       *List
	Value      any
}

func (e *Element) Next() *Element { return e.next }

func (e *Element) Prev() *Element { return e.prev }

type List struct {
	front, back *Element
	len         int
	_           [3]uintptr // A list is as large as Go's.
}

func New() *List { return &List{} }

func (l *List) Init() *List {
	*l = List{}
	return l
}

func (l *List) Len() int { return l.len }

func (l *List) Front() *Element { return l.front }

func (l *List) Back() *Element { return l.back }

// join makes two elements neighbours. Nil stands for an end of the list.
func (l *List) join(left, right *Element) {
	if left == nil {
		l.front = right
	} else {
		left.next = right
	}
	if right == nil {
		l.back = left
	} else {
		right.prev = left
	}
}

// link puts e after left, or at the front if that is nil.
func (l *List) link(left, e *Element) {
	right := l.front
	if left != nil {
		right = left.next
	}
	l.join(left, e)
	l.join(e, right)
}

func (l *List) insert(left *Element, v any) *Element {
	e := &Element{list: l, Value: v}
	l.link(left, e)
	l.len++
	return e
}

func (l *List) move(left, e *Element) {
	if e.list == l && e != left {
		l.join(e.prev, e.next)
		l.link(left, e)
	}
}

func (l *List) Remove(e *Element) any {
	if e.list == l {
		l.join(e.prev, e.next)
		l.len--
		e.next, e.prev, e.list = nil, nil, nil
	}
	return e.Value
}

func (l *List) PushFront(v any) *Element { return l.insert(nil, v) }

func (l *List) PushBack(v any) *Element { return l.insert(l.back, v) }

func (l *List) InsertBefore(v any, mark *Element) *Element {
	if mark.list != l {
		return nil
	}
	return l.insert(mark.prev, v)
}

func (l *List) InsertAfter(v any, mark *Element) *Element {
	if mark.list != l {
		return nil
	}
	return l.insert(mark, v)
}

func (l *List) MoveToFront(e *Element) { l.move(nil, e) }

func (l *List) MoveToBack(e *Element) { l.move(l.back, e) }

// These two reach the list through mark, so that, as in Go, nothing of l escapes.

func (l *List) MoveBefore(e, mark *Element) {
	if mark.list == l {
		mark.list.move(mark.prev, e)
	}
}

func (l *List) MoveAfter(e, mark *Element) {
	if mark.list == l {
		mark.list.move(mark, e)
	}
}

// The two lists may be one, so these count the elements first.

func (l *List) PushBackList(other *List) {
	e := other.front
	for range other.len {
		l.PushBack(e.Value)
		e = e.next
	}
}

func (l *List) PushFrontList(other *List) {
	e := other.back
	for range other.len {
		l.PushFront(e.Value)
		e = e.prev
	}
}
