// Compiles an expression tree for a small stack machine, and runs both.
package main

import "fmt"

type opcode uint8

const (
	push opcode = iota
	load
	add
	subtract
	multiply
	remainder
)

type instruction struct {
	op      opcode
	operand int
}

type expr interface {
	eval(vars []int) int
	compile(code []instruction) []instruction
}

type number int

type variable struct{ index int }

type binary struct {
	op          opcode
	left, right expr
}

func (n number) eval([]int) int        { return int(n) }
func (v variable) eval(vars []int) int { return vars[v.index] }

func (b *binary) eval(vars []int) int {
	x, y := b.left.eval(vars), b.right.eval(vars)
	switch b.op {
	case add:
		return x + y
	case subtract:
		return x - y
	case multiply:
		return x * y
	}
	return x % y
}

func (n number) compile(code []instruction) []instruction {
	return append(code, instruction{push, int(n)})
}

func (v variable) compile(code []instruction) []instruction {
	return append(code, instruction{load, v.index})
}

func (b *binary) compile(code []instruction) []instruction {
	return append(b.right.compile(b.left.compile(code)), instruction{op: b.op})
}

type machine struct{ stack []int }

func (m *machine) push(v int) { m.stack = append(m.stack, v) }

func (m *machine) pop() int {
	v := m.stack[len(m.stack)-1]
	m.stack = m.stack[:len(m.stack)-1]
	return v
}

func (m *machine) run(code []instruction, vars []int) int {
	for _, in := range code {
		switch in.op {
		case push:
			m.push(in.operand)
		case load:
			m.push(vars[in.operand])
		case add:
			m.push(m.pop() + m.pop())
		case subtract:
			y, x := m.pop(), m.pop()
			m.push(x - y)
		case multiply:
			m.push(m.pop() * m.pop())
		case remainder:
			y, x := m.pop(), m.pop()
			m.push(x % y)
		}
	}
	return m.pop()
}

var seed = 9

func random(depth int) expr {
	seed = seed * 48271 % 2147483647
	switch choice := seed; {
	case depth == 0 && choice%2 == 0:
		return number(choice % 1000)
	case depth == 0:
		return variable{choice % 3}
	case depth%3 == 0:
		return &binary{remainder, random(depth - 1), number(10007)}
	default:
		return &binary{add + opcode(choice%3), random(depth - 1), random(depth - 1)}
	}
}

func main() {
	var m machine
	walked, ran := 0, 0
	for range 200 {
		tree := random(12)
		code := tree.compile(nil)
		for i := range 80 {
			vars := []int{i, i * i, 7 - i}
			walked += tree.eval(vars)
			ran += m.run(code, vars)
		}
	}
	fmt.Println(walked, ran)
}
