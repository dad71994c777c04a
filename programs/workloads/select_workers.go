// Hands jobs to a pool of workers, with select on both sides and a context to stop them.
package main

import (
	"context"
	"fmt"
	"sync"
)

type job struct {
	id    int
	label string
}

type result struct{ id, steps int }

func collatz(n int) (steps int) {
	for ; n > 1; steps++ {
		if n%2 == 0 {
			n /= 2
		} else {
			n = 3*n + 1
		}
	}
	return steps
}

func main() {
	const jobCount = 200000
	ctx, cancel := context.WithCancel(context.Background())
	jobs, results := make(chan job, 8), make(chan result)
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() {
			for {
				select {
				case j := <-jobs:
					results <- result{j.id, collatz(j.id%64 + len(j.label))}
				case <-ctx.Done():
					return
				}
			}
		})
	}
	total := 0
	for sent, done := 0, 0; done < jobCount; {
		outbox := jobs
		if sent == jobCount {
			outbox = nil
		}
		select {
		case outbox <- job{sent, "job"}:
			sent++
		case r := <-results:
			total += r.steps + r.id%3
			done++
		}
	}
	cancel()
	workers.Wait()
	fmt.Println(total)
}
