package os

import (
	"errors"
	"internal/host"
	"io/fs"
	"strings"
	"syscall"
	"time"
)

type Root struct{ root *root }

type root struct{ top *file }

var errEmptyPath = errors.New("empty path")
var errEscapes = errors.New("path escapes from parent")
var errUnsupportedMode = errors.New("unsupported file mode")

// The most symbolic links that one name may lead through.
const linkLimit = 8

// A descent is a way down from a root. Each step is opened without following links, and ".." goes back along the steps
// taken, so the system is never given a name that could lead outside.
type descent struct {
	dirs     []int // descriptors, from the root's own down
	links    int
	makeDirs bool
	perm     FileMode // of those that it makes
}

// at finds name and applies do to it. With follow, the place is not a symbolic link.
func (r *root) at(name string, follow bool, do func(place) error) error {
	return new(descent).run(r, name, follow, do)
}

func (d *descent) run(r *root, name string, follow bool, do func(place) error) error {
	// A descriptor of its own survives a Close in another goroutine.
	top := host.Dup(r.top.fd)
	if r.top.fd < 0 && top < 0 {
		return ErrClosed
	} else if top < 0 {
		return errno(top)
	}
	d.dirs = []int{top}
	defer d.backTo(0)
	if name == "" {
		return errEmptyPath
	}
	found, err := d.find(name, follow)
	if err != nil {
		return err
	}
	return do(found)
}

func (d *descent) backTo(depth int) {
	for _, dir := range d.dirs[depth:] {
		host.Close(dir)
	}
	d.dirs = d.dirs[:depth]
}

func (d *descent) find(rest string, follow bool) (place, error) {
	mustBeDir := false
	for rest[0] != '/' {
		step, after, slash := strings.Cut(rest, "/")
		rest = strings.TrimLeft(after, "/")
		last := rest == ""
		mustBeDir = mustBeDir || last && slash
		if step == ".." {
			if len(d.dirs) == 1 {
				break
			}
			d.backTo(len(d.dirs) - 1)
			step = "."
		}
		next := place{d.dirs[len(d.dirs)-1], step}
		kind := next.kind(false)
		switch {
		case kind == syscall.S_IFLNK && (!last || follow || mustBeDir):
			target, err := next.readlink()
			if d.links++; err == nil && d.links > linkLimit {
				err = syscall.ELOOP
			}
			if err != nil {
				return next, err
			}
			if !last {
				target += "/" + rest
			}
			rest = target
		case last && mustBeDir && kind != 0 && kind != syscall.S_IFDIR:
			return next, syscall.ENOTDIR
		case last:
			return next, nil
		case step != ".":
			if err := d.enter(next, kind); err != nil {
				return next, err
			}
		}
	}
	return place{}, errEscapes
}

func (d *descent) enter(next place, kind uint32) error {
	if kind == 0 && d.makeDirs {
		if err := next.mkdir(d.perm); err != nil && err != syscall.EEXIST {
			return err
		}
	}
	dir := next.openDir()
	if dir >= 0 {
		d.dirs = append(d.dirs, dir)
	}
	return outcome(dir)
}

func asRoot(dir *File, err error) (*Root, error) {
	if err != nil {
		return nil, err
	}
	return &Root{&root{dir.file}}, nil
}

func OpenRoot(name string) (*Root, error) {
	return asRoot(OpenFile(name, O_RDONLY|syscall.O_DIRECTORY, 0))
}

func OpenInRoot(dir, name string) (*File, error) {
	r, err := OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	f, err := r.Open(name)
	if err == nil {
		f.root = nil
	}
	return f, err
}

func (r *Root) Name() string { return r.root.top.name }

func (r *Root) Close() error {
	r.root.top.release()
	return nil
}

func (r *Root) Open(name string) (*File, error)   { return r.OpenFile(name, O_RDONLY, 0) }
func (r *Root) Create(name string) (*File, error) { return r.OpenFile(name, createFlags, 0o666) }

func (r *Root) OpenRoot(name string) (*Root, error) {
	return asRoot(r.OpenFile(name, O_RDONLY|syscall.O_DIRECTORY, 0))
}

func (r *Root) OpenFile(name string, flag int, perm FileMode) (f *File, err error) {
	if perm&^ModePerm != 0 {
		return nil, pathError("openat", name, errUnsupportedMode)
	}
	follow := flag&(O_CREATE|O_EXCL) != O_CREATE|O_EXCL && flag&syscall.O_NOFOLLOW == 0
	err = r.root.at(name, follow, func(p place) (err error) {
		if f, err = p.open(joinPath(r.Name(), name), flag|syscall.O_NOFOLLOW, perm); err == nil {
			f.root, f.path = r.root, name
		}
		return err
	})
	return f, pathError("openat", name, err)
}

