package gosrc

import (
	"fmt"
	"strings"
)

type form uint8

const (
	formText    form = iota // open alone
	formString              // content, quoted when written
	formProse               // content as it is
	formWrapper             // open, one item, close
	formList                // open, elements, close
	formFields              // open, a struct's fields, close
	formGap                 // a comment line, in open, among a list's items
)

// A node is an immutable piece of source. Nodes may be shared.
//
// Where gofmt insists on several lines, as for most struct types, open and close
// hold those lines, aligned with padding in place of spaces. flatten joins them.
type node struct {
	form        form
	tall        bool // it takes several lines at any width
	breakable   bool // it holds a list with items
	holdsStruct bool // it is the key of a field whose declared type is a struct
	open, close string
	content     string
	keys, items []*node // keys is nil, or has an entry for each item
	size        int     // bytes on one line

	// If it is wrapped all the way down, it takes about this many more lines,
	// with this many tabs among them.
	lines, tabs int
}

// padding stands for a space that only aligns.
const padding = "\v"

var joinLines = strings.NewReplacer("{\n", "{ ", "\n}", " }", "\n", "; ")

func flatten(s string) string {
	if !strings.Contains(s, "\n") {
		return s
	}
	return joinLines.Replace(strings.ReplaceAll(strings.ReplaceAll(s, "\t", ""), padding, ""))
}

func text(s string) *node { return measured(node{form: formText, open: s}) }

func textf(format string, args ...any) *node { return text(fmt.Sprintf(format, args...)) }

func quoted(s string) *node {
	// A long string fits no line, and may be shared many times, so it is quoted
	// only if it is written.
	const long = 1024
	size := len(s)
	if size < long {
		size = len(quote(s))
	}
	return &node{form: formString, content: s, size: size}
}

func prose(s string) *node {
	s = escapeHidden(s)
	return &node{form: formProse, content: s, size: len(s)}
}

func wrapper(open string, item *node, end string) *node {
	return measured(node{form: formWrapper, open: open, items: []*node{item}, close: end})
}

// list returns a composite literal. typeName is empty if the type is elided.
func list(form form, typeName string, keys, items []*node) *node {
	return measured(node{form: form, open: typeName + "{", keys: keys, items: items, close: "}"})
}

func (n *node) isList() bool { return n.form == formList || n.form == formFields }

// isScalar reports whether n may share a line with its neighbours.
func (n *node) isScalar() bool { return !n.breakable && !n.tall }

func measured(n node) *node {
	n.size = len(flatten(n.open)) + len(flatten(n.close))
	n.tall = strings.Contains(n.open, "\n") || strings.Contains(n.close, "\n")
	for i, item := range n.items {
		n.size += item.size
		n.lines += item.lines
		n.tabs += item.tabs
		n.tall = n.tall || item.tall
		n.breakable = n.breakable || item.breakable
		if n.keys != nil {
			n.size += n.keys[i].size + len(": ")
			n.tall = n.tall || n.keys[i].tall
		}
	}
	if n.isList() && len(n.items) > 0 {
		n.size += len(", ") * (len(n.items) - 1)
		if n.size > minRoom {
			n.lines += n.ownLines()
			n.tabs += n.lines
		}
		n.breakable = true
	}
	return &n
}

// ownLines estimates the lines that a wrapped list's items and closing brace start.
func (n *node) ownLines() int {
	if n.keys == nil && !n.breakable {
		return min(len(n.items), n.size/minRoom) + 1
	}
	return len(n.items) + 1
}

func (n *node) line() string {
	var b strings.Builder
	n.writeLine(&b)
	return b.String()
}

func (n *node) writeLine(b *strings.Builder) {
	b.WriteString(flatten(n.open))
	if n.form == formString {
		b.WriteString(quote(n.content))
	} else {
		b.WriteString(n.content)
	}
	for i, item := range n.items {
		if i > 0 {
			b.WriteString(", ")
		}
		if n.keys != nil {
			n.keys[i].writeLine(b)
			b.WriteString(": ")
		}
		item.writeLine(b)
	}
	b.WriteString(flatten(n.close))
}
