package main

type shelf struct{ items []int }

var (
	numbers = make([]int, 50)
	kept    []int
	store   *shelf
	ages    = map[int]int{1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9, 10: 1, 11: 1, 12: 1, 13: 1, 14: 1, 15: 1, 16: 1}
)

func caseEmptyLiteral(i int) int {
	out := []int{}
	for k, n := range numbers {
		out = append(out, n+k, i) // edit: before the loop
	}
	kept = out
	return len(out) + out[7]
}

func caseNilStaysNil(i int) int {
	var out []int
	for k := 0; k < i%40-5; k++ {
		out = append(out, k) // edit: before the loop
	}
	kept = out
	if out == nil {
		return -1
	}
	return len(out)
}

func caseField(i int) int {
	store = &shelf{}
	for _, n := range numbers {
		store.items = append(store.items, n+i) // measured edit: before the loop
	}
	return store.items[9]
}

func caseStaysInFrame(i int) int {
	var odd []int
	for k := i; len(odd) < 30; k += 2 {
		odd = append(odd, k) // edit: on the stack
	}
	return odd[29]
}

func caseForked(i int) int {
	var base []int
	for k := i; len(base) < 8; k++ {
		base = append(base, k) // no edit: Preallocate
	}
	a, b := append(base, 1), append(base, 2)
	return a[8]*10 + b[8]
}

func caseUnknownLength(i int) int {
	kept = nil
	for k := i + 1; k%64 != 0; k++ {
		kept = append(kept, k) // no edit: final length
	}
	return len(kept)
}

func caseMeasuredGrowth(i int) int {
	kept = nil
	for k := i; len(kept) < 7; k++ {
		kept = append(kept, k) // measured edit: grow more than once
	}
	return kept[6]
}

func caseMeasuredSingle(i int) int {
	kept = nil
	kept = append(kept, i) // measured no edit
	return kept[0]
}

func caseMap(i int) int {
	older := map[int]int{}
	for key, age := range ages {
		older[key] = age + i // edit: with its size
	}
	return older[9]
}

func caseMapBeforeGuard(i int) int {
	seen := map[int]bool{}
	if store == nil {
		return 0
	}
	for _, item := range store.items {
		seen[item] = true // no edit
	}
	return len(seen)
}

func caseVariableSize(i int) int {
	row := make([]int, 10+i%70) // edit: array on the stack
	row[3] = i
	return len(row) + cap(row) + row[3]
}

func caseMeasuredLarge(i int) int {
	row := make([]int, 5000+i) // measured no edit
	row[3] = i
	return len(row) + row[3]
}

func caseHasRoomAlready(i int) int {
	out := make([]int, 0, len(numbers))
	for _, n := range numbers {
		out = append(out, n+i) // no edit
	}
	kept = out
	return out[3]
}
