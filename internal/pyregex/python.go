package pyregex

import (
	"fmt"
	"slices"
	"strings"
)

// write returns n in Python's dialect, without its assertions, and how deeply
// its groups nest.
func write(n *node) (python string, nesting int) {
	n = withoutAssertions(n)
	var w writer
	w.node(n)
	if w.deepest > maxNesting {
		w = writer{}
		w.node(unfactor(n))
	}
	return w.String(), w.deepest
}

func withoutAssertions(n *node) *node {
	if !n.asserts {
		return n
	}
	return n.withParts(each(n.parts, withoutAssertions))
}

// unfactor turns a(?:b|c) into ab|ac. Go's parser does the opposite, which can
// make deep nesting out of a flat list of words.
func unfactor(n *node) *node {
	if n.op == opChar {
		return n
	}
	parts := each(n.parts, unfactor)
	last := len(parts) - 1
	if n.op != opSequence || last < 0 || parts[last].op != opChoice || slices.ContainsFunc(parts[:last], needsGroups) {
		return n.withParts(parts)
	}
	prefix := sequence(parts[:last]...)
	return anyOf(each(parts[last].parts, func(rest *node) *node { return sequence(prefix, rest) })...)
}

func needsGroups(part *node) bool {
	return part.op != opChar && (part.op != opRepeat || part.parts[0].op != opChar)
}

type writer struct {
	strings.Builder
	depth, deepest int
}

func (w *writer) node(n *node) {
	switch n.op {
	case opChar:
		w.class(n.chars)
	case opSequence:
		for _, part := range n.parts {
			w.operand(part, part.op == opChoice)
		}
	case opChoice:
		for i, part := range n.parts {
			if i > 0 {
				w.WriteByte('|')
			}
			w.node(part)
		}
	case opRepeat:
		w.operand(n.parts[0], n.parts[0].op != opChar)
		if n.most == unbounded {
			fmt.Fprintf(&w.Builder, "{%d,}", n.least)
		} else {
			fmt.Fprintf(&w.Builder, "{%d,%d}", n.least, n.most)
		}
	}
}

func (w *writer) operand(n *node, grouped bool) {
	if !grouped {
		w.node(n)
		return
	}
	w.depth++
	w.deepest = max(w.deepest, w.depth)
	w.WriteString("(?:")
	w.node(n)
	w.WriteByte(')')
	w.depth--
}

// class lists every span. The engine builds "." and negated classes faster, but
// never draws from them above U+FFFF.
func (w *writer) class(c class) {
	if len(c) == 1 && c[0].lo == c[0].hi {
		w.char(c[0].lo)
		return
	}
	w.WriteByte('[')
	for _, s := range c {
		w.char(s.lo)
		if s.hi > s.lo {
			w.WriteByte('-')
			w.char(s.hi)
		}
	}
	w.WriteByte(']')
}

func (w *writer) char(r rune) {
	if slices.ContainsFunc(members[word], func(s span) bool { return s.lo <= r && r <= s.hi }) {
		w.WriteRune(r)
	} else {
		fmt.Fprintf(&w.Builder, `\U%08X`, r)
	}
}
