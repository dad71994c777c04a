// Package testenv tells the standard library's own tests what goesc can do. A test that needs a process, cgo, a network
// or a second thread is skipped.
package testenv

import (
	"errors"
	exec "internal/noexec"
	"io/fs"
	"runtime"
	"syscall"
	"testing"
)

// Builder names the Go project's build machine that runs the test. This is none.
func Builder() string { return "" }

func GOROOT(t testing.TB) string { return runtime.GOROOT() }

func CPUIsSlow() bool          { return true }
func HasCGO() bool             { return false }
func HasExternalNetwork() bool { return false }
func HasGoBuild() bool         { return false }
func HasGoRun() bool           { return false }
func HasLink() bool            { return true }
func HasParallelism() bool     { return false }
func HasSymlink() bool         { return true }
func OptimizationOff() bool    { return false }

// These skip a test that lacks something which goesc always has.

func MustHaveLink(t testing.TB)          {}
func MustHaveSource(t testing.TB)        {}
func MustHaveSymlink(t testing.TB)       {}
func SkipIfOptimizationOff(t testing.TB) {}

func MustHaveCGO(t testing.TB)             { t.Skip("goesc has no cgo") }
func MustHaveExternalNetwork(t testing.TB) { t.Skip("goesc has no networking") }
func MustHaveParallelism(t testing.TB)     { t.Skip("goesc runs on one thread") }
func SkipFlaky(t testing.TB, issue int)    { t.Skipf("flaky: see https://go.dev/issue/%d", issue) }

func SkipIfShortAndSlow(t testing.TB) {
	if testing.Short() {
		t.Skip("too slow for an interpreter in short mode")
	}
}

func ParallelOn64Bit(t *testing.T) { t.Parallel() }

func SyscallIsNotSupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EINVAL)
}

func MustHaveExec(t testing.TB)                  { t.Skip("goesc starts no child processes") }
func MustHaveExecPath(t testing.TB, path string) { MustHaveExec(t) }
func MustHaveGoBuild(t testing.TB)               { MustHaveExec(t) }
func MustHaveGoRun(t testing.TB)                 { MustHaveExec(t) }

func GoTool() (string, error) { return exec.LookPath("go") }

// These skip the test, so they never return.

func GoToolPath(t testing.TB) string                              { MustHaveExec(t); return "" }
func Executable(t testing.TB) string                              { MustHaveExec(t); return "" }
func Command(t testing.TB, name string, args ...string) *exec.Cmd { MustHaveExec(t); return nil }

func CleanCmdEnv(cmd *exec.Cmd) *exec.Cmd { return cmd }
