// Advice: Start a few goroutines once
package main

var jobs, results = make(chan int), make(chan int)

func init() {
	go func() {
		for i := range jobs {
			results <- 2 * i
		}
	}()
}

func before(i int) int {
	go func() { results <- 2 * i }()
	return <-results
}

func after(i int) int {
	jobs <- i
	return <-results
}
