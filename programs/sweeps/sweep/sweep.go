// Package sweep drives the programs beside it, which call library functions on seeded random input.
//
// Such a program prints a digest of each function's results. Given a number of rounds as its argument, it prints every
// result instead, so that diff can find the one that differs from Go's.
package sweep

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
)

// Rand is the source of all input.
var Rand = rand.New(rand.NewPCG(1, 2))

var (
	names   []string
	digests = map[string]uint32{}
)

// Note records one result of the function called name.
func Note(name, format string, values ...any) {
	line := fmt.Sprintf(format, values...)
	if len(os.Args) > 1 {
		fmt.Println(name, line)
		return
	}
	digest, seen := digests[name]
	if !seen {
		names = append(names, name)
	}
	for i := range len(line) {
		digest = (digest ^ uint32(line[i])) * 16777619
	}
	digests[name] = digest
}

// Run calls round that many times, and prints the digests.
func Run(rounds int, round func()) {
	if len(os.Args) > 1 {
		rounds, _ = strconv.Atoi(os.Args[1])
	}
	for range rounds {
		round()
	}
	for _, name := range names {
		fmt.Printf("%s %08x\n", name, digests[name])
	}
}
