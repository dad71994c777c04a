package main

import "io"

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { p[1]++; return len(p), nil }

type match struct{ from, to, hits int }

var (
	source io.Reader = zeros{}
	find             = func(m *match) { m.hits++ }
	found  *match
	opened *file
)

func casePooledArray(i int) int {
	var id [16]byte // edit: from a pool
	source.Read(id[:])
	copied := id
	return int(copied[1]) + len(id)
}

func casePooledStruct(i int) int {
	m := match{from: i} // edit: from a pool
	find(&m)
	return m.from + m.hits
}

func casePooledBuffer(i int) int {
	chunk := make([]byte, 512) // edit: from a pool
	n, _ := source.Read(chunk)
	return n + int(chunk[1])
}

func caseKept(i int) int {
	m := match{from: i} // no edit
	find(&m)
	found = &m
	return m.hits
}

type options struct{ depth, width int }

type file struct {
	options *options
	pending []byte
}

//go:noinline
func open(settings options) *file {
	if settings.depth == 0 {
		settings.depth = 1
	}
	return &file{ // edit: one object
		options: &settings,
		pending: make([]byte, 0, 32), // edit: one object
	}
}

func caseOneObject(i int) int {
	opened = open(options{i, 2})
	return opened.options.depth + cap(opened.pending) + len(opened.pending)
}

type node struct {
	word        []byte
	left, right *node
}

type parser struct {
	made int
}

func (p *parser) parse(depth int) *node {
	if depth == 0 {
		return nil
	}
	p.made++
	n := &node{left: p.parse(depth - 1)} // edit: slabs
	n.right = p.parse(depth - 1)
	n.word = make([]byte, 0, 4) // edit: slabs
	n.word = append(n.word, byte(p.made))
	return n
}

func total(n *node) int {
	if n == nil {
		return 0
	}
	return int(n.word[0]) + cap(n.word) + 2*total(n.left) + total(n.right)
}

func caseSlab(i int) int { return total((&parser{made: i}).parse(7)) }

type Document struct {
	Made int
}

func (d *Document) grow(depth int) *node {
	if depth == 0 {
		return nil
	}
	d.Made++
	return &node{left: d.grow(depth - 1)} // no edit: one slice of values
}

func casePlainData(i int) int { return len((&Document{i}).grow(7).word) }

type grammar struct {
	depth int
}

func (g *grammar) grow(depth int) *node {
	if depth == g.depth {
		return nil
	}
	return &node{left: g.grow(depth + 1)} // no edit: one slice of values
}

func caseOwnerIsOnlyRead(i int) int {
	if (&grammar{3}).grow(0).left == nil {
		return 0
	}
	return 1
}

var (
	history  []*match
	remember = func(m *match) { history = append(history, m) }
)

func caseSeenToBeKept(i int) int {
	m := match{from: i} // measured no edit
	remember(&m)
	return history[0].from
}
