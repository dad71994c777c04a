package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// recordPrograms refreshes the expectations that exist, and adds none:
//
//	NAME.out      what NAME.go prints
//	NAME.inlined  the same, where inlining makes a difference; NAME.out is then for -gcflags=-l
//	NAME.err      how it fails: `exit N`, and a line of stderr
//
// In programs/escape it writes the lines of `-m -l` as comments, each on the line that it is about.
// In programs/inlining it writes those of `-m`, and the costs that `-m=2` adds.
func recordPrograms(root string, wanted *regexp.Regexp) {
	scratch := must(os.MkdirTemp("", "record"))
	defer os.RemoveAll(scratch)
	check(filepath.WalkDir(filepath.Join(root, "programs"), func(path string, _ fs.DirEntry, err error) error {
		stem, isGo := strings.CutSuffix(path, ".go")
		if err != nil || !isGo || !wanted.MatchString(must(filepath.Rel(root, path))) {
			return err
		}
		if folder := filepath.Base(filepath.Dir(path)); folder == "escape" || folder == "inlining" {
			annotate(path, scratch, folder == "inlining")
		}
		if exists(stem + ".inlined") {
			recordRun(stem, ".inlined", "", scratch)
			recordRun(stem, ".out", "-l", scratch)
		} else if exists(stem + ".out") {
			recordRun(stem, ".out", "", scratch)
		}
		return nil
	}))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func recordRun(stem, suffix, flags, scratch string) {
	binary := filepath.Join(scratch, "program")
	build := exec.Command("go", "build", "-gcflags="+flags, "-o", binary, filepath.Base(stem)+".go")
	// The program may import a package of the module around it.
	build.Dir = filepath.Dir(stem)
	if output, err := build.CombinedOutput(); err != nil {
		log.Printf("skipped %s.go, which Go refuses: %s", stem, output)
		return
	}
	var stdout, stderr bytes.Buffer
	run := exec.Command(binary)
	run.Dir, run.Stdout, run.Stderr = must(os.MkdirTemp(scratch, "run")), &stdout, &stderr
	run.Env = append(os.Environ(), "TZ=UTC")
	var failure *exec.ExitError
	if err := run.Run(); !errors.As(err, &failure) {
		check(err)
	}
	update(stem+suffix, stdout.Bytes())
	if failure != nil {
		recordFailure(stem+".err", failure.ExitCode(), strings.Split(stderr.String(), "\n"))
	} else if os.Remove(stem+".err") == nil {
		fmt.Println("removed", stem+".err")
	}
}

// recordFailure keeps the line that the file has chosen, if the program still prints it.
func recordFailure(path string, status int, stderr []string) {
	exit := fmt.Sprintf("exit %d\n", status)
	old, _ := os.ReadFile(path)
	if chosen, ok := strings.CutPrefix(string(old), exit); ok && slices.Contains(stderr, strings.TrimSuffix(chosen, "\n")) {
		return
	}
	crash := slices.IndexFunc(stderr, regexp.MustCompile(`^(panic|fatal error): `).MatchString)
	update(path, []byte(exit+stderr[max(crash, 0)]+"\n"))
}

var (
	annotation = regexp.MustCompile(`(?m)[ \t]*// escape: .*$`)
	message    = regexp.MustCompile(`(?m)^\./[^:]+:(\d+):(\d+): (.*)$`)
	cost       = regexp.MustCompile(`(?m)^\./[^:]+:(\d+):(\d+): (can.* cost \d+(?: exceeds budget \d+)?)`)
)

// annotate ends each line that has messages with `// escape: COLUMN: TEXT | COLUMN: TEXT`.
func annotate(path, scratch string, inlining bool) {
	source := must(format.Source(annotation.ReplaceAll(must(os.ReadFile(path)), nil)))
	check(os.WriteFile(filepath.Join(scratch, "main.go"), source, 0o666))
	find := func(pattern *regexp.Regexp, flags string) [][]string {
		return pattern.FindAllStringSubmatch(goCommand(scratch, "build", "-gcflags="+flags, "-o", "program", "main.go"), -1)
	}
	var matches [][]string
	if inlining {
		matches = append(find(message, "-m"), find(cost, "-m=2")...)
	} else {
		matches = find(message, "-m -l")
	}
	byLine := map[int][]string{}
	for _, match := range matches {
		line := must(strconv.Atoi(match[1]))
		byLine[line] = append(byLine[line], fmt.Sprintf("%4s: %s", match[2], match[3]))
	}
	lines := strings.Split(string(source), "\n")
	for line, messages := range byLine {
		slices.Sort(messages)
		messages = slices.Compact(messages)
		for i := range messages {
			messages[i] = strings.TrimSpace(messages[i])
		}
		lines[line-1] += " // escape: " + strings.Join(messages, " | ")
	}
	update(path, must(format.Source([]byte(strings.Join(lines, "\n")))))
}
