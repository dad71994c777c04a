package strconv

// An unescaped says which characters a literal shows as they are.
type unescaped uint8

const (
	printable unescaped = iota
	ascii
	graphic
)

//go:noescape
func quotedText(s string, keep unescaped) []byte

func quotedRuneText(r rune, keep unescaped) []byte

// A literal is built in a buffer and then copied, which costs what it does in Go: half as much again as the text fits.
func quotedString(s string, keep unescaped) string {
	buffer := make([]byte, 0, len(s)+len(s)/2)
	return string(append(buffer, quotedText(s, keep)...))
}

func quotedRuneString(r rune, keep unescaped) string {
	return string(append([]byte(nil), quotedRuneText(r, keep)...))
}

func Quote(s string) string { return quotedString(s, printable) }

func QuoteRune(r rune) string { return quotedRuneString(r, printable) }

func AppendQuote(dst []byte, s string) []byte { return append(dst, quotedText(s, printable)...) }

func AppendQuoteRune(dst []byte, r rune) []byte { return append(dst, quotedRuneText(r, printable)...) }

func QuoteToASCII(s string) string { return quotedString(s, ascii) }

func QuoteRuneToASCII(r rune) string { return quotedRuneString(r, ascii) }

func AppendQuoteToASCII(dst []byte, s string) []byte { return append(dst, quotedText(s, ascii)...) }

func AppendQuoteRuneToASCII(dst []byte, r rune) []byte {
	return append(dst, quotedRuneText(r, ascii)...)
}

func QuoteToGraphic(s string) string { return quotedString(s, graphic) }

func QuoteRuneToGraphic(r rune) string { return quotedRuneString(r, graphic) }

func AppendQuoteToGraphic(dst []byte, s string) []byte { return append(dst, quotedText(s, graphic)...) }

func AppendQuoteRuneToGraphic(dst []byte, r rune) []byte {
	return append(dst, quotedRuneText(r, graphic)...)
}

func IsPrint(r rune) bool
func IsGraphic(r rune) bool

//go:noescape
func CanBackquote(s string) bool

// literalLength measures the literal that starts s, and is 0 if there is none.
//
//go:noescape
func literalLength(s string) int

// literalValue lends the value of the literal that is all of s.
//
//go:noescape
func literalValue(s string) (value []byte, ok bool)

// literalChar reads one element of a literal's body. Its length is 0 if there is none.
//
//go:noescape
func literalChar(s string, quote byte) (value rune, multibyte bool, length int)

func QuotedPrefix(s string) (string, error) {
	if n := literalLength(s); n > 0 {
		return s[:n], nil
	}
	return "", ErrSyntax
}

func Unquote(s string) (string, error) {
	value, ok := literalValue(s)
	if !ok {
		return "", ErrSyntax
	}
	if body := s[1 : len(s)-1]; body == string(value) {
		return body, nil
	}
	return string(value), nil
}

func UnquoteChar(s string, quote byte) (value rune, multibyte bool, tail string, err error) {
	value, multibyte, length := literalChar(s, quote)
	if length == 0 {
		return 0, false, "", ErrSyntax
	}
	return value, multibyte, s[length:], nil
}
