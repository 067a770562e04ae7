package gen

import (
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
)

// Mutate generates the values of g, most of them slightly damaged. That gets much further into a
// parser than random text does, and reaches the errors that valid input never will.
//
// It makes up to eight edits, and mostly one or two. An edit inserts, deletes, repeats or swaps a few
// characters, or cuts the end off. A string is edited by whole characters, so valid UTF-8 stays valid.
// A failure shrinks toward fewer edits. The simplest is g's simplest, undamaged.
func Mutate[V ~string | ~[]byte](g Generator[V]) Generator[V] {
	g = nonNil("Mutate", g)
	isText := reflect.TypeFor[V]().Kind() == reflect.String
	return function[V](func(t *hegel.T) V {
		return within(t, spanParts, func(s *draw.Stream) V {
			const mostEdits = 8
			v := g.draw(t)
			for edits, more := 0, true; more; edits++ {
				p, decision := 0.35, draw.Undecided
				switch edits {
				case 0:
					p = 0.9
				case mostEdits:
					decision = draw.ForcedNo
				}
				s.Open(label[V](spanEdit) + 1)
				if more = s.More(p, decision); more {
					v = V(editor{t, []byte(v), isText}.edit())
				}
				s.Close()
			}
			return v
		})
	})
}

// An editor makes one edit of data, which it does not change.
type editor struct {
	t      *hegel.T
	data   []byte
	isText bool
}

// The kinds of edit, the simplest first.
const (
	truncation = iota
	deletion
	insertion
	repetition
	swap
	editKinds
)

// longestPiece is the most bytes that an edit deletes, repeats or moves.
const longestPiece = 8

func (e editor) edit() []byte {
	s, data := draw.Of(e.t), e.data
	kind := s.Index(choice.Branch, editKinds)
	if kind == insertion || len(data) == 0 {
		at := e.characterAt(s.Index(choice.Value, len(data)+1))
		return slices.Concat(data[:at], e.newPiece(), data[at:])
	}
	start := e.characterAt(s.Index(choice.Value, len(data)))
	if kind == truncation {
		return slices.Clone(data[:start:start])
	}
	end := e.endOfPiece(start)
	switch kind {
	case deletion:
		return slices.Concat(data[:start], data[end:])
	case repetition:
		counts := [...]int{1, 2, 3, 32}
		return slices.Concat(data[:end], slices.Repeat(data[start:end], counts[s.Index(choice.Value, len(counts))]), data[end:])
	default:
		if end == len(data) { // Nothing follows, so it changes places with the character before it.
			before := e.characterAt(max(start-1, 0))
			return slices.Concat(data[:before], data[start:], data[before:start])
		}
		next := e.endOfPiece(end)
		return slices.Concat(data[:start], data[end:next], data[start:end], data[next:])
	}
}

// characterAt returns the start of the character that has the byte at index i.
func (e editor) characterAt(i int) int {
	for e.isText && 0 < i && i < len(e.data) && !utf8.RuneStart(e.data[i]) {
		i--
	}
	return i
}

// endOfPiece draws the end of a few characters that begin at start. Half of the time it is one.
func (e editor) endOfPiece(start int) int {
	sizes := [...]int{1, 1, 1, 1, 2, 3, 5, longestPiece}
	end := min(start+sizes[draw.Of(e.t).Index(choice.Value, len(sizes))], len(e.data))
	for e.isText && end < len(e.data) && !utf8.RuneStart(e.data[end]) {
		end++
	}
	return end
}

// newPiece draws what to insert. Characters from elsewhere in the data are the likeliest to mean
// something to its parser.
func (e editor) newPiece() []byte {
	s := draw.Of(e.t)
	switch {
	case s.Index(choice.Branch, 2) == 1 && len(e.data) > 0:
		start := e.characterAt(s.Index(choice.Value, len(e.data)))
		return e.data[start:e.endOfPiece(start)]
	case e.isText:
		return []byte(String().MinLen(1).MaxLen(longestPiece).draw(e.t))
	default:
		return []byte(s.Bytes(1, longestPiece))
	}
}
