package strconv

import (
	"errors"
	"internal/text"
)

var (
	ErrRange  = errors.New("value out of range")
	ErrSyntax = errors.New("invalid syntax")
)

type NumError struct {
	Func string
	Num  string
	Err  error
}

func (e *NumError) Error() string {
	return "strconv." + e.Func + ": parsing " + Quote(e.Num) + ": " + e.Err.Error()
}

func (e *NumError) Unwrap() error { return e.Err }

// A status is how a native's parse went.
type status uint8

const (
	parsed status = iota
	badSyntax
	outOfRange
	badBase
	badBitSize
)

// failure copies the input, which would otherwise escape from every parser.
//
//go:noinline
func failure(function, input string, why status, base, bitSize int) error {
	err := &NumError{function, text.View(append([]byte(nil), input...)), ErrSyntax}
	switch why {
	case outOfRange:
		err.Err = ErrRange
	case badBase:
		err.Err = errors.New("invalid base " + Itoa(base))
	case badBitSize:
		err.Err = errors.New("invalid bit size " + Itoa(bitSize))
	}
	return err
}

func ParseBool(str string) (bool, error) {
	switch str {
	case "true", "True", "TRUE", "t", "T", "1":
		return true, nil
	case "false", "False", "FALSE", "f", "F", "0":
		return false, nil
	}
	return false, failure("ParseBool", str, badSyntax, 0, 0)
}

//go:noescape
func parseSigned(s string, base, bitSize int) (int64, status)

//go:noescape
func parseUnsigned(s string, base, bitSize int) (uint64, status)

//go:noescape
func parseFloatPrefix(s string, bitSize int) (f float64, length int, why status)

func Atoi(s string) (int, error) {
	i, why := parseSigned(s, 10, 0)
	if why != parsed {
		return int(i), failure("Atoi", s, why, 0, 0)
	}
	return int(i), nil
}

func ParseInt(s string, base int, bitSize int) (i int64, err error) {
	i, why := parseSigned(s, base, bitSize)
	if why != parsed {
		return i, failure("ParseInt", s, why, base, bitSize)
	}
	return i, nil
}

func ParseUint(s string, base int, bitSize int) (uint64, error) {
	u, why := parseUnsigned(s, base, bitSize)
	if why != parsed {
		return u, failure("ParseUint", s, why, base, bitSize)
	}
	return u, nil
}

func ParseFloat(s string, bitSize int) (float64, error) {
	f, length, why := parseFloatPrefix(s, bitSize)
	if length < len(s) {
		f, why = 0, badSyntax
	}
	if why != parsed {
		return f, failure("ParseFloat", s, why, 0, 0)
	}
	return f, nil
}

func ParseComplex(s string, bitSize int) (complex128, error) {
	number := s
	if n := len(s); n >= 2 && s[0] == '(' && s[n-1] == ')' {
		number = s[1 : n-1]
	}
	c, why := parseComplex(number, bitSize/2)
	if why != parsed {
		return c, failure("ParseComplex", s, why, 0, 0)
	}
	return c, nil
}

func parseComplex(s string, partSize int) (complex128, status) {
	first, length, why := parseFloatPrefix(s, partSize)
	rest := s[length:]
	switch {
	case why == badSyntax:
		return 0, why
	case rest == "":
		return complex(first, 0), why
	case rest == "i":
		return complex(0, first), why
	case rest[0] != '+' && rest[0] != '-':
		return 0, badSyntax
	case len(rest) > 1 && rest[0] == '+' && rest[1] != '+':
		rest = rest[1:] // What follows a plus may be NaN, or have a minus of its own.
	}
	second, length, whySecond := parseFloatPrefix(rest, partSize)
	if whySecond == badSyntax || rest[length:] != "i" {
		return 0, badSyntax
	}
	return complex(first, second), max(why, whySecond)
}
