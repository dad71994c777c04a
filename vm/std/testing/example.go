package testing

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

type InternalExample struct {
	Name      string
	F         func()
	Output    string
	Unordered bool
}

func (e InternalExample) run() (passed bool) {
	c := common{name: e.Name, parent: new(common), live: options.verbose}
	if c.live {
		announce(c.name, "=== RUN   "+c.name+"\n")
	}
	restore, start := captureStdout(), time.Now()
	defer func() {
		c.duration = time.Since(start)
		c.log = []byte(e.complaint(restore()))
		c.failed = len(c.log) > 0 || !c.ended
		c.report()
		passed = !c.failed
		if failure := recover(); failure != nil {
			panic(failure)
		} else if !c.ended {
			panic(errGoexit)
		}
	}()
	e.F()
	c.ended = true
	return
}

// captureStdout collects what is written to os.Stdout until restore is called.
func captureStdout() (restore func() string) {
	r, w, err := os.Pipe()
	if err != nil {
		panic(err)
	}
	captured, original := make(chan []byte), os.Stdout
	go func() {
		defer r.Close()
		text, err := io.ReadAll(r)
		if err != nil {
			panic(err)
		}
		captured <- text
	}()
	os.Stdout = w
	return func() string {
		os.Stdout = original
		w.Close()
		return string(<-captured)
	}
}

func (e InternalExample) complaint(printed string) string {
	got, want := strings.TrimSpace(printed), strings.TrimSpace(e.Output)
	if e.Unordered && !slices.Equal(sortedLines(got), sortedLines(want)) {
		return fmt.Sprintf("got:\n%s\nwant (unordered):\n%s\n", printed, e.Output)
	} else if !e.Unordered && got != want {
		return fmt.Sprintf("got:\n%s\nwant:\n%s\n", got, want)
	}
	return ""
}

func sortedLines(text string) []string { return slices.Sorted(strings.SplitSeq(text, "\n")) }
