// Each function that the precise analysis has a model of is given objects that die with a call. The library must have
// let go of them by the next collection, which --verify checks. A function that keeps a part of them says so too.
package main

import (
	"errors"
	"fmt"
	"runtime"
	"sort"
	"strings"
	"sync"
)

type cell struct{ P *int }

func (c *cell) String() string { return fmt.Sprint("cell", *c.P) }
func (c *cell) Error() string  { return c.String() }

type counter struct{ bytes int }

func (c *counter) Write(p []byte) (int, error) { c.bytes += len(p); return len(p), nil }

type broken struct{}

func (broken) Write([]byte) (int, error) { panic("broken") }

var (
	keptError   error
	keptFields  []string
	keptBuilder []strings.Builder
)

//go:noinline
func printing(n int) int {
	operands := []any{&cell{&n}, map[*cell][]int{{&n}: make([]int, n%3)}, struct{ C *cell }{&cell{&n}}, n} // local
	w := &counter{}                                                                                        // local
	fmt.Fprint(w, operands...)
	fmt.Fprintf(w, "%v %v %+v %d", operands...)
	fmt.Fprintln(w, operands...)
	text := fmt.Sprint(n) + fmt.Sprintf("%v", operands[0]) + fmt.Sprintln(operands[2]) // local
	bytes := fmt.Appendln(fmt.Appendf(fmt.Append(nil, n), "%d", n), operands[3:]...)   // local
	return w.bytes + len(text) + len(bytes)
}

//go:noinline
func panicking(n int) (result int) {
	defer func() { result = len(recover().(string)) }()
	fmt.Fprint(broken{}, &cell{&n}) // local
	return 0
}

//go:noinline
func wrapping(n int) int {
	var found *cell                                                         // local
	errors.As(fmt.Errorf("%w, %w", errors.New("first"), &cell{&n}), &found) // local
	return *found.P
}

//go:noinline
func scanning(n int) int {
	var word string // local
	fmt.Sscan("12 monkeys", &n, &word)
	return n + len(word)
}

//go:noinline
func sorting(n int) int {
	cells := []cell{{new(n + 1)}, {new(n)}, {new(n + 2)}}                             // local
	sort.Slice(cells, func(i, j int) bool { return *cells[i].P < *cells[j].P })       // local
	sort.SliceStable(cells, func(i, j int) bool { return *cells[i].P > *cells[j].P }) // local
	return *cells[0].P
}

//go:noinline
func building(n int) int {
	b := new(strings.Builder) // local
	b.Grow(n)                 // local
	fmt.Fprint(b, "a b ", n)
	return len(strings.Fields(b.String())) // local
}

//go:noinline
func locking(n int) int {
	var mutex sync.Mutex    // local
	var shared sync.RWMutex // local
	mutex.Lock()
	defer mutex.Unlock()
	shared.Lock()
	shared.Unlock()
	shared.RLock()
	defer shared.RUnlock()
	return n
}

//go:noinline
func keeping(n int) int {
	keptError = fmt.Errorf("%w", &cell{&n})
	keptFields = strings.Fields(fmt.Sprint("é ", n))
	// The copy holds the address of a Builder whose frame ends.
	var b strings.Builder
	b.WriteString(keptFields[1])
	keptBuilder = []strings.Builder{b}
	return 0
}

func main() {
	for _, step := range []func(int) int{keeping, printing, panicking, wrapping, scanning, sorting, building, locking} {
		sum := 0
		for n := 1000; n < 1010; n++ {
			sum += step(n)
			runtime.GC()
		}
		fmt.Println(sum)
	}
	fmt.Println(*errors.Unwrap(keptError).(*cell).P, keptFields, keptBuilder[0].String())
}
