// Package alphabet holds sets of characters.
package alphabet

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// A Set is an immutable set of the runes that UTF-8 can encode.
type Set struct {
	spans []span // sorted, and neither overlapping nor adjacent
	size  int
	table []rune    // every rune, if the set is small
	ascii [2]uint64 // a bit for each of the first 128 runes that is in the set
}

// maxTable is the size up to which a set keeps a table, which makes At several times as fast.
const maxTable = 256

type span struct {
	lo, hi rune
	before int // how many runes the earlier spans hold
}

// All holds every rune but the surrogates.
var All = newSet([]span{{lo: 0, hi: 0xD7FF}, {lo: 0xE000, hi: unicode.MaxRune}})

func newSet(spans []span) *Set {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	s := &Set{}
	for _, next := range spans {
		if last := len(s.spans) - 1; last >= 0 && next.lo <= s.spans[last].hi+1 {
			s.spans[last].hi = max(s.spans[last].hi, next.hi)
		} else if next.lo <= next.hi {
			s.spans = append(s.spans, next)
		}
	}
	for i := range s.spans {
		s.spans[i].before = s.size
		s.size += int(s.spans[i].hi-s.spans[i].lo) + 1
	}
	for _, span := range s.spans {
		for r := span.lo; r <= min(span.hi, unicode.MaxASCII); r++ {
			s.ascii[r/64] |= 1 << (r % 64)
		}
	}
	for i := 0; s.size <= maxTable && i < len(s.spans); i++ {
		for r := s.spans[i].lo; r <= s.spans[i].hi; r++ {
			s.table = append(s.table, r)
		}
	}
	return s
}

// OfRanges returns the runes of the inclusive ranges.
func OfRanges(ranges [][2]rune) *Set {
	spans := make([]span, len(ranges))
	for i, r := range ranges {
		spans[i] = span{lo: r[0], hi: r[1]}
	}
	return newSet(spans).Between(0, unicode.MaxRune)
}

// Of returns the runes that are in chars or in any of the tables.
func Of(chars string, tables ...*unicode.RangeTable) *Set {
	var spans []span
	add := func(lo, hi, stride uint32) {
		hi = min(hi, unicode.MaxRune)
		if stride <= 1 {
			spans = append(spans, span{lo: rune(min(lo, hi+1)), hi: rune(hi)})
			return
		}
		for r := uint64(lo); r <= uint64(hi); r += uint64(stride) {
			spans = append(spans, span{lo: rune(r), hi: rune(r)})
		}
	}
	for _, r := range chars {
		add(uint32(r), uint32(r), 1)
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(uint32(r.Lo), uint32(r.Hi), uint32(r.Stride))
		}
		for _, r := range table.R32 {
			add(r.Lo, r.Hi, r.Stride)
		}
	}
	return newSet(spans).Between(0, unicode.MaxRune)
}

// Between returns the runes of s from lo to hi.
func (s *Set) Between(lo, hi rune) *Set {
	return s.Without(newSet([]span{{lo: 0, hi: lo - 1}, {lo: 0xD800, hi: 0xDFFF}, {lo: hi + 1, hi: unicode.MaxRune}}))
}

// With returns the runes that are in s or other.
func (s *Set) With(other *Set) *Set { return newSet(slices.Concat(s.spans, other.spans)) }

// Without returns the runes of s that are not in other.
func (s *Set) Without(other *Set) *Set {
	var kept []span
	holes := other.spans
	for _, rest := range s.spans {
		for len(holes) > 0 && holes[0].lo <= rest.hi {
			kept = append(kept, span{lo: rest.lo, hi: holes[0].lo - 1})
			rest.lo = max(rest.lo, holes[0].hi+1)
			if holes[0].hi > rest.hi {
				break
			}
			holes = holes[1:]
		}
		kept = append(kept, rest)
	}
	return newSet(slices.DeleteFunc(kept, func(s span) bool { return s.lo > s.hi }))
}

// Len returns the number of runes in s.
func (s *Set) Len() int { return s.size }

// At returns the rune with i lower ones in s.
func (s *Set) At(i int) rune {
	if s.table != nil {
		return s.table[i]
	}
	if last := s.spans[len(s.spans)-1]; i >= last.before {
		return last.lo + rune(i-last.before) // In most large sets, this span has nearly all the runes.
	}
	found := s.spans[sort.Search(len(s.spans), func(j int) bool { return s.spans[j].before > i })-1]
	return found.lo + rune(i-found.before)
}

// Has reports whether r is in s.
func (s *Set) Has(r rune) bool {
	if uint32(r) <= unicode.MaxASCII {
		return s.ascii[r/64]>>(r%64)&1 != 0
	}
	i := sort.Search(len(s.spans), func(j int) bool { return s.spans[j].hi >= r })
	return i < len(s.spans) && s.spans[i].lo <= r
}

// HasAll reports whether every rune of text is in s.
func (s *Set) HasAll(text string) bool {
	return s == All || !strings.ContainsFunc(text, func(r rune) bool { return !s.Has(r) })
}

// String returns every rune of s, in order.
func (s *Set) String() string {
	var all strings.Builder
	for _, span := range s.spans {
		for r := span.lo; r <= span.hi; r++ {
			all.WriteRune(r)
		}
	}
	return all.String()
}
