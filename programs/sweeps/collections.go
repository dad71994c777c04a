// Packages slices, sort, maps and the containers on seeded random input.
package main

import (
	"cmp"
	"container/heap"
	"container/list"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"

	"sweeps/sweep"
)

func made(most, spread int) []int {
	s := make([]int, sweep.Rand.IntN(most+1), most+sweep.Rand.IntN(8))
	for i := range s {
		s[i] = sweep.Rand.IntN(spread)
	}
	return s
}

// edits also passes slices that overlap their target.
func edits() {
	s := made(8, 100)
	array := s[:cap(s)]
	i := sweep.Rand.IntN(len(s) + 1)
	j, v := i+sweep.Rand.IntN(len(s)-i+1), made(4, 10)
	if sweep.Rand.IntN(2) == 0 {
		v = array[sweep.Rand.IntN(len(array)):]
		v = v[:sweep.Rand.IntN(min(len(v), 5)+1)]
	}
	before := fmt.Sprint(array, len(s), i, j, v)
	switch sweep.Rand.IntN(4) {
	case 0:
		s = slices.Insert(s, i, v...)
	case 1:
		s = slices.Replace(s, i, j, v...)
	case 2:
		s = slices.Delete(s, i, j)
	case 3:
		s = slices.DeleteFunc(s, func(x int) bool { return x%3 == 0 })
	}
	sweep.Note("edit", "%s %v %d %v", before, s, cap(s), array)
	s, v = made(6, 3), made(6, 3)
	sweep.Note("Compare", "%d %t %d", slices.Compare(s, v), slices.Equal(s, v), slices.Index(s, 1))
	sweep.Note("Concat", "%#v %#v %d", slices.Concat(s, v), slices.Repeat(v, i), cap(slices.Grow(s, 3*j)))
	sweep.Note("Chunk", "%v", slices.Collect(slices.Chunk(s, 1+i)))
	sweep.Note("Compact", "%v %v", slices.Compact(s), s)
}

type age int8

func sorts() {
	s := made(1<<sweep.Rand.IntN(8), 1000)
	byTens := func(a, b int) int { return cmp.Compare(a/10, b/10) }
	stable, whole := slices.Clone(s), slices.Clone(s)
	slices.SortStableFunc(stable, byTens)
	sort.Sort(sort.Reverse(sort.IntSlice(whole)))
	sweep.Note("sort", "%v %v %t", stable, whole, slices.IsSorted(stable))
	at, found := slices.BinarySearchFunc(stable, 500, byTens)
	sweep.Note("search", "%d %t", at, found)

	// Go leaves the order of ties open, but up to twelve elements programs see it kept.
	few := made(12, 40)
	sort.Slice(few, func(i, j int) bool { return few[i]/10 < few[j]/10 })
	ages, floats, words := []age{}, []float64{math.NaN()}, map[string]bool{}
	for _, n := range made(30, 200) {
		ages, floats, words[strconv.Itoa(n)] = append(ages, age(n)), append(floats, float64(n)-99.5), true
	}
	slices.Sort(ages)
	slices.Reverse(floats)
	sort.Float64s(floats)
	sweep.Note("basic", "%v %v %v %v", few, ages, floats, slices.Sorted(maps.Keys(maps.Clone(words))))
	clone := maps.Clone(words)
	maps.DeleteFunc(clone, func(word string, _ bool) bool { return len(word) == 2 })
	sweep.Note("maps", "%v %t %t", clone, maps.Equal(clone, words), maps.Clone(map[age]int(nil)) == nil)
	at, found = slices.BinarySearch(floats, floats[len(floats)/2])
	sweep.Note("search", "%d %t %v", at, found, slices.Max(floats))
}

type queue struct{ sort.IntSlice }

func (q *queue) Less(i, j int) bool { return q.IntSlice[i]/10 < q.IntSlice[j]/10 }
func (q *queue) Push(x any)         { q.IntSlice = append(q.IntSlice, x.(int)) }
func (q *queue) Pop() any {
	last := q.IntSlice[q.Len()-1]
	q.IntSlice = q.IntSlice[:q.Len()-1]
	return last
}

func heaps() {
	q := &queue{append(made(20, 60), 7)}
	heap.Init(q)
	heap.Push(q, sweep.Rand.IntN(60))
	at := sweep.Rand.IntN(q.Len())
	q.IntSlice[at] = sweep.Rand.IntN(60)
	heap.Fix(q, at)
	removed, least := heap.Remove(q, sweep.Rand.IntN(q.Len())), heap.Pop(q)
	sweep.Note("heap", "%v %v %v", removed, least, q.IntSlice)
}

func lists() {
	var l list.List
	known := []*list.Element{l.PushBack(-1), l.PushFront(-2), list.New().PushBack(-3)}
	for i := range 12 {
		a, b := known[sweep.Rand.IntN(len(known))], known[sweep.Rand.IntN(len(known))]
		[]func(){
			func() { known = append(known, l.PushBack(i)) },
			func() { known = append(known, cmp.Or(l.InsertAfter(i, a), a)) },
			func() { known = append(known, cmp.Or(l.InsertBefore(i, a), a)) },
			func() { l.Remove(a) },
			func() { l.MoveToFront(a) },
			func() { l.MoveToBack(a) },
			func() { l.MoveBefore(a, b) },
			func() { l.MoveAfter(a, b) },
		}[sweep.Rand.IntN(8)]()
	}
	l.PushFrontList(&l)
	var values []any
	for e, back := l.Front(), l.Back(); e != nil; e, back = e.Next(), back.Prev() {
		values = append(values, e.Value, back.Value)
	}
	sweep.Note("list", "%d %v", l.Len(), values)
}

func round() {
	edits()
	edits()
	sorts()
	heaps()
	lists()
}

func main() { sweep.Run(100, round) }
