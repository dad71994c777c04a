// Advice: really escapes
package main

type job struct {
	name string
	rows *[2]int
}

var lastJob string

func together(j job) { lastJob = j.name; j.rows[0]++ }

func apart(name string, rows *[2]int) { lastJob = name; rows[0]++ }

func before(i int) int {
	rows := [2]int{i}
	together(job{"load", &rows})
	return rows[0]
}

func after(i int) int {
	rows := [2]int{i}
	apart("load", &rows)
	return rows[0]
}
