package gosrc

import (
	"math"
	"slices"
	"strings"
)

const (
	tabWidth = 4
	// minRoom is the room that an indented line has however deep it is.
	minRoom = 32
)

type layout struct {
	strings.Builder
	width int
}

func (n *node) wrapsIn(room int) bool { return n.tall || n.breakable && n.size > room }

// write lays out n, with room columns left on a line that has depth tabs.
func (l *layout) write(n *node, room, depth int) {
	if !n.wrapsIn(room) {
		n.writeLine(&l.Builder)
		return
	}
	l.writeText(n.open, depth)
	if n.form == formWrapper {
		l.write(n.items[0], room-(n.size-n.items[0].size), depth)
	} else if len(n.items) > 0 {
		l.writeItems(n, depth+1)
		l.newLine(depth)
	}
	l.writeText(n.close, depth)
}

func (l *layout) writeText(s string, depth int) {
	for i, line := range strings.Split(strings.ReplaceAll(s, padding, " "), "\n") {
		if i > 0 {
			l.newLine(depth)
		}
		l.WriteString(line)
	}
}

func (l *layout) newLine(depth int) {
	l.WriteByte('\n')
	l.WriteString(strings.Repeat("\t", depth))
}

func (l *layout) writeItems(n *node, depth int) {
	room := max(l.width-depth*tabWidth, min(minRoom, l.width)) - len(",")
	if n.keys != nil {
		l.writeEntries(n, room, depth)
		return
	}
	fill := !slices.ContainsFunc(n.items, func(item *node) bool { return item.form != formGap && !item.isScalar() })
	left := 0
	for _, item := range n.items {
		if left -= len(", ") + item.size; fill && left >= 0 && item.form != formGap {
			l.WriteByte(' ')
		} else {
			l.newLine(depth)
			left = room - item.size
		}
		l.write(item, room, depth)
		if item.form == formGap {
			left = 0
		} else {
			l.WriteByte(',')
		}
	}
}

func (l *layout) writeEntries(n *node, room, depth int) {
	// Alignment and wrapping depend on each other, so every value allows for the
	// widest key that it is likely to be aligned with.
	widest := 0
	for _, key := range n.keys {
		if key.size <= shortKey {
			widest = max(widest, key.size)
		}
	}
	roomAfter := func(key *node) int { return room - max(key.size, widest) - len(": ") }
	aligned := make([]string, len(n.keys))
	for i, key := range n.keys {
		if !key.tall && !n.items[i].wrapsIn(roomAfter(key)) {
			aligned[i] = key.line()
		}
	}
	for i, pad := range keyPads(aligned) {
		l.newLine(depth)
		key, item := n.keys[i], n.items[i]
		if item.form == formGap {
			l.WriteString(item.open)
			continue
		}
		l.write(key, math.MaxInt, depth)
		l.WriteString(": " + strings.Repeat(" ", pad))
		l.write(item, roomAfter(key), depth)
		l.WriteByte(',')
	}
}
