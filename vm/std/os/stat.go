package os

import (
	"internal/host"
	"io/fs"
	"path"
	"syscall"
	"time"
	"unsafe"
)

type FileInfo = fs.FileInfo
type FileMode = fs.FileMode

const (
	ModeDir        = fs.ModeDir
	ModeAppend     = fs.ModeAppend
	ModeExclusive  = fs.ModeExclusive
	ModeTemporary  = fs.ModeTemporary
	ModeSymlink    = fs.ModeSymlink
	ModeDevice     = fs.ModeDevice
	ModeNamedPipe  = fs.ModeNamedPipe
	ModeSocket     = fs.ModeSocket
	ModeSetuid     = fs.ModeSetuid
	ModeSetgid     = fs.ModeSetgid
	ModeCharDevice = fs.ModeCharDevice
	ModeSticky     = fs.ModeSticky
	ModeIrregular  = fs.ModeIrregular
	ModeType       = fs.ModeType
	ModePerm       = fs.ModePerm
)

// The mode bits, other than the type, that the system keeps in another place.
var specialBits = [...]struct {
	portable FileMode
	system   uint32
}{{ModeSetuid, syscall.S_ISUID}, {ModeSetgid, syscall.S_ISGID}, {ModeSticky, syscall.S_ISVTX}}

func systemMode(mode FileMode) uint32 {
	bits := uint32(mode & ModePerm)
	for _, bit := range specialBits {
		if mode&bit.portable != 0 {
			bits |= bit.system
		}
	}
	return bits
}

func portableMode(bits uint32) FileMode {
	mode := FileMode(bits) & ModePerm
	for _, bit := range specialBits {
		if bits&bit.system != 0 {
			mode |= bit.portable
		}
	}
	switch bits & syscall.S_IFMT {
	case syscall.S_IFDIR:
		mode |= ModeDir
	case syscall.S_IFLNK:
		mode |= ModeSymlink
	case syscall.S_IFIFO:
		mode |= ModeNamedPipe
	case syscall.S_IFSOCK:
		mode |= ModeSocket
	case syscall.S_IFBLK:
		mode |= ModeDevice
	case syscall.S_IFCHR:
		mode |= ModeDevice | ModeCharDevice
	}
	return mode
}

type fileStat struct {
	name string
	sys  syscall.Stat_t
}

func (s *fileStat) Name() string       { return s.name }
func (s *fileStat) Size() int64        { return s.sys.Size }
func (s *fileStat) Mode() FileMode     { return portableMode(s.sys.Mode) }
func (s *fileStat) ModTime() time.Time { return time.Unix(s.sys.Mtim.Sec, s.sys.Mtim.Nsec) }
func (s *fileStat) IsDir() bool        { return s.sys.Mode&syscall.S_IFMT == syscall.S_IFDIR }
func (s *fileStat) Sys() any           { return &s.sys }

func (f *File) Stat() (FileInfo, error) {
	if f == nil {
		return nil, ErrInvalid
	}
	info := &fileStat{name: path.Base(f.name)}
	if err := f.check("stat", host.StatOpen(f.fd, unsafe.Pointer(&info.sys))); err != nil {
		return nil, err
	}
	return info, nil
}

func Stat(name string) (FileInfo, error)  { return here(name).stat("stat", name, true) }
func Lstat(name string) (FileInfo, error) { return here(name).stat("lstat", name, false) }

func (p place) stat(op, name string, follow bool) (FileInfo, error) {
	info := &fileStat{name: path.Base(name)}
	if result := host.Stat(p.dir, p.path, follow, unsafe.Pointer(&info.sys)); result < 0 {
		return nil, pathError(op, name, errno(result))
	}
	return info, nil
}

// kind returns the S_IFMT bits of what is at p, or zero if it cannot be seen.
func (p place) kind(follow bool) uint32 {
	var stat syscall.Stat_t
	host.Stat(p.dir, p.path, follow, unsafe.Pointer(&stat))
	return stat.Mode & syscall.S_IFMT
}

func SameFile(fi1, fi2 FileInfo) bool {
	a, _ := fi1.(*fileStat)
	b, _ := fi2.(*fileStat)
	return a != nil && b != nil && a.sys.Ino == b.sys.Ino && a.sys.Dev == b.sys.Dev
}
