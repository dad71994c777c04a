package path

import (
	"errors"
	"unicode/utf8"
)

var ErrBadPattern = errors.New("syntax error in pattern")

func Match(pattern, name string) (matched bool, err error) {
	for rest, ok := pattern, true; rest != ""; {
		if rest, _, ok = matchTerm(rest, ""); !ok {
			return false, ErrBadPattern
		}
	}
	// Where to go on if the latest star must take one more byte. An earlier star never needs to.
	var afterStar, starEnd string
	starred := false
	for pattern != "" || name != "" {
		if pattern != "" && pattern[0] == '*' {
			pattern = pattern[1:]
			afterStar, starEnd, starred = pattern, name, true
			continue
		}
		if pattern != "" {
			if rest, width, _ := matchTerm(pattern, name); width > 0 {
				pattern, name = rest, name[width:]
				continue
			}
		}
		if !starred || starEnd == "" || starEnd[0] == '/' {
			return false, nil
		}
		starEnd = starEnd[1:]
		pattern, name = afterStar, starEnd
	}
	return true, nil
}

// matchTerm reads one term, and says how many bytes of name it matches, which is zero if it does not.
func matchTerm(pattern, name string) (rest string, width int, wellFormed bool) {
	first, width := utf8.DecodeRuneInString(name)
	switch pattern[0] {
	case '?':
		if first == '/' {
			width = 0
		}
		return pattern[1:], width, true
	case '[':
		rest, member, wellFormed := matchClass(pattern[1:], first)
		if !member {
			width = 0
		}
		return rest, width, wellFormed
	case '\\':
		if pattern = pattern[1:]; pattern == "" {
			return "", 0, false
		}
	}
	if name != "" && name[0] == pattern[0] {
		return pattern[1:], 1, true
	}
	return pattern[1:], 0, true
}

// matchClass reads from after an opening bracket to after the closing one.
func matchClass(class string, r rune) (rest string, member, wellFormed bool) {
	negated := class != "" && class[0] == '^'
	if negated {
		class = class[1:]
	}
	for {
		low, rest := cutBound(class)
		high := low
		if rest != "" && rest[0] == '-' {
			high, rest = cutBound(rest[1:])
		}
		if rest == "" {
			return "", false, false
		}
		member = member || low <= r && r <= high
		if class = rest; class[0] == ']' {
			return class[1:], member != negated, true
		}
	}
}

// cutBound reads one end of a range. Something must follow it, so an empty rest means a bad pattern.
func cutBound(class string) (bound rune, rest string) {
	if class == "" || class[0] == '-' || class[0] == ']' {
		return 0, ""
	} else if class[0] == '\\' {
		class = class[1:]
	}
	bound, width := utf8.DecodeRuneInString(class)
	if bound == utf8.RuneError && width <= 1 {
		return 0, ""
	}
	return bound, class[width:]
}
