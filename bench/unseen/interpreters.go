package unseen

import "slices"

// The other operators of an expr are the four of arithmetic.
const (
	number byte = iota
	variable
	let
)

// An expr's n is a number, or the index of the variable that it reads or binds.
type expr struct {
	op          byte
	n           int32
	left, right *expr
}

type environment [3]int32

// eval wraps on overflow, and takes a division by zero to be zero.
func (e *expr) eval(env environment) int32 {
	switch e.op {
	case number:
		return e.n
	case variable:
		return env[e.n]
	case let:
		env[e.n] = e.left.eval(env)
		return e.right.eval(env)
	}
	a, b := e.left.eval(env), e.right.eval(env)
	switch {
	case e.op == '+':
		return a + b
	case e.op == '-':
		return a - b
	case e.op == '*':
		return a * b
	case b == 0:
		return 0
	}
	return a / b
}

// simplify folds constants, and merges those of nested operations.
func simplify(e *expr) *expr {
	if e.left == nil {
		return e
	}
	e = &expr{e.op, e.n, simplify(e.left), simplify(e.right)}
	if e.right.op != number {
		return e
	}
	if e.left.op == number {
		return &expr{op: number, n: e.eval(environment{})}
	}
	if inner := e.left; inner.op == e.op && inner.right.op == number {
		merged := inner.right.n + e.right.n
		if precedence(e.op) == 2 {
			merged = inner.right.n * e.right.n
		}
		return &expr{op: e.op, left: inner.left, right: &expr{op: number, n: merged}}
	}
	return e
}

// propagateCopies removes each let that only gives a variable another name.
func propagateCopies(e *expr) *expr {
	if e.left == nil {
		return e
	}
	left, right := propagateCopies(e.left), propagateCopies(e.right)
	if e.op == let && left.op == variable {
		return rename(right, e.n, left.n)
	}
	return &expr{e.op, e.n, left, right}
}

func rename(e *expr, from, to int32) *expr {
	switch {
	case e.op == variable && e.n == from:
		return &expr{op: variable, n: to}
	case e.left == nil:
		return e
	case e.op == let && e.n == from:
		return &expr{let, e.n, rename(e.left, from, to), e.right}
	}
	return &expr{e.op, e.n, rename(e.left, from, to), rename(e.right, from, to)}
}

type opcode int

const (
	opNothing opcode = iota
	opPush
	opAdd
	opDuplicate
	opSwap
	opDrop
	opSkipIfZero
)

type instruction struct {
	code    opcode
	operand int
}

// execute returns the final stack. An empty stack yields zeros.
func execute(program []instruction) []int {
	var stack []int
	pop := func() int {
		if len(stack) == 0 {
			return 0
		}
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		return top
	}
	for pc := 0; pc < len(program); pc++ {
		switch in := program[pc]; in.code {
		case opPush:
			stack = append(stack, in.operand)
		case opAdd:
			sum := pop() + pop()
			stack = append(stack, sum)
		case opDuplicate:
			top := pop()
			stack = append(stack, top, top)
		case opSwap:
			a, b := pop(), pop()
			stack = append(stack, a, b)
		case opDrop:
			pop()
		case opSkipIfZero:
			if pop() == 0 {
				pc += in.operand
			}
		}
	}
	return stack
}

// foldAdditions replaces the sum of two pushed constants, unless a jump lands among them.
func foldAdditions(program []instruction) []instruction {
	out, landing := slices.Clone(program), map[int]bool{}
	for pc, in := range program {
		if in.code == opSkipIfZero {
			landing[pc+1+in.operand] = true
		}
	}
	for pc := 0; pc+2 < len(out); pc++ {
		if out[pc].code == opPush && out[pc+1].code == opPush && out[pc+2].code == opAdd && !landing[pc+1] {
			out[pc+2] = instruction{opPush, out[pc].operand + out[pc+1].operand}
			out[pc], out[pc+1] = instruction{}, instruction{}
		}
	}
	return out
}
