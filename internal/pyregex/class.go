package pyregex

import (
	"cmp"
	"slices"
	"unicode"
)

// A class is a set of characters, as disjoint spans in ascending order.
type class []span

type span struct{ lo, hi rune }

// classOf returns the union of disjoint spans.
func classOf(spans []span) class {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	var c class
	for _, s := range spans {
		if last := len(c) - 1; last >= 0 && c[last].hi+1 == s.lo {
			c[last].hi = s.hi
		} else {
			c = append(c, s)
		}
	}
	return c
}

// caseVariants returns r in each of its cases.
func caseVariants(r rune) class {
	spans := []span{{r, r}}
	for folded := unicode.SimpleFold(r); folded != r; folded = unicode.SimpleFold(folded) {
		spans = append(spans, span{folded, folded})
	}
	return classOf(spans)
}

// only returns the characters of c that are of kind k.
func (c class) only(k kind) class {
	var common class
	for _, a := range c {
		for _, b := range members[k] {
			if s := (span{max(a.lo, b.lo), min(a.hi, b.hi)}); s.lo <= s.hi {
				common = append(common, s)
			}
		}
	}
	return common
}
