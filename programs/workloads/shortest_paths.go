// Runs Dijkstra's algorithm with container/heap, and a breadth-first search, on a random graph.
package main

import (
	"container/heap"
	"fmt"
	"math"
)

type edge struct{ to, weight int }

type item struct{ node, distance int }

type queue []item

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].distance < q[j].distance }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(item)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func distances(graph [][]edge, from int) []int {
	best := make([]int, len(graph))
	for i := range best {
		best[i] = math.MaxInt
	}
	best[from] = 0
	pending := &queue{{from, 0}}
	for pending.Len() > 0 {
		at := heap.Pop(pending).(item)
		if at.distance > best[at.node] {
			continue
		}
		for _, e := range graph[at.node] {
			if d := at.distance + e.weight; d < best[e.to] {
				best[e.to] = d
				heap.Push(pending, item{e.to, d})
			}
		}
	}
	return best
}

func reachable(graph [][]edge, from int) int {
	seen := make([]bool, len(graph))
	seen[from] = true
	count := 0
	for next := []int{from}; len(next) > 0; next = next[1:] {
		count++
		for _, e := range graph[next[0]] {
			if !seen[e.to] {
				seen[e.to] = true
				next = append(next, e.to)
			}
		}
	}
	return count
}

func main() {
	const nodes = 20000
	seed := uint32(1)
	random := func(n int) int {
		seed = seed*1664525 + 1013904223
		return int(seed>>8) % n
	}
	graph := make([][]edge, nodes)
	for i := range graph {
		graph[i] = append(graph[i], edge{(i + 1) % nodes, 100})
		for range 4 {
			graph[i] = append(graph[i], edge{random(nodes), 1 + random(50)})
		}
	}
	total := 0
	for from := range 12 {
		for _, d := range distances(graph, from) {
			total += d
		}
		total += reachable(graph, from)
	}
	fmt.Println(total)
}
