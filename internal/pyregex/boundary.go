package pyregex

import (
	"math/bits"
	"regexp/syntax"
	"unicode"
)

// A kind is all that an assertion can tell about a neighbouring character.
type kind int

const (
	edge kind = iota // no character: the start or end of the text
	newline
	word
	other
	kinds
)

// members holds the characters of each kind. Surrogates belong to none, since
// UTF-8 cannot hold them.
var members = [kinds]class{
	newline: {{'\n', '\n'}},
	word:    {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}},
	other: {
		{0, '\n' - 1}, {'\n' + 1, '0' - 1}, {'9' + 1, 'A' - 1}, {'Z' + 1, '_' - 1},
		{'_' + 1, 'a' - 1}, {'z' + 1, 0xD7FF}, {0xE000, unicode.MaxRune},
	},
}

// A boundary is a position in a text, known by the kinds on its two sides.
// boundaries is a set of them, with the bit kinds*previous+next for each.
type boundaries uint16

func after(previous kind) boundaries { return 0x000F << (kinds * previous) }
func before(next kind) boundaries    { return 0x1111 << next }

// satisfying returns the boundaries at which an assertion holds.
func satisfying(assertion syntax.EmptyOp) (set boundaries) {
	samples := [kinds]rune{edge: -1, newline: '\n', word: 'a', other: ' '}
	for previous := range kinds {
		for next := range kinds {
			if syntax.EmptyOpContext(samples[previous], samples[next])&assertion != 0 {
				set |= after(previous) & before(next)
			}
		}
	}
	return set
}

// dependsOnlyOn reports whether set is a union of side(k) for some kinds k.
func (set boundaries) dependsOnlyOn(side func(kind) boundaries) bool {
	for k := range kinds {
		if part := set & side(k); part != 0 && part != side(k) {
			return false
		}
	}
	return true
}

// A relation gives, for each boundary at which an expression may start, those
// at which it can end.
type relation [kinds * kinds]boundaries

// stay matches the empty string at any boundary.
var stay = stayAt(^boundaries(0))

func stayAt(set boundaries) (r relation) {
	for i := range r {
		r[i] = set & (1 << i)
	}
	return r
}

// stepOver matches one character of a kind.
func stepOver(k kind) (r relation) {
	for previous := range kinds {
		r[kinds*previous+k] = after(k)
	}
	return r
}

func (r relation) ends(starts boundaries) (ends boundaries) {
	for ; starts != 0; starts &= starts - 1 {
		ends |= r[bits.TrailingZeros16(uint16(starts))]
	}
	return ends
}

func (r relation) starts(ends boundaries) (starts boundaries) {
	for i := range r {
		if r[i]&ends != 0 {
			starts |= 1 << i
		}
	}
	return starts
}

func (r relation) or(s relation) relation {
	for i := range r {
		r[i] |= s[i]
	}
	return r
}

func (r relation) then(s relation) relation {
	for i := range r {
		r[i] = s.ends(r[i])
	}
	return r
}

func (r relation) times(n int) relation {
	product := stay
	for ; n > 0; n /= 2 {
		if n%2 == 1 {
			product = product.then(r)
		}
		r = r.then(r)
	}
	return product
}

func (r relation) repeated(least, most int) relation {
	extra := most - least
	if most == unbounded {
		extra = len(r) // A longer path visits no new boundary.
	}
	return r.times(least).then(r.or(stay).times(extra))
}
