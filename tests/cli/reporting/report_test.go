// Tests that pass, fail, skip and pause. The .out files beside this are go test's reports of them, with each time as T.
package report

import (
	"fmt"
	"os"
	"testing"
)

func helper(t *testing.T) {
	t.Helper()
	t.Error("helped\nsecond line")
}

func TestPasses(t *testing.T) {
	t.Log("fine")
	t.Attr("key", "value")
	fmt.Fprint(t.Output(), "one ")
	fmt.Fprint(t.Output(), "line\nand a half")
}

func TestSubtests(t *testing.T) {
	t.Run("a b", func(t *testing.T) {
		helper(t)
		t.Run("deep", func(t *testing.T) { t.Fatal("stop"); t.Log("not reached") })
	})
	t.Run("a b", func(t *testing.T) { t.Skip("skipped") })
	t.Run("", helper)
	t.Log("after")
}

func TestCleanups(t *testing.T) {
	var dir string
	t.Run("inner", func(t *testing.T) {
		dir = t.TempDir()
		t.Chdir(dir)
		t.Setenv("WORD", "set")
		context := t.Context()
		t.Cleanup(func() { t.Log("second:", os.Getenv("WORD"), context.Err()) })
		t.Cleanup(func() { t.Helper(); t.Fatal("first") })
	})
	_, err := os.Stat(dir)
	t.Log(os.IsNotExist(err), os.Getenv("WORD") == "", testing.Testing())
}

func TestParallel(t *testing.T) {
	t.Cleanup(func() { t.Log("cleanup") })
	t.Run("paused", func(t *testing.T) { t.Parallel(); t.Error("late") })
	t.Log("end of body")
}

func FuzzSeeds(f *testing.F) {
	f.Add([]byte("a"), 1, 'r', 2.0)
	f.Fuzz(func(t *testing.T, b []byte, n int, r rune, x float64) {
		if t.Log(b, n, r, x); n < 0 {
			t.Fail()
		}
	})
}

func Example_wrong() {
	fmt.Println("a")
	// Output: b
}

func Example_unordered() {
	fmt.Println("b\nc")
	// Unordered output:
	// a
	// b
}
