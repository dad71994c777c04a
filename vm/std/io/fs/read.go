package fs

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"
)

// withFile applies use to a file that is open for that long.
func withFile[T any](fsys FS, name string, use func(File) (T, error)) (none T, err error) {
	file, err := fsys.Open(name)
	if err != nil {
		return none, err
	}
	defer file.Close()
	return use(file)
}

func ReadFile(fsys FS, name string) ([]byte, error) {
	if able, ok := fsys.(ReadFileFS); ok {
		return able.ReadFile(name)
	}
	return withFile(fsys, name, func(file File) ([]byte, error) { return io.ReadAll(file) })
}

func Stat(fsys FS, name string) (FileInfo, error) {
	if able, ok := fsys.(StatFS); ok {
		return able.Stat(name)
	}
	return withFile(fsys, name, File.Stat)
}

func Lstat(fsys FS, name string) (FileInfo, error) {
	if able, ok := fsys.(ReadLinkFS); ok {
		return able.Lstat(name)
	}
	return Stat(fsys, name)
}

func ReadLink(fsys FS, name string) (string, error) {
	if able, ok := fsys.(ReadLinkFS); ok {
		return able.ReadLink(name)
	}
	return "", &PathError{"readlink", name, ErrInvalid}
}

func ReadDir(fsys FS, name string) ([]DirEntry, error) {
	if able, ok := fsys.(ReadDirFS); ok {
		return able.ReadDir(name)
	}
	return withFile(fsys, name, func(file File) ([]DirEntry, error) {
		dir, ok := file.(ReadDirFile)
		if !ok {
			return nil, &PathError{"readdir", name, errors.New("not implemented")}
		}
		entries, err := dir.ReadDir(-1)
		slices.SortFunc(entries, func(a, b DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
		return entries, err
	})
}

var SkipDir = errors.New("skip this directory")
var SkipAll = errors.New("skip everything and stop the walk")

type WalkDirFunc func(path string, d DirEntry, err error) error

func WalkDir(fsys FS, root string, fn WalkDirFunc) error {
	info, err := Stat(fsys, root)
	if err == nil {
		err = fn.visit(fsys, root, dirInfo{info})
	} else {
		err = fn(root, nil, err)
	}
	if err == SkipDir || err == SkipAll {
		return nil
	}
	return err
}

// visit returns SkipDir only for a file that asked to skip the rest of its directory.
func (fn WalkDirFunc) visit(fsys FS, name string, entry DirEntry) error {
	verdict := fn(name, entry, nil)
	if !entry.IsDir() {
		return verdict
	}
	var children []DirEntry
	if verdict == nil {
		var err error
		if children, err = ReadDir(fsys, name); err != nil {
			verdict = fn(name, entry, err)
		}
	}
	for ; verdict == nil && len(children) > 0; children = children[1:] {
		verdict = fn.visit(fsys, path.Join(name, children[0].Name()), children[0])
	}
	if verdict == SkipDir {
		return nil
	}
	return verdict
}

func Glob(fsys FS, pattern string) (matches []string, err error) {
	if able, ok := fsys.(GlobFS); ok {
		return able.Glob(pattern)
	}
	if _, err := path.Match(pattern, ""); err != nil {
		return nil, err
	}
	wild := strings.IndexAny(pattern, `*?[\`)
	if wild < 0 {
		if _, err := Stat(fsys, pattern); err == nil {
			matches = []string{pattern}
		}
		return matches, nil
	}
	if strings.Count(pattern[wild:], "/") > maxGlobDepth {
		return nil, path.ErrBadPattern
	}
	start := "."
	if slash := strings.LastIndexByte(pattern[:wild], '/'); slash >= 0 {
		start, pattern = pattern[:slash], pattern[slash+1:]
	}
	matches = []string{start}
	for element := range strings.SplitSeq(pattern, "/") {
		if matches, err = matchingChildren(fsys, matches, element); err != nil {
			break
		}
	}
	return matches, err
}

// Go refuses a pattern with more folders than this after a wildcard.
const maxGlobDepth = 10000

func matchingChildren(fsys FS, dirs []string, pattern string) (matches []string, err error) {
	for _, dir := range dirs {
		children, _ := ReadDir(fsys, dir)
		for _, child := range children {
			if matched, err := path.Match(pattern, child.Name()); err != nil {
				return nil, err
			} else if matched {
				matches = append(matches, path.Join(dir, child.Name()))
			}
		}
	}
	return matches, nil
}
