// Package log writes lines with a prefix, a time and a place in the source.
package log

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	Ldate = 1 << iota
	Ltime
	Lmicroseconds
	Llongfile
	Lshortfile
	LUTC
	Lmsgprefix
	LstdFlags = Ldate | Ltime
)

type Logger struct {
	writing sync.Mutex
	out     io.Writer
	prefix  string
	flags   int
	spare   []byte // a buffer that no line is using
}

// A buffer larger than this is not kept for the next line.
const largestSpare = 64 << 10

var standard = &Logger{out: os.Stderr, flags: LstdFlags}

func Default() *Logger { return standard }

func New(out io.Writer, prefix string, flag int) *Logger {
	return &Logger{out: out, prefix: prefix, flags: flag}
}

func (l *Logger) Flags() int              { return l.flags }
func (l *Logger) SetFlags(flag int)       { l.flags = flag }
func (l *Logger) Prefix() string          { return l.prefix }
func (l *Logger) SetPrefix(prefix string) { l.prefix = prefix }
func (l *Logger) Writer() io.Writer       { return l.out }

func (l *Logger) SetOutput(w io.Writer) {
	l.writing.Lock()
	l.out = w
	l.writing.Unlock()
}

func (l *Logger) silent() bool { return l.out == io.Discard }

// start begins a line, for the caller that is depth calls above its own. No lock is held until the line is whole, since
// formatting may log.
func (l *Logger) start(depth int) []byte {
	file, number := "???", 0
	if l.flags&(Llongfile|Lshortfile) != 0 {
		if _, foundFile, foundNumber, ok := runtime.Caller(depth + 1); ok {
			file, number = foundFile, foundNumber
		}
	}
	line, flags, prefix := l.spare[:0], l.flags, l.prefix
	if l.spare = nil; flags&Lmsgprefix == 0 {
		line, prefix = append(line, prefix...), ""
	}
	if flags&(Ldate|Ltime|Lmicroseconds) != 0 {
		line = appendTime(line, flags)
	}
	if flags&Lshortfile != 0 {
		file = file[strings.LastIndexByte(file, '/')+1:]
	}
	if flags&(Llongfile|Lshortfile) != 0 {
		line = strconv.AppendInt(append(append(line, file...), ':'), int64(number), 10)
		line = append(line, ": "...)
	}
	return append(line, prefix...)
}

func appendTime(line []byte, flags int) []byte {
	now := time.Now()
	if flags&LUTC != 0 {
		now = now.UTC()
	}
	layout := "2006/01/02 15:04:05 "
	if flags&Lmicroseconds != 0 {
		layout = "2006/01/02 15:04:05.000000 "
	} else if flags&Ltime == 0 {
		layout = "2006/01/02 "
	}
	if flags&Ldate == 0 {
		layout = layout[len("2006/01/02 "):]
	}
	return now.AppendFormat(line, layout)
}

// Each exported function calls finish itself, since writers such as log/slog's count frames to find the user's call.
func (l *Logger) finish(line []byte, wanted bool) error {
	if !wanted {
		return nil
	}
	if len(line) == 0 || line[len(line)-1] != '\n' {
		line = append(line, '\n')
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	_, err := l.out.Write(line)
	if cap(line) <= largestSpare {
		l.spare = line
	}
	return err
}

// The depth of the user's call, from the helpers below.
const userDepth = 2

func (l *Logger) text(depth int, s string) (line []byte, wanted bool) {
	if l.silent() {
		return nil, false
	}
	return append(l.start(depth), s...), true
}

func (l *Logger) print(v []any) (line []byte, wanted bool) {
	if l.silent() {
		return nil, false
	}
	return fmt.Append(l.start(userDepth), v...), true
}

func (l *Logger) printf(format string, v []any) (line []byte, wanted bool) {
	if l.silent() {
		return nil, false
	}
	return fmt.Appendf(l.start(userDepth), format, v...), true
}

func (l *Logger) println(v []any) (line []byte, wanted bool) {
	if l.silent() {
		return nil, false
	}
	return fmt.Appendln(l.start(userDepth), v...), true
}

func (l *Logger) Output(calldepth int, s string) error { return l.finish(l.text(calldepth+1, s)) }

func (l *Logger) Print(v ...any)                 { l.finish(l.print(v)) }
func (l *Logger) Printf(format string, v ...any) { l.finish(l.printf(format, v)) }
func (l *Logger) Println(v ...any)               { l.finish(l.println(v)) }
func (l *Logger) Fatal(v ...any)                 { l.finish(l.print(v)); os.Exit(1) }
func (l *Logger) Fatalf(format string, v ...any) { l.finish(l.printf(format, v)); os.Exit(1) }
func (l *Logger) Fatalln(v ...any)               { l.finish(l.println(v)); os.Exit(1) }

func (l *Logger) Panic(v ...any) {
	message := fmt.Sprint(v...)
	l.finish(l.text(userDepth, message))
	panic(message)
}

func (l *Logger) Panicf(format string, v ...any) {
	message := fmt.Sprintf(format, v...)
	l.finish(l.text(userDepth, message))
	panic(message)
}

func (l *Logger) Panicln(v ...any) {
	message := fmt.Sprintln(v...)
	l.finish(l.text(userDepth, message))
	panic(message)
}

func Print(v ...any)                 { standard.finish(standard.print(v)) }
func Printf(format string, v ...any) { standard.finish(standard.printf(format, v)) }
func Println(v ...any)               { standard.finish(standard.println(v)) }
func Fatal(v ...any)                 { standard.finish(standard.print(v)); os.Exit(1) }
func Fatalf(format string, v ...any) { standard.finish(standard.printf(format, v)); os.Exit(1) }
func Fatalln(v ...any)               { standard.finish(standard.println(v)); os.Exit(1) }

func Panic(v ...any) {
	message := fmt.Sprint(v...)
	standard.finish(standard.text(userDepth, message))
	panic(message)
}

func Panicf(format string, v ...any) {
	message := fmt.Sprintf(format, v...)
	standard.finish(standard.text(userDepth, message))
	panic(message)
}

func Panicln(v ...any) {
	message := fmt.Sprintln(v...)
	standard.finish(standard.text(userDepth, message))
	panic(message)
}

func Output(calldepth int, s string) error { return standard.finish(standard.text(calldepth+1, s)) }

func Flags() int              { return standard.Flags() }
func SetFlags(flag int)       { standard.SetFlags(flag) }
func Prefix() string          { return standard.Prefix() }
func SetPrefix(prefix string) { standard.SetPrefix(prefix) }
func Writer() io.Writer       { return standard.Writer() }
func SetOutput(w io.Writer)   { standard.SetOutput(w) }
