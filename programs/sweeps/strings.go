// Packages strings, bytes and utf8 on seeded random text, some of it not UTF-8.
package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sweeps/sweep"
)

func made(most int) (s string) {
	pieces := []string{"a", "a", "b", "A", "k", "K", "\u212a", " ", " ", "\n", "\u00a0", "_", "é", "ǆ", "ß", "İ", "世", "\xff", "\xe4\xb8", "\x96", "\ufffd"}
	for range sweep.Rand.IntN(most + 1) {
		s += pieces[sweep.Rand.IntN(1+sweep.Rand.IntN(len(pieces)))]
	}
	return s
}

// both records one call in each package, with the bytes' nilness, which callers can see.
func both(name string, fromStrings, fromBytes any) {
	sweep.Note(name, "%s %#v %#v", inputs, fromStrings, fromBytes)
}

func list(values ...any) []any { return values }

func shift(r rune) rune {
	switch r {
	case 'b':
		return -1
	case 'k':
		return '世'
	}
	return r
}

var inputs string

func round() {
	s, t, u, n := made(8), made(2), made(2), sweep.Rand.IntN(5)-1
	bs, bt, bu := []byte(s), []byte(t), []byte(u)
	r, _ := utf8.DecodeRuneInString(t)
	f, c := unicode.IsLetter, byte(r)
	if len(os.Args) > 1 {
		inputs = fmt.Sprintf("%q %q %q %d", s, t, u, n)
	}
	both("Compare", strings.Compare(s, t), bytes.Compare(bs, bt))
	both("Contains", strings.Contains(s, t), bytes.Contains(bs, bt))
	both("Count", strings.Count(s, t), bytes.Count(bs, bt))
	both("Index", strings.Index(s, t), bytes.Index(bs, bt))
	both("LastIndex", strings.LastIndex(s, t), bytes.LastIndex(bs, bt))
	both("HasPrefix", strings.HasPrefix(s, t), bytes.HasPrefix(bs, bt))
	both("HasSuffix", strings.HasSuffix(s, t), bytes.HasSuffix(bs, bt))
	both("Split", strings.Split(s, t), bytes.Split(bs, bt))
	both("SplitAfter", strings.SplitAfter(s, t), bytes.SplitAfter(bs, bt))
	both("TrimPrefix", strings.TrimPrefix(s, t), bytes.TrimPrefix(bs, bt))
	both("TrimSuffix", strings.TrimSuffix(s, t), bytes.TrimSuffix(bs, bt))
	both("ToValidUTF8", strings.ToValidUTF8(s, t), bytes.ToValidUTF8(bs, bt))
	both("ContainsAny", strings.ContainsAny(s, t), bytes.ContainsAny(bs, t))
	both("IndexAny", strings.IndexAny(s, t), bytes.IndexAny(bs, t))
	both("LastIndexAny", strings.LastIndexAny(s, t), bytes.LastIndexAny(bs, t))
	both("Trim", strings.Trim(s, t), bytes.Trim(bs, t))
	both("TrimLeft", strings.TrimLeft(s, t), bytes.TrimLeft(bs, t))
	both("TrimRight", strings.TrimRight(s, t), bytes.TrimRight(bs, t))
	both("IndexRune", strings.IndexRune(s, r), bytes.IndexRune(bs, r))
	both("IndexByte", strings.IndexByte(s, c), bytes.IndexByte(bs, c))
	both("LastIndexByte", strings.LastIndexByte(s, c), bytes.LastIndexByte(bs, c))
	both("IndexFunc", strings.IndexFunc(s, f), bytes.IndexFunc(bs, f))
	both("LastIndexFunc", strings.LastIndexFunc(s, f), bytes.LastIndexFunc(bs, f))
	both("FieldsFunc", strings.FieldsFunc(s, f), bytes.FieldsFunc(bs, f))
	both("TrimFunc", strings.TrimFunc(s, f), bytes.TrimFunc(bs, f))
	both("TrimLeftFunc", strings.TrimLeftFunc(s, f), bytes.TrimLeftFunc(bs, f))
	both("TrimRightFunc", strings.TrimRightFunc(s, f), bytes.TrimRightFunc(bs, f))
	both("Fields", strings.Fields(s), bytes.Fields(bs))
	both("TrimSpace", strings.TrimSpace(s), bytes.TrimSpace(bs))
	both("ToUpper", strings.ToUpper(s), bytes.ToUpper(bs))
	both("ToLower", strings.ToLower(s), bytes.ToLower(bs))
	both("ToTitle", strings.ToTitle(s), bytes.ToTitle(bs))
	both("Title", strings.Title(s), bytes.Title(bs))
	both("Clone", strings.Clone(s), bytes.Clone(bs))
	both("SplitN", strings.SplitN(s, t, n), bytes.SplitN(bs, bt, n))
	both("SplitAfterN", strings.SplitAfterN(s, t, n), bytes.SplitAfterN(bs, bt, n))
	both("Replace", strings.Replace(s, t, u, n), bytes.Replace(bs, bt, bu, n))
	both("Repeat", strings.Repeat(s, n+1), bytes.Repeat(bs, n+1))
	both("Map", strings.Map(shift, s), bytes.Map(shift, bs))
	both("ToLowerSpecial", strings.ToLowerSpecial(unicode.TurkishCase, s), bytes.ToLowerSpecial(unicode.TurkishCase, bs))
	both("EqualFold", strings.EqualFold(t, u), bytes.EqualFold(bt, bu))
	both("Cut", list(strings.Cut(s, t)), list(bytes.Cut(bs, bt)))
	both("CutPrefix", list(strings.CutPrefix(s, t)), list(bytes.CutPrefix(bs, bt)))
	both("CutSuffix", list(strings.CutSuffix(s, t)), list(bytes.CutSuffix(bs, bt)))
	both("SplitSeq", slices.Collect(strings.SplitSeq(s, t)), slices.Collect(bytes.SplitSeq(bs, bt)))
	both("SplitAfterSeq", slices.Collect(strings.SplitAfterSeq(s, t)), slices.Collect(bytes.SplitAfterSeq(bs, bt)))
	both("Lines", slices.Collect(strings.Lines(s)), slices.Collect(bytes.Lines(bs)))
	both("FieldsSeq", slices.Collect(strings.FieldsSeq(s)), slices.Collect(bytes.FieldsSeq(bs)))
	both("FieldsFuncSeq", slices.Collect(strings.FieldsFuncSeq(s, f)), slices.Collect(bytes.FieldsFuncSeq(bs, f)))
	both("Join", strings.Join(strings.Fields(s), t), bytes.Join(bytes.Fields(bs), bt))
	both("Runes", utf8.RuneCountInString(s), bytes.Runes(bs))
	both("DecodeLastRune", list(utf8.DecodeLastRuneInString(s)), list(utf8.DecodeLastRune(bt)))
	both("FullRune", utf8.FullRuneInString(t), utf8.Valid(bs))
	pairs := []string{t, u, made(1), made(2), made(2), made(1)}[:2*sweep.Rand.IntN(4)]
	sweep.Note("Replacer", "%q %q %q", s, pairs, strings.NewReplacer(pairs...).Replace(s))
}

func main() { sweep.Run(100, round) }
