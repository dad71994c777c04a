package fs

import (
	"errors"
	"path"
	"strings"
)

type subFS struct {
	whole FS
	dir   string
}

func Sub(fsys FS, dir string) (FS, error) {
	if !ValidPath(dir) {
		return nil, &PathError{"sub", dir, ErrInvalid}
	} else if dir == "." {
		return fsys, nil
	} else if able, ok := fsys.(SubFS); ok {
		return able.Sub(dir)
	}
	return &subFS{fsys, dir}, nil
}

// relative turns a name in the whole file system into one in the subtree.
func (s *subFS) relative(name string) (string, bool) {
	if name == s.dir {
		return ".", true
	}
	return strings.CutPrefix(name, s.dir+"/")
}

// forward does an operation in the whole file system, and keeps the subtree's place out of its error.
func forward[T any](s *subFS, op, name string, do func(FS, string) (T, error)) (result T, err error) {
	if !ValidPath(name) {
		return result, &PathError{op, name, ErrInvalid}
	}
	result, err = do(s.whole, path.Join(s.dir, name))
	if failure, ok := err.(*PathError); ok {
		failure.Path, _ = s.relative(failure.Path)
	}
	return result, err
}

func (s *subFS) Open(name string) (File, error)          { return forward(s, "open", name, FS.Open) }
func (s *subFS) ReadDir(name string) ([]DirEntry, error) { return forward(s, "read", name, ReadDir) }
func (s *subFS) ReadFile(name string) ([]byte, error)    { return forward(s, "read", name, ReadFile) }
func (s *subFS) ReadLink(name string) (string, error)    { return forward(s, "readlink", name, ReadLink) }
func (s *subFS) Lstat(name string) (FileInfo, error)     { return forward(s, "lstat", name, Lstat) }

func (s *subFS) Sub(dir string) (FS, error) {
	if dir == "." {
		return s, nil
	}
	return forward(s, "sub", dir, func(whole FS, dir string) (FS, error) { return &subFS{whole, dir}, nil })
}

func (s *subFS) Glob(pattern string) ([]string, error) {
	if pattern == "." {
		return []string{"."}, nil
	}
	matches, err := Glob(s.whole, s.dir+"/"+pattern)
	for i, match := range matches {
		var inside bool
		if matches[i], inside = s.relative(match); !inside {
			return nil, errors.New("invalid result from inner fsys Glob: " + match + " not in " + s.dir)
		}
	}
	return matches, err
}
