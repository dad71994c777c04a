package fmt

import (
	"strings"
	"unicode/utf8"
)

// maxScanWidth bounds the width of a verb, as it is bounded in printing.
const maxScanWidth = 1e6

// follow scans the input as the format directs.
func (s *scanner) follow(format string, a []any) {
	for inText := false; format != ""; {
		r, size := utf8.DecodeRuneInString(format)
		wasInText := inText
		inText = true
		switch {
		case !isWordRune(r):
			rest := strings.TrimLeftFunc(format, func(r rune) bool { return !isWordRune(r) })
			s.matchSpace(format[:len(format)-len(rest)])
			format = rest
		case format == "%":
			fail("missing verb: % at end of format string")
		case r != '%' && s.matchRune(r):
			format = format[size:]
		case strings.HasPrefix(format, "%%") && s.matchRune('%'):
			format = format[2:]
		case r != '%' || strings.HasPrefix(format, "%%") && wasInText:
			fail("input does not match format")
		default:
			// Right after a verb, %% is a verb too, and so may skip space.
			format, inText = s.followVerb(format[1:], a), false
		}
	}
	if s.stored < len(a) {
		fail("too many operands")
	}
}

// matchRune consumes r if it is next.
func (s *scanner) matchRune(r rune) bool {
	matches := s.needNext() == r
	if !matches {
		s.UnreadRune()
	}
	return matches
}

// matchSpace consumes the input for a run of white space in the format.
func (s *scanner) matchSpace(run string) {
	newlines := strings.Count(run, "\n")
	for range newlines {
		if r := s.afterBlanks(); r != '\n' && r != endOfInput {
			fail("newline in format does not match input")
		}
	}
	if run[len(run)-1] == '\n' {
		return
	}
	if newlines == 0 {
		switch r := s.next(); {
		case r == '\n':
			fail("newline in input does not match format")
		case r != endOfInput && !isBlank(r):
			fail("expected space in input to match format")
		}
	}
	s.putBack(s.afterBlanks())
}

// followVerb scans for the directive whose text after the % starts format, and returns the rest.
func (s *scanner) followVerb(format string, a []any) string {
	width, format := cutWidth(format)
	verb, size := utf8.DecodeRuneInString(format)
	if verb != 'c' {
		s.skipSpace()
	}
	if verb == '%' {
		s.needMore()
		if !s.take("%") {
			fail("missing literal %")
		}
		return format[size:]
	}
	if s.stored == len(a) {
		fail("too few operands for format '%" + format + "'")
	}
	s.width, s.allowed = width, width
	s.store(a[s.stored], verb)
	s.width, s.allowed = noLimit, noLimit
	return format[size:]
}

// cutWidth splits off a leading number, short of the last byte. One that is too large swallows the format.
func cutWidth(format string) (width int, rest string) {
	digits := 0
	for ; digits < len(format)-1 && digitValue(rune(format[digits])) < 10; digits++ {
		if width > maxScanWidth {
			return noLimit, ""
		}
		width = width*10 + int(format[digits]-'0')
	}
	if digits == 0 {
		return noLimit, format
	}
	return width, format[digits:]
}
