package testing

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
)

const indent = "    "

// printing guards the logs and the variables below.
var printing sync.Mutex

// stdout is where reports go, whatever a test does to os.Stdout.
var stdout *os.File

// speaker is the test that the latest line was about.
var speaker string

// announce prints lines that say which test they are about.
func announce(name, text string) {
	printing.Lock()
	defer printing.Unlock()
	speaker = name
	stdout.WriteString(text)
}

// addLine puts a whole line in the log. The caller holds printing.
func (c *common) addLine(line []byte) {
	if !c.live {
		c.log = append(append(c.log, indent...), line...)
		return
	}
	if !c.benchmark && speaker != c.name && speaker != "" {
		stdout.WriteString("=== NAME  " + c.name + "\n")
	}
	speaker = c.name
	stdout.WriteString(indent + string(line))
}

// endLine finishes what Output has begun. The caller holds printing.
func (c *common) endLine() {
	if len(c.partial) > 0 {
		c.addLine(append(c.partial, '\n'))
		c.partial = nil
	}
}

// listener returns the nearest test that can still take output.
func (c *common) listener(misuse, detail string) *common {
	for above := c; above != nil; above = above.parent {
		if !above.done && (above.parent != nil || above == c) {
			return above
		}
	}
	panic(misuse + " after " + c.name + " has completed" + detail)
}

func (c *common) logHere(message string) {
	message = strings.TrimSuffix(message, "\n")
	to := c.listener("Log in goroutine", ": "+message)
	text := c.place() + ": " + strings.ReplaceAll(message, "\n", "\n"+indent) + "\n"
	printing.Lock()
	defer printing.Unlock()
	to.endLine()
	for line := range strings.Lines(text) {
		to.addLine([]byte(line))
	}
}

type outputWriter struct{ c *common }

func (c *common) Output() io.Writer { return outputWriter{c.listener("Output called", "")} }

func (w outputWriter) Write(p []byte) (int, error) {
	to := w.c.listener("Write called", "")
	printing.Lock()
	defer printing.Unlock()
	for line := range bytes.Lines(p) {
		if to.partial = append(to.partial, line...); line[len(line)-1] == '\n' {
			to.addLine(to.partial)
			to.partial = to.partial[:0]
		}
	}
	return len(p), nil
}

// report hands the verdict and the log to the parent, or prints them at the top.
func (c *common) report() {
	printing.Lock()
	defer printing.Unlock()
	c.endLine()
	verdict := "PASS"
	if c.failed {
		verdict = "FAIL"
	} else if !c.live {
		return
	} else if c.skipped {
		verdict = "SKIP"
	}
	text := fmt.Sprintf("--- %s: %s (%.2fs)\n%s", verdict, c.name, c.duration.Seconds(), c.log)
	if c.log = nil; c.parent.parent == nil {
		speaker = c.name
		stdout.WriteString(text)
		return
	}
	for line := range strings.Lines(text) {
		c.parent.log = append(append(c.parent.log, indent...), line...)
	}
}

// A callSite has room for the wrapper of a promoted method, and for the caller above it.
type callSite [2]uintptr

func (c *common) Helper() {
	var site callSite
	if runtime.Callers(2, site[:]); c.helpers == nil {
		c.helpers = map[callSite]bool{}
	}
	c.helpers[site] = true
}

func callers() []uintptr {
	stack := make([]uintptr, 50)
	return stack[:runtime.Callers(2, stack)]
}

// userFrames leaves out the frames by which this package calls the user's code, or is called by it.
func userFrames(stack []uintptr) (found []runtime.Frame) {
	for frames, more := runtime.CallersFrames(stack), len(stack) > 0; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.Function == "testing.(*common).cleanUp" {
			break
		}
		if owner, _, _ := strings.Cut(frame.Function, "."); owner != "testing" && owner != "reflect" && owner != "runtime" {
			found = append(found, frame)
		}
	}
	return found
}

func (c *common) isHelper(function string) bool {
	for site := range c.helpers {
		if frames := userFrames(slices.DeleteFunc(site[:], func(pc uintptr) bool { return pc == 0 })); len(frames) > 0 {
			if frames[0].Function == function {
				return true
			}
		}
	}
	return false
}

// place returns the file and line that a message is charged to: the nearest call that is not in a helper. The search goes
// on from a cleanup to where it was registered, and from a subtest to where it was run.
func (c *common) place() string {
	blamed := runtime.Frame{File: "testing.go", Line: 1}
	frames := append(userFrames(callers()), userFrames(c.cleaning)...)
search:
	for {
		for _, blamed = range frames {
			if !c.isHelper(blamed.Function) {
				break search
			}
		}
		if c.parent == nil || c.parent.parent == nil {
			break
		}
		frames, c = userFrames(c.creator), c.parent
	}
	if !options.fullPath {
		blamed.File = path.Base(blamed.File)
	}
	return fmt.Sprintf("%s:%d", blamed.File, blamed.Line)
}
