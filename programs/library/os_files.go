// Files and directories, with the words of their errors.
package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func files() {
	f := must(os.Create("a"))
	fmt.Println(f.WriteString("hello, world"))
	fmt.Println(f.WriteAt([]byte("J"), 0))
	fmt.Println(f.Seek(-5, io.SeekEnd))
	fmt.Printf("%s\n", must(io.ReadAll(f)))
	fmt.Println(f.ReadAt(make([]byte, 9), 7))
	fmt.Println(f.Truncate(5), f.Chmod(0o640|os.ModeSetgid), f.Sync(), f.SetDeadline(time.Now()))
	fmt.Println(f.Close(), f.Close())
	fmt.Println(f.Write([]byte("x")))
	fmt.Println(f.Read(make([]byte, 1)))

	fmt.Println(os.Chtimes("a", time.Time{}, time.Unix(1e9, 5)))
	info := must(os.Stat("a"))
	fmt.Println(info.Name(), info.Size(), info.Mode(), info.ModTime().UTC(), info.Sys().(*syscall.Stat_t).Nlink)
	fmt.Println(must(os.Open("a")).Write([]byte("x")))

	_, err := os.Open("missing")
	fmt.Println(err, os.IsNotExist(err), errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOENT))
	_, err = os.OpenFile("a", os.O_CREATE|os.O_EXCL, 0o666)
	fmt.Println(err, os.IsExist(err))
	_, err = os.Open("nul\x00")
	fmt.Printf("%q\n", err)
	fmt.Println((*os.File)(nil).Write(nil))
}

func directories() {
	fmt.Println(os.MkdirAll("d/e//f/", 0o777), os.MkdirAll("a/b/c", 0o777), os.WriteFile("d/e/é.txt", []byte("x"), 0o666))
	fmt.Println(os.Symlink("d", "link"), must(os.Readlink("link")), os.Link("a", "d/twin"))
	fmt.Println(os.SameFile(must(os.Stat("a")), must(os.Stat("link/twin"))), must(os.Lstat("link")).Mode().Type())
	fmt.Println(os.ReadDir("."))
	fmt.Println(os.ReadDir("a"))
	fmt.Println(os.Remove("d"), os.Rename("a", "d"), os.RemoveAll("d/."))

	dir := must(os.Open("d"))
	fmt.Println(len(must(dir.Readdirnames(1))), len(must(dir.Readdir(5))))
	fmt.Println(dir.ReadDir(1))
	dir.Seek(0, io.SeekStart)
	fmt.Println(len(must(dir.ReadDir(-1))))

	fmt.Println(os.CopyFS("copy", os.DirFS("d")))
	fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, err error) error {
		if fmt.Println(path, entry.IsDir(), err); path == "d/e" {
			return fs.SkipDir
		}
		return nil
	})
	sub := must(fs.Sub(os.DirFS("."), "copy"))
	fmt.Println(fs.Glob(sub, "*/*.t?t"))
	fmt.Println(fs.Glob(sub, "["))
	fmt.Println(fs.ReadFile(sub, "missing"))

	// Removing a link leaves what it leads to.
	fmt.Println(os.RemoveAll("link/"), os.RemoveAll("copy"), os.RemoveAll("copy"))
	fmt.Println(os.ReadDir("d"))
}

func confined() {
	root := must(os.OpenRoot("d"))
	fmt.Println(root.Symlink("../a", "out"), root.Symlink("e/../twin", "in"), root.Symlink("loop", "loop"))
	for _, name := range []string{"in", "e/f/../../twin", "out", "../a", "e/../../a", "/", "loop", "twin/", ""} {
		data, err := root.ReadFile(name)
		fmt.Printf("%q %v\n", data, err)
	}
	fmt.Println(root.MkdirAll("x/y", 0o777), root.Rename("twin", "x/y/z"), root.Rename("x", "../x"))
	fmt.Println(must(must(fs.ReadDir(root.FS(), "x/y"))[0].Info()).Size())
	fmt.Println(root.RemoveAll("x"), root.RemoveAll("."), root.Close())
	fmt.Println(root.Open("e"))
}

func main() {
	dir := must(os.MkdirTemp("", "files-*"))
	defer os.RemoveAll(dir)
	must(0, os.Chdir(dir))
	files()
	directories()
	confined()

	fmt.Println(os.Setenv("GREETING", "a=b"), os.Setenv("a=b", ""), os.ExpandEnv("$GREETING ${GREETING}! $ ${} $1"))
	os.Unsetenv("GREETING")
	fmt.Println(os.LookupEnv("GREETING"))
}
