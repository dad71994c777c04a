// Package testing runs tests, benchmarks, examples and the seeds of fuzz tests, and reports as go test does.
package testing

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"strings"
	"time"
	"unicode"
)

type TB interface {
	ArtifactDir() string
	Attr(key, value string)
	Chdir(dir string)
	Cleanup(func())
	Context() context.Context
	Error(args ...any)
	Errorf(format string, args ...any)
	Fail()
	FailNow()
	Failed() bool
	Fatal(args ...any)
	Fatalf(format string, args ...any)
	Helper()
	Log(args ...any)
	Logf(format string, args ...any)
	Name() string
	Output() io.Writer
	Setenv(key, value string)
	Skip(args ...any)
	SkipNow()
	Skipf(format string, args ...any)
	Skipped() bool
	TempDir() string
	private()
}

// A common is one node in the tree of tests, or of benchmarks. The root has no name and no parent.
type common struct {
	name      string
	parent    *common
	creator   []uintptr // the stack that started it
	benchmark bool
	live      bool // its log goes straight to stdout

	failed, skipped bool
	ended           bool // its function returned, or left by FailNow or SkipNow
	done            bool // it has been reported
	parallel        bool
	exclusive       bool // it has changed the process, so it may not become parallel
	started         time.Time
	duration        time.Duration

	log      []byte // lines for its report, indented as if it were at the top
	partial  []byte // an unfinished line from Output
	helpers  map[callSite]bool
	cleanups []cleanup
	cleaning []uintptr // the stack that registered the running cleanup
	subnames map[string]int

	context     context.Context
	cancel      context.CancelFunc
	tempDir     string
	tempDirs    int
	artifactDir string
}

type cleanup struct {
	run     func()
	creator []uintptr
}

// private keeps other packages from implementing TB, except by embedding it.
func (c *common) private() {}

func (c *common) Name() string  { return c.name }
func (c *common) Failed() bool  { return c.failed }
func (c *common) Skipped() bool { return c.skipped }

func (c *common) Log(args ...any)                   { c.logHere(fmt.Sprintln(args...)) }
func (c *common) Logf(format string, args ...any)   { c.logHere(fmt.Sprintf(format, args...)) }
func (c *common) Error(args ...any)                 { c.Log(args...); c.Fail() }
func (c *common) Errorf(format string, args ...any) { c.Logf(format, args...); c.Fail() }
func (c *common) Fatal(args ...any)                 { c.Log(args...); c.FailNow() }
func (c *common) Fatalf(format string, args ...any) { c.Logf(format, args...); c.FailNow() }
func (c *common) Skip(args ...any)                  { c.Log(args...); c.SkipNow() }
func (c *common) Skipf(format string, args ...any)  { c.Logf(format, args...); c.SkipNow() }

func (c *common) Fail() {
	if c.done {
		panic("Fail in goroutine after " + c.name + " has completed")
	}
	for ; c != nil; c = c.parent {
		c.failed = true
	}
}

func (c *common) FailNow() {
	c.Fail()
	c.ended = true
	runtime.Goexit()
}

func (c *common) SkipNow() {
	c.skipped, c.ended = true, true
	runtime.Goexit()
}

func (c *common) Attr(key, value string) {
	if strings.ContainsFunc(key, unicode.IsSpace) {
		c.Errorf("disallowed whitespace in attribute key %q", key)
	} else if strings.ContainsAny(value, "\r\n") {
		c.Errorf("disallowed newline in attribute value %q", value)
	} else if c.live {
		announce(c.name, "=== ATTR  "+c.name+" "+key+" "+value+"\n")
	}
}

func (c *common) Cleanup(f func()) {
	entry := cleanup{f, callers()}
	c.cleanups = append(c.cleanups, entry)
}

// cleanUp runs every cleanup, even if some panic or end the goroutine.
func (c *common) cleanUp() {
	if c.cancel != nil {
		c.cancel()
	}
	if last := len(c.cleanups) - 1; last >= 0 {
		next := c.cleanups[last]
		c.cleanups, c.cleaning = c.cleanups[:last], next.creator
		defer c.cleanUp()
		next.run()
	} else {
		c.cleaning = nil
	}
}

func (c *common) Context() context.Context {
	if c.context == nil {
		made, cancel := context.WithCancel(context.Background())
		// Another goroutine may have asked meanwhile.
		if c.context == nil {
			c.context, c.cancel = made, cancel
		}
		if c.cleaning != nil || c.done {
			c.cancel()
		}
	}
	return c.context
}

func (c *common) must(what string, err error) {
	if err != nil {
		c.Fatalf("%s: %v", what, err)
	}
}

func (c *common) TempDir() string {
	if c.tempDir == "" {
		dir, err := os.MkdirTemp(os.Getenv("GOTMPDIR"), fileName(c.name))
		c.must("TempDir", err)
		c.tempDir = dir
		c.Cleanup(func() {
			c.tempDir = ""
			if err := os.RemoveAll(dir); err != nil {
				c.Errorf("TempDir RemoveAll cleanup: %v", err)
			}
		})
	}
	c.tempDirs++
	dir := fmt.Sprintf("%s/%03d", c.tempDir, c.tempDirs)
	c.must("TempDir", os.Mkdir(dir, 0o777))
	return dir
}

// fileName keeps the start of a test's name, without what paths and patterns give a meaning to.
func fileName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune("-_.,#=@+", r) {
			return r
		}
		return -1
	}, name[:min(len(name), 64)])
}

func (c *common) ArtifactDir() string {
	if c.artifactDir == "" {
		c.artifactDir = c.TempDir()
	}
	return c.artifactDir
}

const parallelConflict = "testing: test using t.Setenv, t.Chdir, or cryptotest.SetGlobalRandom can not use t.Parallel"

func (c *common) claimProcess() {
	for above := c; above != nil; above = above.parent {
		if above.parallel {
			panic(parallelConflict)
		}
	}
	c.exclusive = true
}

func (c *common) Setenv(key, value string) {
	c.claimProcess()
	old, wasSet := os.LookupEnv(key)
	c.must("cannot set environment variable", os.Setenv(key, value))
	c.Cleanup(func() {
		if wasSet {
			os.Setenv(key, old)
		} else {
			os.Unsetenv(key)
		}
	})
}

func (c *common) Chdir(dir string) {
	c.claimProcess()
	old, err := os.Open(".")
	c.must("Chdir", err)
	c.Cleanup(func() {
		defer old.Close()
		if err := old.Chdir(); err != nil {
			panic("testing.Chdir: " + err.Error())
		}
	})
	c.must("Chdir", os.Chdir(dir))
	if !path.IsAbs(dir) {
		dir, err = os.Getwd()
		c.must("Chdir", err)
	}
	c.Setenv("PWD", dir)
}
