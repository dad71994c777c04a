// Package strconv on seeded random input.
package main

import (
	"math"
	"strconv"

	"sweeps/sweep"
)

func pick[T any](choices ...T) T { return choices[sweep.Rand.IntN(len(choices))] }

func made(most int, pieces ...string) (s string) {
	for range sweep.Rand.IntN(most + 1) {
		s += pick(pieces...)
	}
	return s
}

func float() float64 {
	return pick(math.Float64frombits(sweep.Rand.Uint64()), math.Float64frombits(sweep.Rand.Uint64()>>sweep.Rand.IntN(64)),
		float64(sweep.Rand.IntN(2000)-1000)/8, float64(sweep.Rand.IntN(1000))*math.Pow10(sweep.Rand.IntN(50)-25), math.Ldexp(1, sweep.Rand.IntN(2100)-1075),
		pick(0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.MaxFloat64, 2.5, 0.5, 1e21, 1e23, 999999.5))
}

var power int

func round() {
	// Below a power of two the floats lie twice as close, which shortest printing must allow for.
	power++
	two, rare := math.Ldexp(1, power%300-150), math.Ldexp(1, power%2100-1075)
	sweep.Note("powers", "%s %s %s", strconv.FormatFloat(two, 'e', -1, 32), strconv.FormatFloat(two, 'e', -1, 64), strconv.FormatFloat(rare, 'e', -1, 64))

	f, format, precision, size := float(), pick([]byte("beEfgGxXv")...), pick(-1, -1, 0, 1, 2, 5, 12, 17, 30), pick(32, 64)
	text := strconv.FormatFloat(f, format, precision, size)
	sweep.Note("FormatFloat", "%x %c %d %d %s", math.Float64bits(f), format, precision, size, text)
	sweep.Note("FormatComplex", "%s", strconv.FormatComplex(complex(f, float()), format, precision, 2*size))
	for _, s := range []string{
		text,
		made(6, "0", "1", "9", "12345678901", ".", "e", "E-", "_", "+", "-", "0x", "p", "f", "inf", "inity", "NaN", "308"),
		"0x" + made(5, "0", "1", "8", "ffffff", "000000", ".") + "p" + strconv.Itoa(pick(0, 127, -149, 1023, -1074)+sweep.Rand.IntN(60)-30),
	} {
		parsed, err := strconv.ParseFloat(s, size)
		sweep.Note("ParseFloat", "%q %d %x %v", s, size, math.Float64bits(parsed), err)
	}
	s := made(5, "1", "2.5", "1e999", "+", "-", "i", "i", "(", ")", "nan", "Inf", "1e40", "+3i")
	c, err := strconv.ParseComplex(s, 2*size)
	sweep.Note("ParseComplex", "%q %v %v", s, c, err)

	n, base := pick(sweep.Rand.Int64()>>sweep.Rand.IntN(64), -sweep.Rand.Int64()>>sweep.Rand.IntN(64), math.MinInt64), 2+sweep.Rand.IntN(35)
	sweep.Note("FormatInt", "%s %s %s", strconv.Itoa(int(n)), strconv.FormatInt(n, base), strconv.AppendUint([]byte("x"), uint64(n), base))
	s = pick(strconv.FormatInt(n, 10), made(5, "0", "1", "7", "9", "_", "-", "+", "0x", "0b", "0O", "f", "Z", "128", "9223372036854775808"))
	base, size = pick(0, 0, 0, 10, 10, 2, 16, 36, 1), pick(0, 8, 16, 32, 64, 65)
	signed, err := strconv.ParseInt(s, base, size)
	sweep.Note("ParseInt", "%q %d %d %d %v", s, base, size, signed, err)
	unsigned, err := strconv.ParseUint(s, base, size)
	sweep.Note("ParseUint", "%q %d %d %d %v", s, base, size, unsigned, err)
	i, err := strconv.Atoi(s)
	sweep.Note("Atoi", "%d %v", i, err)

	r := pick(sweep.Rand.Int32N(0x100), sweep.Rand.Int32N(0x3100), sweep.Rand.Int32N(0x120000), -1, 0xD800)
	sweep.Note("QuoteRune", "%s %s %s", strconv.QuoteRune(r), strconv.QuoteRuneToASCII(r), strconv.QuoteRuneToGraphic(r))
	s = made(4, string(r), "\xff", "\xe4\xb8", "\"", "'", "`", "\\", "\t", "\u00a0", "\ufeff", "\ufffd")
	sweep.Note("Quote", "%s %s %s %t", strconv.Quote(s), strconv.QuoteToASCII(s), strconv.QuoteToGraphic(s), strconv.CanBackquote(s))
	quote := pick("\"", "'", "`")
	body := made(3, "a", "世", "\xff", "\r", "\n", quote, `\`, `\n`, `\'`, `\"`, `\x8f`, `\x`, `\377`, `\400`, `\u00e9`, `\ud800`, `\U0010ffff`, `\Uffffffff`)
	s = quote + body + quote
	value, err := strconv.Unquote(s)
	sweep.Note("Unquote", "%q %q %v", s, value, err)
	value, err = strconv.QuotedPrefix(s)
	sweep.Note("QuotedPrefix", "%q %q %v", s, value, err)
	r, multibyte, tail, err := strconv.UnquoteChar(body, pick(quote[0], 0))
	sweep.Note("UnquoteChar", "%q %d %t %q %v", body, r, multibyte, tail, err)
}

func main() { sweep.Run(300, round) }
