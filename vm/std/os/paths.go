package os

import (
	"errors"
	"internal/host"
	"internal/rt"
	"io"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	PathSeparator     = '/'
	PathListSeparator = ':'
)

func IsPathSeparator(c uint8) bool { return c == PathSeparator }

func joinPath(dir, name string) string {
	if dir != "" && dir[len(dir)-1] == '/' {
		return dir + name
	}
	return dir + "/" + name
}

const (
	createFlags    = O_RDWR | O_CREATE | O_TRUNC
	overwriteFlags = O_WRONLY | O_CREATE | O_TRUNC
)

func Open(name string) (*File, error)   { return OpenFile(name, O_RDONLY, 0) }
func Create(name string) (*File, error) { return OpenFile(name, createFlags, 0o666) }

func OpenFile(name string, flag int, perm FileMode) (*File, error) {
	f, err := here(name).open(name, flag, perm)
	return f, pathError("open", name, err)
}

func ReadFile(name string) ([]byte, error) { return readWhole(Open(name)) }

// readWhole reads and closes a file, unless opening it failed.
func readWhole(f *File, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer f.Close()
	// One spare byte lets the read that finds the end do so without growing the buffer.
	size := int64(512)
	if info, err := f.Stat(); err == nil {
		size = max(size, info.Size()+1)
	}
	data := make([]byte, 0, size)
	for {
		n, err := f.Read(data[len(data):cap(data)])
		if data = data[:len(data)+n]; err == io.EOF {
			return data, nil
		} else if err != nil {
			return data, err
		}
		if len(data) == cap(data) {
			data = append(make([]byte, 0, 2*len(data)), data...)
		}
	}
}

func WriteFile(name string, data []byte, perm FileMode) error {
	f, err := OpenFile(name, overwriteFlags, perm)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return f.closeAfter(err)
}

// closeAfter closes f, and returns the earlier of err and any error in doing so.
func (f *File) closeAfter(err error) error {
	if closeErr := f.Close(); err == nil {
		return closeErr
	}
	return err
}

func Mkdir(name string, perm FileMode) error { return pathError("mkdir", name, here(name).mkdir(perm)) }
func Chmod(name string, mode FileMode) error { return pathError("chmod", name, here(name).chmod(mode)) }
func Remove(name string) error               { return pathError("remove", name, here(name).remove()) }
func Chdir(dir string) error                 { return pathError("chdir", dir, syscall.Chdir(dir)) }

func Chown(name string, uid, gid int) error {
	return pathError("chown", name, here(name).chown(true, uid, gid))
}

func Lchown(name string, uid, gid int) error {
	return pathError("lchown", name, here(name).chown(false, uid, gid))
}

func Chtimes(name string, atime time.Time, mtime time.Time) error {
	return pathError("chtimes", name, here(name).chtimes(atime, mtime))
}

func Truncate(name string, size int64) error {
	fd := host.Open(host.WorkingDir, name, O_WRONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if fd < 0 {
		return pathError("truncate", name, errno(fd))
	}
	result := host.Truncate(fd, size)
	host.Close(fd)
	return pathError("truncate", name, outcome(result))
}

func Readlink(name string) (string, error) {
	target, err := here(name).readlink()
	return target, pathError("readlink", name, err)
}

func Link(oldname, newname string) error {
	return linkError("link", oldname, newname, here(oldname).link(here(newname)))
}

func Symlink(oldname, newname string) error {
	return linkError("symlink", oldname, newname, here(newname).symlink(oldname))
}

func Rename(oldpath, newpath string) error {
	return linkError("rename", oldpath, newpath, here(oldpath).rename(here(newpath)))
}

func MkdirAll(path string, perm FileMode) error {
	if here(path).kind(true) == syscall.S_IFDIR {
		return nil
	}
	for end := range len(path) + 1 {
		if end < len(path) && (end == 0 || path[end] != '/') {
			continue
		}
		prefix := path[:end]
		err := Mkdir(prefix, perm)
		if err == nil {
			continue
		}
		if kind := here(prefix).kind(true); kind == 0 {
			return err
		} else if kind != syscall.S_IFDIR {
			return pathError("mkdir", prefix, syscall.ENOTDIR)
		}
	}
	return nil
}

func RemoveAll(path string) error {
	if path == "" {
		return nil
	}
	// With a final slash the system would follow a symbolic link, and its target would be emptied.
	bare := trimSlashes(path)
	if endsInDot(bare) {
		return pathError("RemoveAll", path, syscall.EINVAL)
	}
	return here(bare).removeAll(bare)
}

// trimSlashes drops final slashes, but leaves the root as it is.
func trimSlashes(path string) string {
	for len(path) > 1 && path[len(path)-1] == '/' {
		path = path[:len(path)-1]
	}
	return path
}

func endsInDot(path string) bool { return path == "." || strings.HasSuffix(path, "/.") }

func TempDir() string {
	if dir := Getenv("TMPDIR"); dir != "" {
		return dir
	}
	return "/tmp"
}

func CreateTemp(dir, pattern string) (f *File, err error) {
	_, err = claimName("createtemp", dir, pattern, func(name string) (err error) {
		f, err = OpenFile(name, O_RDWR|O_CREATE|O_EXCL, 0o600)
		return err
	})
	return f, err
}

func MkdirTemp(dir, pattern string) (string, error) {
	return claimName("mkdirtemp", dir, pattern, func(name string) error {
		err := Mkdir(name, 0o700)
		if IsNotExist(err) && dir != "" {
			if _, missing := Stat(dir); missing != nil {
				return missing
			}
		}
		return err
	})
}

var errSeparatorInPattern = errors.New("pattern contains path separator")

// claimName calls create with random names until one is not taken.
func claimName(op, dir, pattern string, create func(name string) error) (string, error) {
	if strings.Contains(pattern, "/") {
		return "", pathError(op, pattern, errSeparatorInPattern)
	}
	if dir == "" {
		dir = TempDir()
	}
	before, after := pattern, ""
	if star := strings.LastIndexByte(pattern, '*'); star >= 0 {
		before, after = pattern[:star], pattern[star+1:]
	}
	before = joinPath(dir, before)
	for range 10000 {
		// The clock keeps runs with one --seed from trying the same names.
		random := uint32(rt.Random()) ^ uint32(time.Now().Nanosecond())
		name := before + strconv.FormatUint(uint64(random), 10) + after
		if err := create(name); err == nil {
			return name, nil
		} else if !IsExist(err) {
			return "", err
		}
	}
	return "", pathError(op, before+"*"+after, ErrExist)
}
