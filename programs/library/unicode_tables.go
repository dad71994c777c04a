// Digests of package unicode's tables, and of its functions on a sample of the code points.
// Given any argument, it takes every code point.
package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"unicode"
)

func mix(digest *uint32, values ...uint32) {
	for _, value := range values {
		*digest = (*digest ^ value) * 16777619
	}
}

func tables(kind string, byName map[string]*unicode.RangeTable) {
	var digest uint32
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		table := byName[name]
		for _, r := range table.R16 {
			mix(&digest, uint32(r.Lo), uint32(r.Hi), uint32(r.Stride))
		}
		for _, r := range table.R32 {
			mix(&digest, r.Lo, r.Hi, r.Stride)
		}
		mix(&digest, uint32(table.LatinOffset))
	}
	fmt.Printf("%s %d %08x\n", kind, len(byName), digest)
}

func main() {
	tables("categories", unicode.Categories)
	tables("scripts", unicode.Scripts)
	tables("properties", unicode.Properties)
	tables("folded categories", unicode.FoldCategory)
	tables("folded scripts", unicode.FoldScript)

	var ranges, classes, cases uint32
	for _, r := range unicode.CaseRanges {
		mix(&ranges, r.Lo, r.Hi, uint32(r.Delta[0]), uint32(r.Delta[1]), uint32(r.Delta[2]))
	}
	tests := []func(rune) bool{
		unicode.IsControl, unicode.IsDigit, unicode.IsGraphic, unicode.IsLetter, unicode.IsLower, unicode.IsMark,
		unicode.IsNumber, unicode.IsPrint, unicode.IsPunct, unicode.IsSpace, unicode.IsSymbol, unicode.IsTitle,
		unicode.IsUpper, func(r rune) bool { return unicode.In(r, unicode.Greek, unicode.Han, unicode.Lu) },
	}
	for r := rune(-1); r <= unicode.MaxRune+1; r++ {
		for i, test := range tests {
			if test(r) {
				mix(&classes, uint32(i), uint32(r))
			}
		}
		mix(&cases, uint32(unicode.ToUpper(r)), uint32(unicode.ToLower(r)), uint32(unicode.ToTitle(r)),
			uint32(unicode.SimpleFold(r)), uint32(unicode.SpecialCase(unicode.CaseRanges).ToTitle(r)))
		if r > 0x2200 && len(os.Args) == 1 {
			r += 997
		}
	}
	fmt.Printf("%d case ranges %08x, classes %08x, cases %08x\n", len(unicode.CaseRanges), ranges, classes, cases)
}
