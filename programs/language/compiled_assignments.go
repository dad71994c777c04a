// Assignments that the bytecode compiler makes in place must still read their operands first.
package main

import (
	"fmt"
	"runtime/debug"
)

type ledger struct {
	rows  [6]int
	spare [6]int
	note  string
}

type huge struct {
	bytes [1 << 20]byte
	note  string
}

type stack struct{ items []int }

func (s *stack) grow() int {
	s.items = append(s.items, 7, 8)
	return len(s.items)
}

func attempt(f func()) {
	defer func() { fmt.Println(recover()) }()
	f()
}

type table struct {
	flags [8]bool
	count int
}

//go:noinline
func peek(t *table, i int) (bool, int) { return t.flags[i&7], t.count }

func main() {
	l := &ledger{rows: [6]int{1, 2, 3}, spare: [6]int{9}, note: "old"}
	*l = ledger{rows: l.spare, spare: [6]int{l.rows[2], 5: l.rows[0]}, note: l.note + "er"}
	fmt.Println(*l)
	attempt(func() { *l = ledger{note: "lost", rows: [6]int{l.rows[len(l.note)+1]}} })
	fmt.Println(l.note)

	var local stack
	local.items = append(local.items, 1)
	shared := &stack{items: make([]int, 0, 2)}
	shared.items = append(shared.items, shared.grow())
	shared.items = append(shared.items, shared.items[1], shared.items[0])
	fmt.Println(local, *shared, cap(shared.items))

	attempt(func() { peek(nil, 3) })

	debug.SetMaxStack(1 << 17)
	done := make(chan string)
	go func() {
		h := new(huge)
		*h = huge{note: "no copy on the stack"}
		done <- h.note
	}()
	fmt.Println(<-done)
}
