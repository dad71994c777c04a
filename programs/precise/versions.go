// One function has a version for each way in which its objects are used, and an indirect call picks among them.
// Lines marked local make no heap object.
package main

import (
	"fmt"
	"sync"
	"time"
)

type pair struct{ first, second *int }

var kept []*int

//go:noinline
func number(n int) *int { return &n }

// One caller keeps only a part of what it leaves behind.
//
//go:noinline
func both(n int) *pair { return &pair{number(n), number(-n)} } // local

//go:noinline
func counter(step int) func() int {
	n := 0                                    // local
	return func() int { n += step; return n } // local
}

type maker interface{ make(n int) *pair }

type plain struct{ offset int }

func (p plain) make(n int) *pair { return &pair{first: number(n + p.offset)} }

type hoarder struct{}

func (*hoarder) make(n int) *pair {
	p := &pair{first: number(n)}
	kept = append(kept, p.first)
	return p
}

type sink interface{ take(p *pair) int }

type reader struct{}

func (reader) take(p *pair) int { return *p.first }

type promoted struct{ reader }

type store interface{ put(p *pair) }

type forgetful struct{}

func (forgetful) put(*pair) {}

type retentive[T any] struct{}

func (retentive[T]) put(p T) { kept = append(kept, any(p).(*pair).first) }

// A sync.Map works through unsafe, so nothing is known of what comes out of it.
var registry sync.Map

//go:noinline
func registered[T any](value T) T {
	registry.Store(0, value)
	loaded, _ := registry.Load(0)
	return loaded.(T)
}

type scratch struct {
	sink  sink
	stash *int
}

func pooled() (total int) {
	pool := sync.Pool{New: func() any { return &scratch{sink: reader{}} }}
	for n := range 5 {
		s := pool.Get().(*scratch)
		if s.stash != nil {
			_ = *s.stash
		}
		s.stash = number(n)
		total += s.sink.take(&pair{first: s.stash}) // local
		pool.Put(s)
	}
	return total
}

// The world calls the closure, which still knows what it has captured.
func calledLater(apply func(*pair) int) int {
	done := make(chan int)
	time.AfterFunc(0, func() {
		n := 7                          // local
		done <- apply(&pair{first: &n}) // local
	})
	return <-done
}

func main() {
	total := 0
	for n := range 5 {
		total += *both(n).second
		kept = append(kept, both(n).first)
		next := counter(n)
		total += next() + next()
		for _, m := range []maker{plain{n}, &hoarder{}, registered[maker](plain{-n})} {
			total += *m.make(n).first
		}
		local := n                                                       // local
		total += registered[sink](promoted{}).take(&pair{first: &local}) // local
		for _, s := range []store{forgetful{}, retentive[*pair]{}} {
			registered(s).put(&pair{first: number(n)})
		}
		total += len(time.Unix(int64(n), 0).UTC().Format(time.RFC1123)) // local
	}
	fmt.Println(total, pooled(), calledLater(func(p *pair) int { return *p.first }))
	for _, n := range kept {
		fmt.Print(*n, " ")
	}
	fmt.Println()
}
