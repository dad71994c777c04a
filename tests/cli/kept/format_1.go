package main

import "strings"

type node struct{ next *node }

var (
	list *node
	text string
	last *int
)

func push() { list = &node{list} }

func main() {
	for range 200 {
		push()
	}
	for range 100 {
		text = strings.Repeat("ab", 20)
	}
	for i := range 50 {
		count := i
		last = &count
	}
}
