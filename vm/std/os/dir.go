package os

import (
	"errors"
	"internal/host"
	"io"
	"io/fs"
	"slices"
	"strings"
	"syscall"
)

type DirEntry = fs.DirEntry

// cutEntry splits the first entry from a result of host.List. Its kind is S_IFMT bits, or zero if unknown.
func cutEntry(entries string) (name string, kind uint32, rest string) {
	name, rest, _ = strings.Cut(entries[1:], "\x00")
	return name, uint32(entries[0]) << 12, rest
}

// nextEntries converts up to n of a directory's remaining entries, or all if n is not positive. It skips those that
// have vanished since they were listed.
func nextEntries[T any](f *File, n int, convert func(e unixDirent) (T, error)) ([]T, error) {
	if f == nil {
		return nil, ErrInvalid
	}
	found := []T{}
	if f.fd < 0 {
		return found, f.fail("readdirent", errUseOfClosed)
	}
	if !f.listed {
		entries, result := host.List(f.fd)
		if result < 0 {
			return found, f.check("readdirent", result)
		}
		f.listed, f.entries = true, entries
	}
	for n <= 0 || len(found) < n {
		entry, ok := f.takeEntry()
		if !ok {
			break
		}
		if item, err := convert(entry); err == nil {
			found = append(found, item)
		} else if !IsNotExist(err) {
			return found, err
		}
	}
	if n > 0 && len(found) == 0 {
		return found, io.EOF
	}
	return found, nil
}

func (f *file) takeEntry() (entry unixDirent, ok bool) {
	for f.entries != "" {
		entries := f.entries
		name, kind, rest := cutEntry(entries)
		// Another goroutine may have taken it during that call.
		if len(f.entries) == len(entries) {
			f.entries = rest
			entry = unixDirent{f.root, f.name, name, kind}
			if f.root != nil {
				entry.parent = f.path
			}
			return entry, true
		}
	}
	return entry, false
}

func (f *File) Readdirnames(n int) (names []string, err error) {
	return nextEntries(f, n, func(e unixDirent) (string, error) { return e.name, nil })
}

func (f *File) Readdir(n int) ([]FileInfo, error) {
	return nextEntries(f, n, func(e unixDirent) (FileInfo, error) {
		return place{f.fd, e.name}.stat("lstat", joinPath(f.name, e.name), false)
	})
}

func (f *File) ReadDir(n int) ([]DirEntry, error) {
	return nextEntries(f, n, func(e unixDirent) (DirEntry, error) {
		if e.kind == 0 {
			if e.kind = (place{f.fd, e.name}).kind(false); e.kind == 0 {
				return nil, ErrNotExist
			}
		}
		return &e, nil
	})
}

func ReadDir(name string) ([]DirEntry, error) {
	return listSorted(OpenFile(name, O_RDONLY|syscall.O_DIRECTORY, 0))
}

// listSorted reads and closes a directory, unless opening it failed.
func listSorted(dir *File, err error) ([]DirEntry, error) {
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	entries, err := dir.ReadDir(-1)
	slices.SortFunc(entries, func(a, b DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

type unixDirent struct {
	root   *root // what parent is relative to, if not the working directory
	parent string
	name   string
	kind   uint32
}

func (e *unixDirent) Name() string   { return e.name }
func (e *unixDirent) IsDir() bool    { return e.kind == syscall.S_IFDIR }
func (e *unixDirent) Type() FileMode { return portableMode(e.kind) }
func (e *unixDirent) String() string { return fs.FormatDirEntry(e) }

func (e *unixDirent) Info() (FileInfo, error) {
	if e.root != nil {
		return e.root.stat(joinPath(e.parent, e.name), false)
	}
	return Lstat(joinPath(e.parent, e.name))
}

type dirFS string

func DirFS(dir string) fs.FS { return dirFS(dir) }

var errEmptyRoot = errors.New("os: DirFS with empty root")

func validName(name string) bool { return fs.ValidPath(name) && !strings.Contains(name, "\x00") }

// under applies do to a name in the tree. Its errors show the name as it was given.
func under[T any](dir dirFS, op, name string, do func(path string) (T, error)) (result T, err error) {
	if dir == "" {
		return result, pathError(op, name, errEmptyRoot)
	} else if !validName(name) {
		return result, pathError(op, name, ErrInvalid)
	}
	result, err = do(joinPath(string(dir), name))
	if failure, ok := err.(*PathError); ok && op != "readlink" {
		failure.Path = name
	}
	return result, err
}

// asFSFile keeps a nil *File from becoming an interface that is not nil.
func asFSFile(f *File, err error) (fs.File, error) {
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (d dirFS) Open(name string) (fs.File, error)       { return asFSFile(under(d, "open", name, Open)) }
func (d dirFS) ReadFile(name string) ([]byte, error)    { return under(d, "readfile", name, ReadFile) }
func (d dirFS) ReadDir(name string) ([]DirEntry, error) { return under(d, "readdir", name, ReadDir) }
func (d dirFS) ReadLink(name string) (string, error)    { return under(d, "readlink", name, Readlink) }
func (d dirFS) Stat(name string) (FileInfo, error)      { return under(d, "stat", name, Stat) }
func (d dirFS) Lstat(name string) (FileInfo, error)     { return under(d, "lstat", name, Lstat) }

func CopyFS(dir string, fsys fs.FS) error {
	if dir == "" {
		dir = "."
	}
	return fs.WalkDir(fsys, ".", func(name string, entry DirEntry, err error) error {
		if err != nil {
			return err
		} else if !validName(name) {
			return pathError("CopyFS", name, ErrInvalid)
		}
		to := joinPath(dir, name)
		switch entry.Type() {
		case 0:
			return copyOut(fsys, name, to)
		case ModeDir:
			return MkdirAll(to, 0o777)
		case ModeSymlink:
			target, err := fs.ReadLink(fsys, name)
			if err != nil {
				return err
			}
			return Symlink(target, to)
		}
		return pathError("CopyFS", name, ErrInvalid)
	})
}

func copyOut(fsys fs.FS, name, to string) error {
	source, err := fsys.Open(name)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	duplicate, err := OpenFile(to, O_WRONLY|O_CREATE|O_EXCL, 0o666|info.Mode()&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(duplicate, source)
	return duplicate.closeAfter(pathError("Copy", to, err))
}
