package runtime

import (
	"internal/rt"
	"unsafe"
)

// panicAt returns a panic that is under way in this goroutine, the oldest first, or nil past the last.
func panicAt(index int) (value any, recovered bool)

// inspect returns the kind and name of a value's type, whether it is predeclared or a literal, and the data word.
func inspect(value any) (kind uint8, unnamed bool, name string, data unsafe.Pointer)

// beginCrash says that what is printed from now on is the report of a crash.
func beginCrash()

// crash prints stack traces and ends the program.
func crash()

// As in package reflect.
const (
	kindBool = iota + 1
	kindInt
	kindInt8
	kindInt16
	kindInt32
	kindInt64
	kindUint
	kindUint8
	kindUint16
	kindUint32
	kindUint64
	kindUintptr
	kindFloat32
	kindFloat64
	kindComplex64
	kindComplex128
	kindPointer       = 22
	kindString        = 24
	kindUnsafePointer = 26
)

type reportedPanic struct {
	value, shown          any
	recovered, repanicked bool
}

// reportPanics ends the program, since nothing has recovered the latest panic.
func reportPanics() {
	// The values' own methods may print, so they all run before the report starts.
	var panics []reportedPanic
	for i := 0; ; i++ {
		value, recovered := panicAt(i)
		if value == nil {
			break
		}
		if last := len(panics) - 1; last >= 0 && identical(value, panics[last].value) {
			panics[last].repanicked = true
		} else {
			panics = append(panics, reportedPanic{value, textOrValue(value), recovered, false})
		}
	}
	printPanics(panics)
}

// identical compares the two words of the interfaces, which cannot panic.
func identical(a, b any) bool {
	return *(*[2]unsafe.Pointer)(unsafe.Pointer(&a)) == *(*[2]unsafe.Pointer)(unsafe.Pointer(&b))
}

func textOrValue(value any) any {
	defer func() {
		const message = "panic while printing panic value: "
		switch second := recover().(type) {
		case nil:
		case string:
			rt.Fatal(message + second)
		default:
			_, _, name, _ := inspect(second)
			rt.Fatal(message + "type " + name)
		}
	}()
	switch value := value.(type) {
	case error:
		return value.Error()
	case interface{ String() string }:
		return value.String()
	}
	return value
}

func printPanics(panics []reportedPanic) {
	beginCrash()
	for i, p := range panics {
		if i > 0 {
			print("\t")
		}
		print("panic: ")
		printPanicValue(p.shown)
		if p.recovered && p.repanicked {
			print(" [recovered, repanicked]")
		} else if p.recovered {
			print(" [recovered]")
		}
		print("\n")
	}
	crash()
}

func printPanicValue(value any) {
	kind, unnamed, name, data := inspect(value)
	switch {
	case kind > kindComplex128 && kind != kindString:
		print("(", name, ") ", data)
	case unnamed:
		printBasic(kind, data)
	default:
		opening, closing := "(", ")"
		if kind == kindString {
			opening, closing = `("`, `")`
		} else if kind >= kindComplex64 {
			opening, closing = "", ""
		}
		print(name, opening)
		printBasic(kind, data)
		print(closing)
	}
}

func printBasic(kind uint8, data unsafe.Pointer) {
	switch kind {
	case kindBool:
		print(*(*bool)(data))
	case kindInt8:
		print(*(*int8)(data))
	case kindInt16:
		print(*(*int16)(data))
	case kindInt32:
		print(*(*int32)(data))
	case kindInt, kindInt64:
		print(*(*int64)(data))
	case kindUint8:
		print(*(*uint8)(data))
	case kindUint16:
		print(*(*uint16)(data))
	case kindUint32:
		print(*(*uint32)(data))
	case kindUint, kindUint64, kindUintptr:
		print(*(*uint64)(data))
	case kindFloat32:
		print(*(*float32)(data))
	case kindFloat64:
		print(*(*float64)(data))
	case kindComplex64:
		print(*(*complex64)(data))
	case kindComplex128:
		print(*(*complex128)(data))
	case kindString:
		printIndented(*(*string)(data))
	}
}

// printIndented puts a tab after each newline, so that a value cannot pass for a line of the report.
func printIndented(text string) {
	start := 0
	for i := range len(text) {
		if text[i] == '\n' {
			print(text[start:i], "\n\t")
			start = i + 1
		}
	}
	print(text[start:])
}
