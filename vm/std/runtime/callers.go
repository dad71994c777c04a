package runtime

import (
	"internal/installation"
	"internal/rt"
	"unsafe"
)

// A program counter here names a function and a place in its source, so an inlined call has one of its own.

//go:noescape
func callers(skip int, pcs []uintptr) int

// These return zeros for a number that is no program counter.
func entryOf(pc uintptr) uintptr
func nameOf(pc uintptr) string
func placeOf(pc uintptr) (file string, line int)

// sourceOf puts goesc's own files, whose names are relative, under GOROOT. Loggers know the library's frames by that.
//
//go:nosplit
func sourceOf(pc uintptr) (file string, line int) {
	file, line = placeOf(pc)
	if installation.Root == "" || !isOwnFile(file, pc) {
		return file, line
	}
	rt.BeginUncounted()
	whole := wholePaths[file]
	if whole == "" {
		whole = installation.Root + "/src/" + file
		wholePaths[file] = whole
	}
	rt.EndUncounted()
	return whole, line
}

// goesc's own files are named from their package's path. Any other relative name comes from a //line comment.
func isOwnFile(file string, pc uintptr) bool {
	slash := len(file) - 1
	for slash > 0 && file[slash] != '/' {
		slash--
	}
	if slash <= 0 || file[0] == '/' {
		return false
	}
	name := nameOf(entryOf(pc))
	return len(name) > slash && name[:slash] == file[:slash] && name[slash] == '.'
}

var wholePaths = map[string]string{}

//go:noescape
func traces(buffer []byte, all bool) int

// main and goexit stand at the bottom of every list of callers, as they do in Go. They never run.
func main()   {}
func goexit() {}

// Callers fills pc with the calls that are under way, from itself outward but for the first skip, and returns how many
// it wrote.
//
//go:noinline
func Callers(skip int, pc []uintptr) int { return callers(max(skip, 0), pc) }

// Caller says where a call that is under way has got to. With a skip of 0, that is its own caller.
//
//go:noinline
func Caller(skip int) (pc uintptr, file string, line int, ok bool) {
	var found [1]uintptr
	if callers(max(skip+1, 0), found[:]) == 0 {
		return 0, "", 0, false
	}
	// Go makes a slice for the counter, and a Frames to describe it.
	rt.Match(int(unsafe.Sizeof(found)))
	rt.Match(int(unsafe.Sizeof(Frames{})))
	file, line = sourceOf(found[0])
	return found[0], file, line, true
}

// Stack writes the trace of this goroutine, and of the others if all is set, and returns how many bytes fitted.
//
//go:noinline
func Stack(buf []byte, all bool) int { return traces(buf, all) }

// A Func is a function of the running program.
type Func struct {
	entry uintptr
}

// FuncForPC returns the function that holds pc, or nil.
//
//go:nosplit
func FuncForPC(pc uintptr) *Func {
	entry := entryOf(pc)
	if entry == 0 {
		return nil
	}
	f := funcs[entry]
	if f == nil {
		rt.BeginUncounted()
		f = &Func{entry}
		funcs[entry] = f
		rt.EndUncounted()
	}
	return f
}

// One function has one Func, so that they can be compared.
var funcs = map[uintptr]*Func{}

// Name returns the function's name with its package's path, or "" if f is nil.
func (f *Func) Name() string {
	if f == nil {
		return ""
	}
	return nameOf(f.entry)
}

// Entry returns the program counter of the function's start.
func (f *Func) Entry() uintptr { return f.entry }

// FileLine returns the place in the source of pc.
func (f *Func) FileLine(pc uintptr) (file string, line int) { return sourceOf(pc) }

// A Frame describes one call.
type Frame struct {
	PC       uintptr
	Func     *Func
	Function string
	File     string
	Line     int
	Entry    uintptr
}

// Frames steps through a result of Callers.
type Frames struct {
	remaining []uintptr
	_         [26]uintptr // to the size of Go's
}

// CallersFrames prepares to describe the calls, which must not be changed meanwhile.
func CallersFrames(callers []uintptr) *Frames { return &Frames{remaining: callers} }

// Next describes the next call, and says whether there is one after it.
func (ci *Frames) Next() (frame Frame, more bool) {
	for frame.Func == nil && len(ci.remaining) > 0 {
		pc := ci.remaining[0]
		ci.remaining = ci.remaining[1:]
		if f := FuncForPC(pc); f != nil {
			frame = Frame{PC: max(pc-1, f.entry), Func: f, Function: f.Name(), Entry: f.entry}
			frame.File, frame.Line = sourceOf(pc)
		}
	}
	return frame, len(ci.remaining) > 0
}