func (r *Root) ReadFile(name string) ([]byte, error) { return readWhole(r.Open(name)) }

func (r *Root) WriteFile(name string, data []byte, perm FileMode) error {
	f, err := r.OpenFile(name, overwriteFlags, perm)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return f.closeAfter(err)
}

func (r *Root) Stat(name string) (FileInfo, error)  { return r.root.stat(name, true) }
func (r *Root) Lstat(name string) (FileInfo, error) { return r.root.stat(name, false) }

func (r *root) stat(name string, follow bool) (info FileInfo, err error) {
	err = r.at(name, follow, func(p place) (err error) {
		info, err = p.stat("", name, false)
		return cause(err)
	})
	return info, pathError("statat", name, err)
}

func (r *Root) Readlink(name string) (target string, err error) {
	err = r.root.at(name, false, func(p place) (err error) {
		target, err = p.readlink()
		return err
	})
	return target, pathError("readlinkat", name, err)
}

func (r *Root) Mkdir(name string, perm FileMode) error {
	if perm&^ModePerm != 0 {
		return pathError("mkdirat", name, errUnsupportedMode)
	}
	return pathError("mkdirat", name, r.root.at(name, false, func(p place) error { return p.mkdir(perm) }))
}

func (r *Root) MkdirAll(name string, perm FileMode) error {
	if perm&^ModePerm != 0 {
		return pathError("mkdirat", name, errUnsupportedMode)
	}
	way := descent{makeDirs: true, perm: perm}
	return pathError("mkdirat", name, way.run(r.root, name, true, func(p place) error {
		if err := p.mkdir(perm); err != nil && p.kind(false) != syscall.S_IFDIR {
			return err
		}
		return nil
	}))
}

func (r *Root) Remove(name string) error {
	return pathError("removeat", name, r.root.at(name, false, place.remove))
}

func (r *Root) RemoveAll(name string) error {
	name = trimSlashes(name)
	err := r.root.at(name, false, func(p place) error {
		if p.path == "." {
			return syscall.EINVAL
		}
		return cause(p.removeAll(name))
	})
	if IsNotExist(err) {
		return nil
	}
	return pathError("RemoveAll", name, err)
}

func (r *Root) Chmod(name string, mode FileMode) error {
	return pathError("chmodat", name, r.root.at(name, true, func(p place) error { return p.chmod(mode) }))
}

func (r *Root) Chown(name string, uid, gid int) error {
	return pathError("chownat", name, r.root.at(name, true, func(p place) error { return p.chown(false, uid, gid) }))
}

func (r *Root) Lchown(name string, uid, gid int) error {
	return pathError("lchownat", name, r.root.at(name, false, func(p place) error { return p.chown(false, uid, gid) }))
}

func (r *Root) Chtimes(name string, atime time.Time, mtime time.Time) error {
	return pathError("chtimesat", name, r.root.at(name, true, func(p place) error { return p.chtimes(atime, mtime) }))
}

func (r *Root) Symlink(oldname, newname string) error {
	err := r.root.at(newname, false, func(p place) error { return p.symlink(oldname) })
	return linkError("symlinkat", oldname, newname, err)
}

func (r *Root) Link(oldname, newname string) error {
	return r.atBoth("linkat", oldname, newname, place.link)
}

func (r *Root) Rename(oldname, newname string) error {
	return r.atBoth("renameat", oldname, newname, place.rename)
}

func (r *Root) atBoth(op, oldname, newname string, do func(from, to place) error) error {
	return linkError(op, oldname, newname, r.root.at(oldname, false, func(from place) error {
		return r.root.at(newname, false, func(to place) error { return do(from, to) })
	}))
}

type rootFS Root

func (r *Root) FS() fs.FS { return (*rootFS)(r) }

func inside[T any](r *rootFS, op, name string, do func(*Root, string) (T, error)) (none T, err error) {
	if !validName(name) {
		return none, pathError(op, name, ErrInvalid)
	}
	return do((*Root)(r), name)
}

func (r *rootFS) Open(name string) (fs.File, error) {
	return asFSFile(inside(r, "open", name, (*Root).Open))
}

func (r *rootFS) ReadDir(name string) ([]DirEntry, error) {
	return listSorted(inside(r, "readdir", name, (*Root).Open))
}

func (r *rootFS) ReadFile(name string) ([]byte, error) {
	return inside(r, "readfile", name, (*Root).ReadFile)
}

func (r *rootFS) ReadLink(name string) (string, error) {
	return inside(r, "readlink", name, (*Root).Readlink)
}

func (r *rootFS) Stat(name string) (FileInfo, error)  { return inside(r, "stat", name, (*Root).Stat) }
func (r *rootFS) Lstat(name string) (FileInfo, error) { return inside(r, "lstat", name, (*Root).Lstat) }
