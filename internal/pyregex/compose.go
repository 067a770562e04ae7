package pyregex

import (
	"math"
	"unicode/utf8"

	"github.com/purehegel/purehegel/internal/alphabet"
	"github.com/purehegel/purehegel/internal/choice"
)

// A part is a regular expression without assertions, in the form from which matches are composed.
type part struct {
	op          op
	literal     string        // of opChar, if it matches only this
	letters     *alphabet.Set // of any other opChar
	least, most int           // how often an opChar or an opRepeat occurs
	parts       []*part
}

// newPart joins a repeated class into one part, so that a source sees the whole run of
// characters and can make it a number or a word.
func newPart(n *node) *part {
	p := &part{op: n.op, least: 1, most: 1}
	if n.op == opRepeat {
		p.least, p.most = n.least, n.most
		if n.most == unbounded {
			p.most = choice.NoLimit
		}
		if n.parts[0].op == opChar {
			p.op, n = opChar, n.parts[0]
		}
	}
	if p.op != opChar {
		for _, child := range n.parts {
			p.parts = append(p.parts, newPart(child))
		}
		return p
	}
	var ranges [][2]rune
	for _, s := range n.chars {
		ranges = append(ranges, [2]rune{s.lo, s.hi})
	}
	p.letters = alphabet.OfRanges(ranges)
	switch {
	case p.letters.Len() == 0: // Only surrogates are left, so the part can only be absent.
		return &part{op: opSequence}
	case p.letters.Len() == 1 && p.least == 1 && p.most == 1:
		p.literal = string(p.letters.At(0))
	}
	return p
}

// maxMatch is the length in bytes past which a match is given up, about as in the engine.
const maxMatch = 65_536 * utf8.UTFMax

func (p *part) compose(dst []byte, parts choice.Parts) []byte {
	switch {
	case p.literal != "":
		return append(dst, p.literal...)
	case p.op == opChar:
		return parts.AppendText(dst, p.letters, p.least, p.most)
	case p.op == opChoice:
		return p.parts[parts.Number(len(p.parts))].compose(dst, parts)
	case p.op == opRepeat:
		for left := parts.Count(p.least, p.most); left > 0 && len(dst) <= maxMatch; left-- {
			dst = p.parts[0].compose(dst, parts)
		}
	default:
		for _, next := range p.parts {
			dst = next.compose(dst, parts)
		}
	}
	return dst
}

// size returns an upper bound on the number of matches.
func (p *part) size() float64 {
	switch p.op {
	case opChar:
		return choice.CountStrings(float64(p.letters.Len()), p.least, p.most)
	case opRepeat:
		return choice.CountStrings(p.parts[0].size(), p.least, p.most)
	}
	sum, product := 0.0, 1.0
	for _, next := range p.parts {
		size := next.size()
		sum, product = sum+size, math.Min(product*size, math.MaxFloat64)
	}
	if p.op == opChoice {
		return sum
	}
	return product
}

// Compose implements [choice.Language].
func (p *Pattern) Compose(dst []byte, parts choice.Parts) ([]byte, error) {
	dst = p.root.compose(dst, parts)
	if len(dst) > maxMatch {
		return nil, choice.ErrRejected
	}
	return dst, nil
}

// Size implements [choice.Language].
func (p *Pattern) Size() float64 { return p.root.size() }

// Contains implements [choice.Language]. If Recheck is set, it accepts every string,
// because the caller then filters them by [Pattern.Matches].
func (p *Pattern) Contains(text string) bool { return p.Recheck || p.Matches(text) }

// Matches reports whether the Go pattern matches text in full.
func (p *Pattern) Matches(text string) bool {
	match := p.compiled.FindStringIndex(text)
	return match != nil && match[0] == 0 && match[1] == len(text)
}
