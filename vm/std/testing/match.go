package testing

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode"
)

// search reports whether a regular expression matches somewhere in text, or what is wrong with it.
//
//go:noescape
func search(pattern, text string) (found bool, problem string)

// A filter is alternatives, each of which has a pattern per level of names. An empty one has no alternatives.
type filter [][]string

// parseFilter splits a flag's value at the bars and slashes that are outside brackets, and exits if it is malformed.
func parseFilter(flag, text string) filter {
	if text == "" {
		return nil
	}
	var all filter
	var levels []string
	start, parentheses, inClass := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == '(':
			parentheses++
		case c == ')':
			parentheses--
		case parentheses == 0 && (c == '/' || c == '|'):
			levels, start = append(levels, checkPattern(flag, len(levels), text[start:i])), i+1
			if c == '|' {
				all, levels = append(all, levels), nil
			}
		}
	}
	return append(all, append(levels, checkPattern(flag, len(levels), text[start:])))
}

func checkPattern(flag string, level int, pattern string) string {
	pattern = printable(pattern)
	if _, problem := search(pattern, ""); problem != "" {
		fmt.Fprintf(os.Stderr, "testing: invalid regexp for element %d of %s (%q): %s\n", level, flag, pattern, problem)
		os.Exit(1)
	}
	return pattern
}

// match says whether the levels of a name agree with an alternative, and whether that has no levels left over.
func (f filter) match(name string) (agrees, whole bool) {
	parts := strings.Split(name, "/")
alternatives:
	for _, levels := range f {
		for i := range min(len(levels), len(parts)) {
			if found, _ := search(levels[i], parts[i]); !found {
				continue alternatives
			}
		}
		agrees, whole = true, whole || len(parts) >= len(levels)
	}
	return agrees, whole
}

// A selection is the flags that choose what runs.
type selection struct{ run, skip filter }

// admits says whether to run a name, and whether for its own sake rather than only to reach its subtests.
func (s selection) admits(name string) (run, wanted bool) {
	if _, skipped := s.skip.match(name); skipped {
		return false, false
	} else if s.run == nil {
		return true, true
	}
	return s.run.match(name)
}

// printable makes a name one word.
func printable(name string) string {
	var word strings.Builder
	for _, r := range name {
		if unicode.IsSpace(r) {
			word.WriteByte('_')
		} else if strconv.IsPrint(r) {
			word.WriteRune(r)
		} else {
			word.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return word.String()
}

// child returns a node below c, with a name that none of its siblings has.
func (c *common) child(name string) common {
	if c.parent != nil {
		name = c.name + "/" + c.unique(printable(name))
	}
	return common{name: name, parent: c, creator: callers(), benchmark: c.benchmark, live: c.live}
}

func (c *common) unique(name string) string {
	printing.Lock()
	defer printing.Unlock()
	if c.subnames == nil {
		c.subnames = map[string]int{}
	}
	candidate := name
	for candidate == "" || c.subnames[candidate] > 0 {
		candidate = fmt.Sprintf("%s#%02d", name, c.subnames[name])
		c.subnames[name]++
	}
	c.subnames[candidate]++
	return candidate
}
