// Package embed gives access to the files that //go:embed directives name.
package embed

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An FS is a read-only tree of files. Its zero value is empty.
type FS struct{ root *node }

// A node is a file or a directory, and also describes itself as an fs.FileInfo and an fs.DirEntry.
type node struct {
	name     string
	data     string
	isDir    bool
	children []*node // sorted by name
}

// WithFiles is how goesc initialises a variable under //go:embed. Each file in the archive is its path, a NUL, its
// length, a NUL and its bytes.
func (FS) WithFiles(archive string) FS {
	root := &node{name: ".", isDir: true}
	for archive != "" {
		name, rest, _ := strings.Cut(archive, "\x00")
		digits, rest, _ := strings.Cut(rest, "\x00")
		length, _ := strconv.Atoi(digits)
		at := root
		for _, part := range strings.Split(name, "/") {
			i, found := at.search(part)
			if !found {
				at.children = slices.Insert(at.children, i, &node{name: part, isDir: true})
			}
			at = at.children[i]
		}
		at.isDir, at.data, archive = false, rest[:length], rest[length:]
	}
	return FS{root}
}

func (n *node) search(name string) (int, bool) {
	return slices.BinarySearchFunc(n.children, name, func(child *node, name string) int {
		return strings.Compare(child.name, name)
	})
}

func (f FS) find(name string) *node {
	switch {
	case name == "." && f.root == nil:
		return &node{name: ".", isDir: true}
	case name == ".":
		root := *f.root // As in Go, only what the FS points to may be kept.
		return &root
	case !fs.ValidPath(name):
		return nil
	}
	if parent := f.find(path.Dir(name)); parent != nil {
		if i, found := parent.search(path.Base(name)); found {
			return parent.children[i]
		}
	}
	return nil
}

// Open opens a file, which can also Seek and ReadAt, or a directory.
func (f FS) Open(name string) (fs.File, error) {
	switch n := f.find(name); {
	case n == nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	case n.isDir:
		return &directory{opened{n}, name, n.children}, nil
	default:
		return &file{opened{n}, strings.NewReader(n.data)}, nil
	}
}

// ReadDir lists a directory, sorted by name.
func (f FS) ReadDir(name string) ([]fs.DirEntry, error) {
	found, err := f.Open(name)
	if err != nil {
		return nil, err
	}
	if dir, ok := found.(*directory); ok {
		return dir.ReadDir(-1)
	}
	return nil, &fs.PathError{Op: "read", Path: name, Err: errors.New("not a directory")}
}

// ReadFile returns a copy of a file's bytes.
func (f FS) ReadFile(name string) ([]byte, error) {
	found, err := f.Open(name)
	if err != nil {
		return nil, err
	}
	if file, ok := found.(*file); ok {
		return []byte(file.node.data), nil
	}
	_, err = found.Read(nil)
	return nil, err
}

func (n *node) Name() string               { return n.name }
func (n *node) Size() int64                { return int64(len(n.data)) }
func (n *node) ModTime() time.Time         { return time.Time{} }
func (n *node) IsDir() bool                { return n.isDir }
func (n *node) Sys() any                   { return nil }
func (n *node) Type() fs.FileMode          { return n.Mode().Type() }
func (n *node) Info() (fs.FileInfo, error) { return n, nil }
func (n *node) String() string             { return fs.FormatFileInfo(n) }

func (n *node) Mode() fs.FileMode {
	if n.isDir {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

type opened struct{ node *node }

func (o opened) Stat() (fs.FileInfo, error) { return o.node, nil }
func (o opened) Close() error               { return nil }

type file struct {
	opened
	*strings.Reader
}

type directory struct {
	opened
	path   string
	unread []*node
}

func (d *directory) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: d.path, Err: errors.New("is a directory")}
}

func (d *directory) ReadDir(most int) ([]fs.DirEntry, error) {
	if most > 0 && len(d.unread) == 0 {
		return nil, io.EOF
	}
	if most <= 0 || most > len(d.unread) {
		most = len(d.unread)
	}
	entries := make([]fs.DirEntry, most)
	for i := range entries {
		entries[i] = d.unread[i]
	}
	d.unread = d.unread[most:]
	return entries, nil
}
