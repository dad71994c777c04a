package main

import (
	"errors"
	"io"
	"strings"
)

type visit struct{ page, user, count int }

type counter struct{}

func (counter) Write(p []byte) (int, error) { return len(p) + int(p[0]), nil }

var (
	sink   io.Writer = counter{}
	look             = func(v *visit) int { v.count++; return v.page + v.count }
	drain            = func(r io.Reader) int { n, _ := r.Read(scrap); return n }
	scrap            = make([]byte, 9)
	visits []*visit
)

//go:noinline
func check(i int) error {
	if i%2 == 0 {
		return errors.New("even numbers aren't allowed") // edit: package variable
	}
	return nil
}

func caseSentinel(i int) int {
	if err := check(i); err != nil {
		return hash(err.Error())
	}
	return 0
}

func caseLocalConstant(i int) int {
	const words = "not here"
	err := errors.New(words) // no edit
	failure = err
	return hash(err.Error())
}

var failure error

func caseReplacer(i int) int {
	return hash(strings.NewReplacer("a", "bb").Replace("banana")) // edit: package variable
}

func caseTable(i int) int {
	days := map[int]int{ // edit: package variable
		1: 31, 2: 28, 3: 31, 4: 30, 5: 31, 6: 30,
		7: 31, 8: 31, 9: 30, 10: 31, 11: 30, 12: 31,
	}
	return days[i%13]
}

func caseTableIsWritten(i int) int {
	days := map[int]int{1: 31, 2: 28, 3: 31, 4: 30, 5: 31, 6: 30, 7: 31, 8: 31, 9: 30} // no edit
	days[2]++
	return days[i%13]
}

func caseInvariantCall(i int) (sum int) {
	word := "Mixed Case"[i%3:]
	for k := range 9 {
		sum += k * hash(strings.ToUpper(word)) // edit: before the loop
	}
	return sum
}

func caseVaryingCall(i int) (sum int) {
	word := "Mixed Case"
	for range 5 {
		word = word[1:]
		sum += hash(strings.ToUpper(word)) // no edit
	}
	return sum
}

func caseVariable(i int) (sum int) {
	for k := range 9 {
		v := visit{page: i + k} // edit: before the loop
		sum += look(&v)
	}
	return sum
}

func casePointer(i int) (sum int) {
	for k := range 9 {
		v := &visit{page: i + k} // edit: before the loop
		sum += look(v)
	}
	return sum
}

func caseBuffer(i int) (sum int) {
	for k := range 9 {
		chunk := make([]byte, 40) // edit: before the loop
		chunk[0] += byte(k)
		n, _ := sink.Write(chunk)
		sum += n
	}
	return sum
}

func caseKeptToo(i int) (sum int) {
	visits = visits[:0]
	for k := range 9 {
		v := visit{page: i + k} // no edit
		sum += look(&v)
		visits = append(visits, &v)
	}
	return sum + visits[0].page
}

func caseReader(i int) (sum int) {
	for k := range 9 {
		sum += drain(strings.NewReader("some short text"[k:])) // edit: one reader
	}
	return sum
}
