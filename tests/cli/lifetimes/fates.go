// Each marked line has a site that Go puts on the heap. Its comment says what becomes of the objects.
package main

import (
	"fmt"
	"reflect"
	"runtime"
	"sync"
)

type box struct {
	next *box
	n    int
}

type fork struct{ left, right *fork }

type large struct {
	boxes [40]*box
}

var (
	// No analysis knows that this stays false.
	never   = len(fmt.Sprint(1)) > 1
	sink    any
	current *box
	kept    []*box
)

func tempt[T any](b *T) *T {
	if never {
		sink = b
	}
	return b
}

func inlinedScratch(n int) int {
	return tempt(&box{n: n}).n // dies in its own main.inlinedScratch
}

func inlinedMaker(n int) *box {
	return tempt(&box{n: n}) // dies in main.useInlined
}

//go:noinline
func useInlined(n int) int { return inlinedScratch(n) + inlinedMaker(n).n }

// Too costly for Go's inliner, and small enough for the bytecode compiler's.
func middling(n int) *box {
	a := tempt(&box{n: n}) // dies in its own main.middling
	b := tempt(&box{n: n}) // dies in main.useMiddling
	b.n += a.n*a.n + a.n/3 + a.n%5
	return b
}

//go:noinline
func useMiddling(n int) int { return middling(n).n }

//go:noinline
func ignored(n int) (int, *box) {
	return n, tempt(&box{n: n}) // dies in main.ignore
}

//go:noinline
func ignoredLarge(n int) (all large) {
	all.boxes[7] = tempt(&box{n: n}) // dies in main.ignore
	return all
}

//go:noinline
func ignore(n int) int {
	n, _ = ignored(n)
	ignoredLarge(n)
	return n
}

//go:noinline
func fill(into *box) {
	into.next = tempt(&box{n: 1}) // dies in main.holder
}

//go:noinline
func fillUnread(into *box) {
	into.next = tempt(&box{n: 1}) // dies in its own main.fillUnread
}

//go:noinline
func holder() int {
	var read, unread box
	fill(&read)
	fillUnread(&unread)
	return read.next.n
}

func tree(depth int) *fork {
	if depth == 0 {
		return nil
	}
	left, right := tree(depth-1), tree(depth-1)
	return tempt(&fork{left, right}) // dies in main.forest
}

func chain(length int) *box {
	if length == 0 {
		return nil
	}
	return tempt(&box{next: chain(length - 1)}) // dies in main.forest
}

func ping(length int) *box {
	if length == 0 {
		return nil
	}
	return tempt(&box{next: pong(length - 1)}) // dies in main.forest
}

func pong(length int) *box { return ping(length) }

//go:noinline
func forest() int {
	if tree(4) == nil {
		return 0
	}
	return chain(30).n + ping(10).n
}

//go:noinline
func named(n int) (result box) { // dies in its own main.named
	defer func() { result.n++ }()
	tempt(&result).n = n
	return
}

func failInlined(n int) {
	b := tempt(&box{n: n}) // dies in its own main.failInlined
	_ = kept[b.n-1000]
}

//go:noinline
func fail(n int) {
	current = &box{n: n} // dies in main.survive
	failInlined(n)
}

//go:noinline
func rescue(n int) {
	defer func() { recover() }()
	fail(n)
}

func throwInlined() {
	panic(&box{n: 2}) // dies in main.survive
}

//go:noinline
func catch() (caught any) {
	defer func() { caught = recover() }()
	throwInlined()
	return nil
}

//go:noinline
func survive(n int) int {
	rescue(n)
	n, current = current.n, nil
	return n + catch().(*box).n
}

//go:noinline
func quit(n int, out chan *box) {
	b := tempt(&box{n: n}) // dies in its own main.quit
	out <- &box{n: b.n}    // lives on
	runtime.Goexit()
}

//go:noinline
func worker(n int, done *sync.WaitGroup, out chan *box) {
	defer done.Done()
	b := tempt(&box{n: n}) // dies in its own main.worker
	runtime.Gosched()
	out <- &box{n: b.n} // lives on
}

func reflected(n int) *box {
	return &box{n: n} // dies in main.reflecting
}

//go:noinline
func reflecting(n int) int {
	return reflect.ValueOf(reflected).Call([]reflect.Value{reflect.ValueOf(n)})[0].Interface().(*box).n
}

//go:noinline
func shared(n int) *box {
	return tempt(&box{n: n}) // dies in main.both
}

//go:noinline
func one(n int) int { return shared(n).n }

//go:noinline
func other(n int) int { return shared(n).n }

//go:noinline
func both(n int) int { return one(n) + other(n) }

//go:noinline
func sometimes(n int) {
	seldom := tempt(&box{n: n}) // dies in its own main.sometimes
	often := tempt(&box{n: n})  // no call
	if n < 2 {
		kept = append(kept, seldom)
	}
	if n >= 2 && n%5 != 0 {
		kept = append(kept, often)
	}
}

//go:noinline
func collected(n int) int {
	b := tempt(&box{n: n}) // dies in its own main.collected
	n = b.n
	runtime.GC()
	kept = append(kept, &box{n: n}) // lives on
	return n
}

func main() {
	const rounds = 100
	total, out := 0, make(chan *box, 2*rounds)
	var done sync.WaitGroup
	for n := range rounds {
		total += useInlined(n) + useMiddling(n) + ignore(n) + holder() + forest() + survive(n) + reflecting(n) + both(n)
		total += collected(n) + named(n).n
		sometimes(n)
		done.Add(1)
		go worker(n, &done, out)
		go quit(n, out)
	}
	done.Wait()
	for range 2 * rounds {
		kept = append(kept, <-out)
	}
	fmt.Println(total, len(kept))
}
