package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
)

type level int

func (l level) String() string { return "level" }

type id uint32

var (
	names    = []string{"ann", "bob", "a name that is longer than thirty-two bytes"}
	buffer   bytes.Buffer
	buffered = bufio.NewWriter(io.Discard)
	line     []byte
)

func caseConcatenation(i int) int {
	return hash(fmt.Sprintf("%s=%d%%", names[i%3], i+1000)) // edit: without fmt
}

func caseSlicedResult(i int) int {
	return hash(fmt.Sprintf("<%s>%v", names[i%3], i%2 == 0)[1:]) // edit: without fmt
}

func caseSeveralNumbers(i int) int {
	key := fmt.Sprintf("%d:%x:%q\n", -i-300, id(i+4096), names[i%3]) // edit: on the stack
	return hash(key)
}

func caseBuffer(i int) int {
	buffer.Reset()
	fmt.Fprintf(&buffer, "\x1b[%dm%s", i+300, names[i%3]) // edit: one by one
	return hash(buffer.String())
}

func caseBufferedWriter(i int) int {
	fmt.Fprintln(buffered, names[i%3], i+300) // edit: one by one
	return buffered.Buffered()
}

func caseJoinedFirst(i int) int {
	buffer.Reset()
	buffer.WriteString(names[2] + "=" + names[i%3]) // edit: one by one
	return buffer.Len()
}

func caseAppendedNumber(i int) int {
	line = line[:0]
	line = append(line, strconv.Itoa(i+1000)...) // edit: directly
	return hash(string(line))
}

func caseStringer(i int) int {
	return hash(fmt.Sprintf("%v!", level(i+300))) // no edit
}

func caseWidth(i int) int {
	return hash(fmt.Sprintf("%6d", i+300)) // no edit: do without fmt
}

func caseSpacedOperands(i int) int {
	return hash(fmt.Sprint(i+300, i+400)) // no edit
}

func caseUnknownWriter(i int) int {
	var w io.Writer = &strings.Builder{}
	fmt.Fprintf(w, "%s.", names[i%3]) // no edit
	return 0
}

func caseCountIsUsed(i int) int {
	buffer.Reset()
	n, _ := fmt.Fprintf(&buffer, "%s.", names[i%3]) // no edit
	return n
}

func caseShadowedPackage(i int) int {
	strconv := i + 1000
	return hash(fmt.Sprintf("n%d", strconv)) // no edit
}

func caseOperandReadsWriter(i int) int {
	buffer.Reset()
	fmt.Fprintf(&buffer, "%s at %d", names[i%3], buffer.Len()) // no edit
	return hash(buffer.String())
}

func casePrintsItself(i int) int {
	buffer.Reset()
	for k := range 5 {
		number := i + k + 300
		fmt.Fprintf(&buffer, "%v,", level(number)) // edit: through a pointer
	}
	return hash(buffer.String())
}

func caseVerbShowsPointer(i int) int {
	buffer.Reset()
	for k := range 5 {
		fmt.Fprintf(&buffer, "%#v,", level(i+k+300)) // no edit
	}
	return hash(buffer.String())
}
