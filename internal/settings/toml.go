package settings

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	// The parser alone adds a quarter as much to a test binary as the decoder does. It also
	// gives the line of every key, and leaves room for a seed above the largest int64.
	"github.com/pelletier/go-toml/v2/unstable"
)

// A node is a TOML value, with the key and the line that define it.
type node struct {
	key      string
	line     int
	kind     unstable.Kind
	data     string  // data is the text of a scalar, without quotes or escapes.
	children []*node // children are the entries of a table or the elements of an array.
	origin   origin
}

// An origin is what made a node. TOML lets a document add to a table only in the way
// that it began it.
type origin int

const (
	byValue       origin = iota // The node is the value of a key, and is complete.
	byHeader                    // A header names the table.
	byInnerHeader               // A header names only a table inside it.
	byDottedKey                 // The table is a part of a dotted key.
)

// errorAt returns an error that starts with the line. parseFile puts the path before it.
func errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%d: %s", line, fmt.Sprintf(format, args...))
}

func (n *node) errorf(format string, args ...any) error {
	return errorAt(n.line, format, args...)
}

// parseTOML returns the top-level table of a document.
func parseTOML(document []byte) (*node, error) {
	var p parser
	p.Reset(document)
	root := &node{kind: unstable.Table}
	table := root
	for p.NextExpression() {
		var err error
		if expression := p.Expression(); expression.Kind == unstable.KeyValue {
			err = p.assign(table, expression)
		} else {
			table, err = p.openTable(root, expression)
		}
		if err != nil {
			return nil, err
		}
	}
	if err, ok := errors.AsType[*unstable.ParserError](p.Error()); ok {
		at := p.Range(err.Highlight)
		if r, size := utf8.DecodeRune(document[at.Offset:]); size > 1 {
			// The parser's message would name the character's first byte as if it were Latin-1.
			return nil, errorAt(p.line(at), "unexpected character %#U: only ASCII may be outside strings and comments", r)
		}
		return nil, errorAt(p.line(at), "%s", err.Message)
	}
	return root, p.Error()
}

type parser struct{ unstable.Parser }

func (p *parser) line(r unstable.Range) int { return p.Shape(r).Start.Line }

// entry returns the entry of table for key, and whether it existed. It adds an empty
// table with the given origin if it did not.
func (p *parser) entry(table *node, key *unstable.Node, o origin) (n *node, existed bool) {
	name := string(key.Data)
	if i := slices.IndexFunc(table.children, func(n *node) bool { return n.key == name }); i >= 0 {
		return table.children[i], true
	}
	n = &node{key: name, line: p.line(key.Raw), kind: unstable.Table, origin: o}
	table.children = append(table.children, n)
	return n, false
}

func (p *parser) redefined(key *unstable.Node, first *node) error {
	return errorAt(p.line(key.Raw), "%q is already defined on line %d", first.key, first.line)
}

// openTable returns the table that header names.
func (p *parser) openTable(root *node, header *unstable.Node) (*node, error) {
	table := root
	for parts := header.Key(); parts.Next(); {
		table, _ = p.entry(table, parts.Node(), byInnerHeader)
		if table.origin == byValue || parts.IsLast() && table.origin != byInnerHeader {
			return nil, p.redefined(parts.Node(), table)
		}
	}
	if header.Kind == unstable.ArrayTable {
		return nil, table.errorf("no setting is an array of tables: write [...] in place of [[...]]")
	}
	table.origin = byHeader
	return table, nil
}

// assign adds a key and its value to table.
func (p *parser) assign(table *node, pair *unstable.Node) error {
	n := table
	for parts := pair.Key(); parts.Next(); {
		var existed bool
		n, existed = p.entry(n, parts.Node(), byDottedKey)
		if existed && (parts.IsLast() || n.origin != byDottedKey) {
			return p.redefined(parts.Node(), n)
		}
	}
	return p.fill(n, pair.Value())
}

func (p *parser) fill(n *node, value *unstable.Node) error {
	n.kind, n.data, n.origin = value.Kind, string(value.Data), byValue
	for children := value.Children(); children.Next(); {
		var err error
		if value.Kind == unstable.InlineTable {
			err = p.assign(n, children.Node())
		} else {
			element := &node{line: n.line}
			n.children = append(n.children, element)
			err = p.fill(element, children.Node())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (n *node) isTable() bool { return n.kind == unstable.Table || n.kind == unstable.InlineTable }

func (n *node) boolean() (value, ok bool) { return n.data == "true", n.kind == unstable.Bool }

func (n *node) text() (string, bool) {
	if n.kind != unstable.String {
		return "", false
	}
	return n.data, true
}

func (n *node) texts() ([]string, bool) {
	texts := make([]string, len(n.children))
	for i, element := range n.children {
		var ok bool
		if texts[i], ok = element.text(); !ok {
			return nil, false
		}
	}
	return texts, n.kind == unstable.Array
}

func (n *node) unsigned() (uint64, bool) {
	// Every TOML integer that has no sign is also a Go integer with the same value.
	value, err := strconv.ParseUint(strings.TrimPrefix(n.data, "+"), 0, 64)
	return value, n.kind == unstable.Integer && (err == nil || n.data == "-0")
}

// String shows the value in an error.
func (n *node) String() string {
	switch {
	case n.isTable():
		return "a table"
	case n.kind == unstable.String:
		return strconv.Quote(n.data)
	case n.kind == unstable.Array:
		elements := make([]string, len(n.children))
		for i, element := range n.children {
			elements[i] = element.String()
		}
		return "[" + strings.Join(elements, ", ") + "]"
	default:
		return n.data
	}
}
