// Go finds these only in a program that has no other error.
package main // error: function main is undeclared in the main package

type vast [1 << 50]byte // error: type [1125899906842624]byte larger than address space

var wide chan [1 << 16]byte // error: channel element type too large (>64kB)

var table [1 << 31]byte // error: table: symbol too large (2147483648 bytes > 2000000000 bytes)

func byValue(data [1 << 30]byte) {} // error: stack frame too large (>1GB)

func byPointer(data *[1 << 30]byte) {
	local := *data
	_ = local
}

func external() // error: missing function body

func prints() { println(struct{}{}) } // error: illegal types for operand: print
