// Library functions whose objects are not just their result.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"
)

var (
	text     string
	sentence = "the quick brown fox jumps over the lazy dog"
	swapper  = strings.NewReplacer("a", "1", "o", "0")
	escaper  = strings.NewReplacer("<", "&lt;", "o", "&o;")
)

func count(name string, f func()) { fmt.Println(name, int(testing.AllocsPerRun(10, f))) }

func main() {
	count("quote 3", func() { text = strconv.Quote(sentence[:3]) })
	count("quote 4", func() { text = strconv.Quote(sentence[:4]) })
	count("quote 21", func() { text = strconv.Quote(sentence[:21]) })
	count("quote 22", func() { text = strconv.Quote(sentence[:22]) })
	count("quote escapes", func() { text = strconv.Quote("\n\n\n\n\n\n\n\n") })
	count("quote rune", func() { text = strconv.QuoteRune('x') })
	count("parse error", func() { _, err := strconv.Atoi(sentence[:5]); text = err.Error() })
	count("parse error of one byte", func() { _, err := strconv.Atoi(sentence[:1]); text = err.(*strconv.NumError).Num })
	count("one byte in upper case", func() { text = strings.ToUpper(sentence[:1]) })
	count("joined errors", func() { text = errors.Join(io.EOF, io.EOF, io.EOF).Error() })
	count("replace bytes", func() { text = swapper.Replace(sentence) })
	count("replace by strings", func() { text = escaper.Replace(sentence) })
	count("replace nothing", func() { text = escaper.Replace("xyz") })
	count("nested contexts", func() {
		parent, cancel := context.WithCancel(context.Background())
		_, cancelChild := context.WithCancel(parent)
		cancelChild()
		cancel()
	})
}
