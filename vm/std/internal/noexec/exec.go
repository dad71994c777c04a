// Package exec is what the standard library gets for os/exec. go/build and go/importer run the go command on some paths
// only, and report it when that fails, so the rest of them can work.
package exec

import (
	"errors"
	"io"
	"os"
)

var errNoProcesses = errors.New("goesc starts no child processes")

func refusal(name string) error { return &os.PathError{Op: "exec", Path: name, Err: errNoProcesses} }

func LookPath(file string) (string, error) { return "", refusal(file) }

// A Cmd can never be started.
type Cmd struct {
	Path, Dir      string
	Args, Env      []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Process        interface{ Kill() error }
}

func Command(name string, arg ...string) *Cmd {
	return &Cmd{Path: name, Args: append([]string{name}, arg...)}
}

func (c *Cmd) Environ() []string                  { return os.Environ() }
func (c *Cmd) Start() error                       { return refusal(c.Path) }
func (c *Cmd) Wait() error                        { return refusal(c.Path) }
func (c *Cmd) Run() error                         { return refusal(c.Path) }
func (c *Cmd) Output() ([]byte, error)            { return nil, refusal(c.Path) }
func (c *Cmd) CombinedOutput() ([]byte, error)    { return nil, refusal(c.Path) }
func (c *Cmd) StderrPipe() (io.ReadCloser, error) { return nil, refusal(c.Path) }

// ExitError is only ever looked for.
type ExitError struct {
	error
	Stderr []byte
}
