// Package unicode classifies code points and maps their case.
package unicode

import "internal/order"

const (
	Version         = "15.0.0"
	MaxRune         = '\U0010FFFF'
	ReplacementChar = '\uFFFD'
	MaxASCII        = '\u007F'
	MaxLatin1       = '\u00FF'
)

func IsControl(r rune) bool
func IsDigit(r rune) bool
func IsGraphic(r rune) bool
func IsLetter(r rune) bool
func IsLower(r rune) bool
func IsMark(r rune) bool
func IsNumber(r rune) bool
func IsPrint(r rune) bool
func IsPunct(r rune) bool
func IsSpace(r rune) bool
func IsSymbol(r rune) bool
func IsTitle(r rune) bool
func IsUpper(r rune) bool

type RangeTable struct {
	R16         []Range16
	R32         []Range32
	LatinOffset int
}

type Range16 struct{ Lo, Hi, Stride uint16 }

type Range32 struct{ Lo, Hi, Stride uint32 }

func (span Range32) has(r uint32) bool { return span.Lo <= r && (r-span.Lo)%span.Stride == 0 }

func Is(rangeTab *RangeTable, r rune) bool {
	narrow, wide, code := rangeTab.R16, rangeTab.R32, uint32(r)
	if i := order.Search(len(narrow), func(i int) bool { return uint32(narrow[i].Hi) >= code }); i < len(narrow) {
		return Range32{Lo: uint32(narrow[i].Lo), Stride: uint32(narrow[i].Stride)}.has(code)
	}
	i := order.Search(len(wide), func(i int) bool { return wide[i].Hi >= code })
	return i < len(wide) && wide[i].has(code)
}

func In(r rune, ranges ...*RangeTable) bool { return IsOneOf(ranges, r) }

func IsOneOf(ranges []*RangeTable, r rune) bool {
	for _, table := range ranges {
		if Is(table, r) {
			return true
		}
	}
	return false
}

const (
	UpperCase = iota
	LowerCase
	TitleCase
	MaxCase
)

const UpperLower = MaxRune + 1

type d [MaxCase]rune

type CaseRange struct {
	Lo, Hi uint32
	Delta  d
}

type SpecialCase []CaseRange

var CaseRanges = caseRanges()

var TurkishCase = SpecialCase{
	{'I', 'I', d{LowerCase: 'ı' - 'I'}},
	{'i', 'i', d{UpperCase: 'İ' - 'i', TitleCase: 'İ' - 'i'}},
	{'İ', 'İ', d{LowerCase: 'i' - 'İ'}},
	{'ı', 'ı', d{UpperCase: 'I' - 'ı', TitleCase: 'I' - 'ı'}},
}

var AzeriCase = TurkishCase

func caseRanges() []CaseRange

func ToUpper(r rune) rune
func ToLower(r rune) rune
func ToTitle(r rune) rune
func SimpleFold(r rune) rune

func To(_case int, r rune) rune {
	switch _case {
	case UpperCase:
		return ToUpper(r)
	case LowerCase:
		return ToLower(r)
	case TitleCase:
		return ToTitle(r)
	}
	return ReplacementChar
}

func (special SpecialCase) ToUpper(r rune) rune { return special.to(UpperCase, r) }
func (special SpecialCase) ToLower(r rune) rune { return special.to(LowerCase, r) }
func (special SpecialCase) ToTitle(r rune) rune { return special.to(TitleCase, r) }

func (special SpecialCase) to(wanted int, r rune) rune {
	i := order.Search(len(special), func(i int) bool { return special[i].Hi >= uint32(r) })
	if i == len(special) || special[i].Lo > uint32(r) {
		return To(wanted, r)
	}
	if delta := special[i].Delta[wanted]; delta < UpperLower {
		return r + delta
	}
	// The range is made of pairs, with the upper case first.
	upper := r - (r-rune(special[i].Lo))%2
	if wanted == LowerCase {
		return upper + 1
	}
	return upper
}

// newTable builds the ranges of a property, named as in a regular expression's \p{...}.
//
//go:noescape
func newTable(property string, folded bool) (narrow []Range16, wide []Range32, latinOffset int)

func table(property string) *RangeTable {
	narrow, wide, latinOffset := newTable(property, false)
	return &RangeTable{narrow, wide, latinOffset}
}

// foldTable has the code points outside a property that differ only in case from one inside.
func foldTable(property string) *RangeTable {
	narrow, wide, latinOffset := newTable(property, true)
	return &RangeTable{narrow, wide, latinOffset}
}
