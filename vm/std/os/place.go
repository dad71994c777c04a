package os

import (
	"internal/host"
	"syscall"
	"time"
	"unsafe"
)

// A place is a path that starts at an open directory. The package's functions and the methods of Root both work on places.
type place struct {
	dir  int
	path string
}

func here(path string) place { return place{host.WorkingDir, path} }

// open opens a file to be called name. As in Go, one that can be polled is made non-blocking.
func (p place) open(name string, flags int, perm FileMode) (*File, error) {
	fd := host.Open(p.dir, p.path, flags|syscall.O_CLOEXEC, systemMode(perm))
	if fd < 0 {
		return nil, errno(fd)
	}
	f := adopt(fd, name, flags)
	if !f.nonblocking && isPollable(fd) && host.SetNonblocking(fd, true) >= 0 {
		f.nonblocking, f.ownsFlags = true, true
	}
	return f, nil
}

func isPollable(fd int) bool {
	var stat syscall.Stat_t
	host.StatOpen(fd, unsafe.Pointer(&stat))
	kind := stat.Mode & syscall.S_IFMT
	return kind == syscall.S_IFIFO || kind == syscall.S_IFCHR
}

// openDir returns a bare descriptor, or a negative result if p is not itself a directory.
func (p place) openDir() int {
	return host.Open(p.dir, p.path, O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW|syscall.O_CLOEXEC, 0)
}

func (p place) mkdir(perm FileMode) error {
	return outcome(host.Mkdir(p.dir, p.path, systemMode(perm)))
}

func (p place) chmod(mode FileMode) error {
	return outcome(host.Chmod(p.dir, p.path, systemMode(mode)))
}

func (p place) chown(follow bool, uid, gid int) error {
	return outcome(host.Chown(p.dir, p.path, follow, uid, gid))
}

func (p place) symlink(target string) error { return outcome(host.Symlink(target, p.dir, p.path)) }

func (p place) link(to place) error { return outcome(host.Link(p.dir, p.path, to.dir, to.path)) }

func (p place) readlink() (string, error) {
	target, result := host.Readlink(p.dir, p.path)
	return target, outcome(result)
}

func (p place) chtimes(accessed, modified time.Time) error {
	accessSec, accessNsec := splitTime(accessed)
	modifySec, modifyNsec := splitTime(modified)
	return outcome(host.SetTimes(p.dir, p.path, accessSec, accessNsec, modifySec, modifyNsec))
}

func splitTime(t time.Time) (sec, nsec int64) {
	if t.IsZero() {
		return 0, host.KeepTime
	}
	return t.Unix(), int64(t.Nanosecond())
}

// rename refuses to replace a directory, which the system allows if it is empty.
func (p place) rename(to place) error {
	if occupant, err := to.stat("", "", false); err == nil && occupant.IsDir() {
		moved, err := p.stat("", "", false)
		if err != nil {
			return cause(err)
		}
		// Two spellings of one directory, where case is ignored, may be renamed.
		if p == to || !SameFile(moved, occupant) {
			return syscall.EEXIST
		}
	}
	return outcome(host.Rename(p.dir, p.path, to.dir, to.path))
}

func (p place) remove() error {
	asFile := host.Unlink(p.dir, p.path, false)
	if asFile >= 0 {
		return nil
	}
	if asDir := host.Unlink(p.dir, p.path, true); errno(asDir) != syscall.ENOTDIR {
		return outcome(asDir)
	}
	return errno(asFile)
}

// removeAll goes down by descriptors, so it follows no symbolic link, not even one that appears meanwhile.
func (p place) removeAll(name string) (first error) {
	err := p.remove()
	if err == nil || err == syscall.ENOENT {
		return nil
	}
	dir := p.openDir()
	if dir < 0 {
		if errno(dir) == syscall.EACCES {
			return pathError("openfdat", name, errno(dir))
		}
		return pathError("unlinkat", name, err)
	}
	entries, result := host.List(dir)
	first = pathError("readdirnames", name, outcome(result))
	for entries != "" {
		var child string
		child, _, entries = cutEntry(entries)
		if err := (place{dir, child}).removeAll(joinPath(name, child)); first == nil {
			first = err
		}
	}
	host.Close(dir)
	if err = p.remove(); err == nil || err == syscall.ENOENT {
		return nil
	} else if first != nil {
		return first
	}
	return pathError("unlinkat", name, err)
}
