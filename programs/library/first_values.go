// Library variables have the values that they got before main, whatever main assigns before it first uses them.
package main

import (
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"unicode"
)

//go:noinline
func report(stderr *os.File, missing error, letters *unicode.RangeTable) {
	fmt.Println(log.Writer() == stderr, flag.CommandLine.Name() != "changed", os.ErrNotExist == missing)
	fmt.Println(unicode.Letter == letters, unicode.Categories["L"] == letters, unicode.PrintRanges[0] == letters)
}

func main() {
	stderr, missing, letters := os.Stderr, fs.ErrNotExist, unicode.L
	os.Stderr, os.Args[0], fs.ErrNotExist, unicode.L = os.Stdout, "changed", nil, nil
	report(stderr, missing, letters)
}
