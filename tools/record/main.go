// Record refreshes what the project has recorded from Go, using the `go` on PATH.
//
//	go run -C tools/record . library              parameter summaries and inlining costs of the built-in packages
//	go run -C tools/record . programs [PATTERN]   expected results of the programs whose path matches PATTERN
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("record: ")
	root := must(filepath.Abs("../.."))
	switch args := os.Args[1:]; {
	case len(args) == 1 && args[0] == "library":
		recordLibrary(root)
	case len(args) == 1 && args[0] == "programs":
		recordPrograms(root, regexp.MustCompile(""))
	case len(args) == 2 && args[0] == "programs":
		recordPrograms(root, must(regexp.Compile(args[1])))
	default:
		log.Fatal("usage: go run -C tools/record . library | programs [PATTERN]")
	}
}

// goCommand runs the go command in dir, and returns all that it printed.
func goCommand(dir string, args ...string) string {
	command := exec.Command("go", args...)
	command.Dir = dir
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH=amd64", "GOFLAGS=")
	output, err := command.CombinedOutput()
	if err != nil {
		log.Fatalf("go %s: %v\n%s", args[0], err, output)
	}
	return string(output)
}

// update writes a file, and says so, if that changes it.
func update(path string, content []byte) {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return
	}
	check(os.WriteFile(path, content, 0o666))
	fmt.Println("wrote", path)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
