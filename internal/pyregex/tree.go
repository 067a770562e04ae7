package pyregex

import (
	"regexp/syntax"
	"slices"
	"unicode"
)

type op int

const (
	opChar op = iota
	opAssert
	opSequence // with no parts, the empty string
	opChoice   // with no parts, nothing at all
	opRepeat
)

// unbounded is the upper count of a repeat that has none.
const unbounded = -1

// A node is an immutable regular expression.
type node struct {
	op          op
	chars       class   // of opChar
	parts       []*node // opRepeat has one
	least, most int     // of opRepeat
	peeled      bool    // of opRepeat: its outer rounds already stand alone

	asserts bool     // whether there is an assertion inside
	strict  relation // what it matches in Go
	lenient relation // what it matches once its assertions are dropped
}

var assertions = map[syntax.Op]syntax.EmptyOp{
	syntax.OpBeginLine:      syntax.EmptyBeginLine,
	syntax.OpEndLine:        syntax.EmptyEndLine,
	syntax.OpBeginText:      syntax.EmptyBeginText,
	syntax.OpEndText:        syntax.EmptyEndText,
	syntax.OpWordBoundary:   syntax.EmptyWordBoundary,
	syntax.OpNoWordBoundary: syntax.EmptyNoWordBoundary,
}

func fromSyntax(re *syntax.Regexp) *node {
	if assertion, ok := assertions[re.Op]; ok {
		return &node{op: opAssert, asserts: true, strict: stayAt(satisfying(assertion)), lenient: stay}
	}
	parts := each(re.Sub, fromSyntax)
	switch re.Op {
	case syntax.OpLiteral:
		return sequence(each(re.Rune, func(r rune) *node {
			if re.Flags&syntax.FoldCase != 0 {
				return char(caseVariants(r))
			}
			return char(class{{r, r}})
		})...)
	case syntax.OpCharClass:
		var chars class
		for pair := range slices.Chunk(re.Rune, 2) {
			chars = append(chars, span{pair[0], pair[1]})
		}
		return char(chars)
	case syntax.OpAnyChar:
		return char(class{{0, unicode.MaxRune}})
	case syntax.OpAnyCharNotNL:
		return char(class{{0, '\n' - 1}, {'\n' + 1, unicode.MaxRune}})
	case syntax.OpStar:
		return repeat(parts[0], 0, unbounded)
	case syntax.OpPlus:
		return repeat(parts[0], 1, unbounded)
	case syntax.OpQuest:
		return repeat(parts[0], 0, 1)
	case syntax.OpRepeat:
		return repeat(parts[0], re.Min, re.Max)
	case syntax.OpAlternate, syntax.OpNoMatch:
		return anyOf(parts...)
	default: // It is a concatenation, a capture or the empty string.
		return sequence(parts...)
	}
}

func each[T any](items []T, convert func(T) *node) []*node {
	nodes := make([]*node, len(items))
	for i, item := range items {
		nodes[i] = convert(item)
	}
	return nodes
}

func char(chars class) *node {
	n := &node{op: opChar, chars: chars}
	for k := range kinds {
		if len(chars.only(k)) > 0 {
			n.strict = n.strict.or(stepOver(k))
		}
	}
	n.lenient = n.strict
	return n
}

func sequence(parts ...*node) *node { return join(opSequence, parts, stay, relation.then) }
func anyOf(parts ...*node) *node    { return join(opChoice, parts, relation{}, relation.or) }

// join combines parts, and splices in those that have the same op.
func join(op op, parts []*node, neutral relation, combine func(relation, relation) relation) *node {
	n := &node{op: op, strict: neutral, lenient: neutral}
	for _, part := range parts {
		if part.op == op {
			n.parts = append(n.parts, part.parts...)
		} else {
			n.parts = append(n.parts, part)
		}
		n.asserts = n.asserts || part.asserts
		n.strict, n.lenient = combine(n.strict, part.strict), combine(n.lenient, part.lenient)
	}
	if len(n.parts) == 1 {
		return n.parts[0]
	}
	return n
}

func repeat(body *node, least, most int) *node {
	switch {
	case most == 0 || body.isEmpty():
		return sequence()
	case least == 1 && most == 1:
		return body
	case body.op == opRepeat && (body.least <= 1 || least == most):
		// The possible totals have no gaps, so one repeat does for both.
		if most == unbounded || body.most == unbounded {
			return repeat(body.parts[0], least*body.least, unbounded)
		}
		return repeat(body.parts[0], least*body.least, most*body.most)
	}
	return &node{
		op: opRepeat, parts: []*node{body}, least: least, most: most, asserts: body.asserts,
		strict: body.strict.repeated(least, most), lenient: body.lenient.repeated(least, most),
	}
}

func (n *node) isEmpty() bool { return n.op == opSequence && len(n.parts) == 0 }

// withParts returns a sequence, choice or repeat like n that has other parts.
func (n *node) withParts(parts []*node) *node {
	switch n.op {
	case opChoice:
		return anyOf(parts...)
	case opRepeat:
		return repeat(parts[0], n.least, n.most)
	default:
		return sequence(parts...)
	}
}

// fewer lowers a repeat's count by n.
func fewer(count, n int) int {
	if count == unbounded {
		return unbounded
	}
	return max(count-n, 0)
}
