// What a function shares with the goroutines that it waits for lasts as long as they do, even if the wait fails to.
// Lines marked local make no heap object.
package main

import (
	"fmt"
	"strings"
	"sync"
)

//go:noinline
func squares(count int) (total int) {
	results := make([]int, count) // local
	var group sync.WaitGroup
	for n := range count {
		group.Add(1)
		go func() { // local
			defer group.Done()
			results[n] = n * n
		}()
	}
	group.Wait()
	for _, square := range results {
		total += square
	}
	return total
}

//go:noinline
func withGo(count int) int {
	var group sync.WaitGroup
	names := make([]string, count) // local
	for n := range count {
		group.Go(func() { names[n] = strings.Repeat("n", n) })
	}
	group.Wait()
	return len(strings.Join(names, ""))
}

var (
	release = make(chan bool)
	answers = make(chan int)
	text    string
)

// Each goroutine uses the row, and so does one that it starts, after the function has returned or panicked.
//
//go:noinline
func outlived(n int, panics bool) {
	defer func() { recover() }()
	var group sync.WaitGroup
	row := make([]int, n)
	row[n-1] = n
	word := string(make([]byte, n))
	group.Add(1)
	go func() {
		group.Done()
		<-release
		go func() {
			<-release
			text = join("", word)
			answers <- row[n-1]
		}()
	}()
	if panics {
		panic("before the wait")
	}
	group.Wait()
}

//go:noinline
func join(a, b string) string { return a + b }

// The worker is older than the iteration whose objects it gets, and keeps each until the next has come.
//
//go:noinline
func handedOver() (total int) {
	var group sync.WaitGroup
	jobs := make(chan []int) // local
	group.Go(func() {
		var previous []int
		for job := range jobs {
			if previous != nil {
				total += previous[0] * job[0]
			}
			previous = job
		}
	})
	for n := range 20 {
		job := make([]int, 10+n) // local
		job[0] = n
		jobs <- job
	}
	close(jobs)
	group.Wait()
	return total
}

func main() {
	fmt.Println(squares(50), withGo(20), handedOver())
	for n := 100; n < 104; n++ {
		outlived(n, n%2 == 0)
		squares(n)
	}
	total := 0
	for range 8 {
		release <- true
	}
	for range 4 {
		total += <-answers
	}
	fmt.Println(total, squares(200), strings.Count(text, "\x00") == len(text))
}
