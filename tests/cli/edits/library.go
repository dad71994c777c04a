package main

import (
	"errors"
	"sort"
	"sync"
)

type timeout struct{ seconds int }

func (t *timeout) Error() string { return "timeout" }

var failures = []error{&timeout{3}, errors.New("other"), nil}

func caseAs(i int) int {
	var late *timeout // edit: errors.AsType
	if errors.As(failures[i%3], &late) {
		return late.seconds
	}
	return 0
}

func caseNotAs(i int) int {
	var late *timeout // edit: errors.AsType
	if !errors.As(failures[i%3], &late) {
		return 0
	}
	return late.seconds
}

type player struct {
	score  int
	rating float64
}

var players = make([]player, 5)

func caseSort(i int) int {
	for k := range players {
		players[k].score = (i + k*7) % 11
	}
	sort.Slice(players, func(i, j int) bool { return players[i].score > players[j].score }) // edit: slices.SortFunc
	return players[0].score
}

func caseSortFloats(i int) int {
	sort.Slice(players, func(i, j int) bool { return players[i].rating < players[j].rating }) // no edit: SortFunc
	return 0
}

var buffers = sync.Pool{
	New: func() any {
		return make([]byte, 0, 64)
	},
}

func casePool(i int) int {
	b := buffers.Get().([]byte)
	b = append(b, byte(i), 2)
	n := len(b) + int(b[0])
	buffers.Put(b[:0]) // edit: Pool a pointer
	return n
}
