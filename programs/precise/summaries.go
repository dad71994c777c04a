// Go's analysis says that these helpers keep nothing of their arguments, yet each lets an object outlive its caller.
package main

import "fmt"

var kept []*int

type holder struct {
	byKey map[int]*int
	queue chan *int
	call  func()
	a, b  *int
}

//go:noinline
func fromMap(h *holder) { kept = append(kept, h.byKey[0]) }

//go:noinline
func fromChannel(h *holder) { kept = append(kept, <-h.queue) }

//go:noinline
func byCall(h *holder) { h.call() }

//go:noinline
func shuffle(h *holder) { h.a = h.b }

//go:noinline
func relayMap(h *holder) { fromMap(h) }

//go:noinline
func relayChannel(h *holder) { fromChannel(h) }

//go:noinline
func relayCall(h *holder) { byCall(h) }

//go:noinline
func relayShuffle(h *holder) { shuffle(h) }

type twoFields struct{ a, b *int }

//go:noinline
func move(t *twoFields) { t.a = t.b }

//go:noinline
func relayMove(t *twoFields) { move(t) }

func main() {
	for n := range 3 {
		relayMap(&holder{byKey: map[int]*int{0: new(n)}})
		queued := holder{queue: make(chan *int, 1)}
		queued.queue <- new(10 + n)
		relayChannel(&queued)
		captured := new(20 + n)
		relayCall(&holder{call: func() { kept = append(kept, captured) }})
		shuffled := holder{b: new(30 + n)}
		relayShuffle(&shuffled)
		moved := twoFields{b: new(40 + n)}
		relayMove(&moved)
		kept = append(kept, shuffled.a, moved.a)
	}
	for _, n := range kept {
		fmt.Println(*n)
	}
}
