// Splits text into words, and indexes them in a trie and in maps of slices.
package main

import (
	"bufio"
	"fmt"
	"sort"
	"strings"
	"unicode"
)

type trie struct {
	children map[rune]*trie
	count    int
}

func (t *trie) add(word string) {
	for _, r := range word {
		if t.children[r] == nil {
			t.children[r] = &trie{children: map[rune]*trie{}}
		}
		t = t.children[r]
	}
	t.count++
}

func (t *trie) total() int {
	sum := t.count
	for _, child := range t.children {
		sum += child.total()
	}
	return sum
}

func words(line string) (found []string) {
	var word strings.Builder
	for _, r := range line + " " {
		if unicode.IsLetter(r) {
			word.WriteRune(unicode.ToLower(r))
		} else if word.Len() > 0 {
			found = append(found, word.String())
			word.Reset()
		}
	}
	return found
}

func main() {
	parts := strings.Split("An,der,Über,so,ma,TI,que,lø,ver,ing, , , ,. ,; ", ",")
	var text strings.Builder
	for i, seed := 1, 1; i <= 900000; i++ {
		seed = seed * 48271 % 2147483647
		text.WriteString(parts[seed%len(parts)])
		if i%30 == 0 {
			text.WriteByte('\n')
		}
	}
	root, lines := &trie{children: map[rune]*trie{}}, map[string][]int{}
	scanner := bufio.NewScanner(strings.NewReader(text.String()))
	for number := 0; scanner.Scan(); number++ {
		for _, word := range words(strings.TrimSpace(scanner.Text())) {
			root.add(word)
			lines[word] = append(lines[word], number)
		}
	}
	var common []string
	for word, numbers := range lines {
		if len(numbers) > 500 && !strings.Contains(word, "ø") {
			common = append(common, word)
		}
	}
	sort.Strings(common)
	fmt.Println(len(lines), root.children['ü'].total(), strings.Join(common[:5], " "))
}
