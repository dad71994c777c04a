package fmt

import (
	"io"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// store scans one operand.
func (s *scanner) store(target any, verb rune) {
	s.token = s.token[:0]
	switch target := target.(type) {
	case Scanner:
		err := target.Scan(s, verb)
		if err == io.EOF {
			err = io.ErrUnexpectedEOF
		}
		check(err)
	case *int:
		*target = int(s.signed(verb, 64))
	case *string:
		*target = s.text(verb)
	case *float64:
		*target = s.float(verb, 64, "float64")
	default:
		s.storeByKind(reflect.ValueOf(target), verb)
	}
	s.stored++
}

func (s *scanner) storeByKind(pointer reflect.Value, verb rune) {
	if pointer.Kind() != reflect.Pointer {
		fail("type not a pointer: " + pointer.Type().String())
	}
	switch v := pointer.Elem(); {
	case v.CanInt():
		v.SetInt(s.signed(verb, v.Type().Bits()))
	case v.CanUint():
		v.SetUint(s.unsigned(verb, v.Type().Bits()))
	case v.CanFloat():
		v.SetFloat(s.float(verb, v.Type().Bits(), v.Kind().String()))
	case v.CanComplex():
		v.SetComplex(s.complex(verb, v.Type().Bits()/2))
	case v.Kind() == reflect.Bool:
		v.SetBool(s.boolean(verb))
	case v.Kind() == reflect.String:
		v.SetString(s.text(verb))
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		v.SetBytes([]byte(s.text(verb)))
	default:
		fail("can't scan type: " + pointer.Type().String())
	}
}

// begin moves to the start of a value.
func (s *scanner) begin() {
	if !s.skipSpace() {
		check(io.EOF)
	}
}

func checkVerb(verb rune, allowed, what string) {
	if verb != 'v' && !strings.ContainsRune(allowed, verb) {
		fail("bad verb '%" + string(verb) + "' for " + what)
	}
}

// boolean accepts 0, 1, and true or false in any case or as their first letter. Any other rune reads as false.
func (s *scanner) boolean(verb rune) bool {
	s.begin()
	checkVerb(verb, "t", "boolean")
	switch s.next() {
	case '1':
		return true
	case 't', 'T':
		s.finishBoolean("rue")
		return true
	case 'f', 'F':
		s.finishBoolean("alse")
	}
	return false
}

func (s *scanner) finishBoolean(rest string) {
	if matched := s.takeLetters(rest); matched != 0 && matched != len(rest) {
		fail("syntax error scanning boolean")
	}
}

// takeLetters takes as much of a lower-case word as the input has, in either case, and returns that length.
func (s *scanner) takeLetters(word string) int {
	for i := range len(word) {
		r := s.next()
		if r|0x20 != rune(word[i]) {
			s.putBack(r)
			return i
		}
		s.token = append(s.token, byte(r))
	}
	return len(word)
}

func (s *scanner) signed(verb rune, bits int) int64 {
	if verb == 'c' {
		return s.character(bits)
	}
	token, base := s.integerToken(verb, true)
	n, err := strconv.ParseInt(token, base, 64)
	check(err)
	if n != n<<(64-bits)>>(64-bits) {
		fail("integer overflow on token " + token)
	}
	return n
}

func (s *scanner) unsigned(verb rune, bits int) uint64 {
	if verb == 'c' {
		return uint64(s.character(bits))
	}
	token, base := s.integerToken(verb, false)
	n, err := strconv.ParseUint(token, base, 64)
	check(err)
	if n>>(bits-1) > 1 {
		fail("unsigned integer overflow on token " + token)
	}
	return n
}

func (s *scanner) character(bits int) int64 {
	s.needMore()
	r := s.next()
	if int64(r)>>(bits-1) != 0 {
		fail("overflow on character value " + string(r))
	}
	return int64(r)
}

// integerToken takes an integer's text, and returns it with its base for strconv.
func (s *scanner) integerToken(verb rune, signed bool) (token string, base int) {
	s.begin()
	checkVerb(verb, "bdoUxX", "integer")
	if verb == 'U' {
		if s.next() != 'U' || s.next() != '+' {
			fail("bad unicode format ")
		}
	} else if signed {
		s.take("+-")
	}
	base = 10
	switch verb {
	case 'v':
		s.prefixedDigits()
		return string(s.token), 0
	case 'b':
		base = 2
	case 'o':
		base = 8
	case 'x', 'X', 'U':
		base = 16
	}
	s.needDigits(base, false)
	return string(s.token), base
}

func (s *scanner) prefixedDigits() {
	switch {
	case !s.take("0"):
		s.needDigits(10, true)
	case s.take("bB"):
		s.takeDigits(2, true)
	case s.take("xX"):
		s.takeDigits(16, true)
	default:
		s.take("oO")
		s.takeDigits(8, true)
	}
}

func (s *scanner) needDigits(base int, underscores bool) {
	if !s.takeDigits(base, underscores) {
		s.needMore()
		fail("expected integer")
	}
}

// takeDigits reports whether it took any.
func (s *scanner) takeDigits(base int, underscores bool) bool {
	start := len(s.token)
	r := s.next()
	for ; digitValue(r) < base || underscores && r == '_'; r = s.next() {
		s.token = append(s.token, byte(r))
	}
	s.putBack(r)
	return len(s.token) > start
}

// digitValue returns 16 for what is not a hexadecimal digit.
func digitValue(r rune) int {
	switch {
	case '0' <= r && r <= '9':
		return int(r - '0')
	case 'a' <= r|0x20 && r|0x20 <= 'f':
		return int(r|0x20-'a') + 10
	}
	return 16
}

const floatVerbs = "beEfFgG"

func (s *scanner) float(verb rune, bits int, what string) float64 {
	checkVerb(verb, floatVerbs, what)
	s.begin()
	s.floatToken()
	return parseFloat(string(s.token), bits)
}

// complex scans N+Ni, in parentheses or not. Each part has the given size.
func (s *scanner) complex(verb rune, bits int) complex128 {
	const malformed = "syntax error scanning complex number"
	checkVerb(verb, floatVerbs, "complex")
	s.begin()
	enclosed := s.take("(")
	s.token = s.token[:0]
	s.floatToken()
	middle := len(s.token)
	if !s.take("+-") {
		fail(malformed)
	}
	s.floatToken()
	parts := string(s.token)
	if !s.take("i") || enclosed && !s.take(")") {
		fail(malformed)
	}
	return complex(parseFloat(parts[:middle], bits), parseFloat(parts[middle:], bits))
}

// floatToken takes what looks like a float; strconv judges it.
func (s *scanner) floatToken() {
	if s.takeLetters("nan") == 3 {
		return
	}
	s.take("+-")
	if s.takeLetters("inf") == 3 {
		return
	}
	base, exponent := 10, "eEpP"
	if s.take("0") && s.take("xX") {
		base, exponent = 16, "pP"
	}
	s.takeDigits(base, true)
	if s.take(".") {
		s.takeDigits(base, true)
	}
	if s.take(exponent) {
		s.take("+-")
		s.takeDigits(10, true)
	}
}

// parseFloat also reads what %b prints: a decimal mantissa with a binary exponent.
func parseFloat(token string, bits int) float64 {
	mantissa, power, binary := strings.Cut(token, "p")
	if !binary || strings.ContainsAny(token, "xX") {
		f, err := strconv.ParseFloat(token, bits)
		check(err)
		return f
	}
	f, err := strconv.ParseFloat(mantissa, bits)
	exponent := 0
	if err == nil {
		exponent, err = strconv.Atoi(power)
	}
	if failure, ok := err.(*strconv.NumError); ok {
		failure.Num = token
	}
	check(err)
	return math.Ldexp(f, exponent)
}

func (s *scanner) text(verb rune) string {
	checkVerb(verb, "sqxX", "string")
	s.begin()
	switch verb {
	case 'q':
		return s.quoted()
	case 'x', 'X':
		s.hexBytes()
	default:
		s.takeWhile(isWordRune)
	}
	return string(s.token)
}

func (s *scanner) quoted() string {
	quote := s.next()
	if quote != '"' && quote != '`' {
		fail("expected quoted string")
	}
	for r := s.needNext(); r != quote; r = s.needNext() {
		s.token = append(s.token, string(r)...)
		if r == '\\' && quote == '"' {
			s.token = append(s.token, string(s.needNext())...)
		}
	}
	if quote == '`' {
		return string(s.token)
	}
	text, err := strconv.Unquote(`"` + string(s.token) + `"`)
	check(err)
	return text
}

// hexBytes decodes pairs of digits into the token.
func (s *scanner) hexBytes() {
	high := s.next()
	for ; digitValue(high) < 16; high = s.next() {
		low := digitValue(s.needNext())
		if low == 16 {
			fail("illegal hex digit")
		}
		s.token = append(s.token, byte(digitValue(high)<<4|low))
	}
	s.putBack(high)
	if len(s.token) == 0 {
		fail("no hex data for %x string")
	}
}
