package gen

import (
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/steer"
)

// lengths are the bounds that MinLen and MaxLen set.
type lengths struct {
	lo, hi int
	bad    *draw.Misuse
	vast   *draw.Misuse // bad for a collection, unless the engine's limit is lifted
}

var anyLength = lengths{hi: steer.Unstated}

func between(lo, hi int) lengths {
	l := lengths{lo: lo, hi: hi}
	switch {
	case lo < 0 || hi < 0:
		l.bad = draw.Misusef("the length %d is negative: MinLen and MaxLen must be 0 or more", min(lo, hi))
	case lo > hi:
		l.bad = draw.Misusef("MinLen(%d) is above MaxLen(%d): no length is left", lo, hi)
	case lo > draw.MaxTextLen:
		l.bad = draw.Misusef("MinLen(%d) is past the limit, which is %d for strings and bytes and, "+
			"as each element is a draw, %d for collections: lower it", lo, draw.MaxTextLen, draw.MaxChoices)
	case lo >= draw.MaxChoices:
		l.vast = draw.Misusef("MinLen(%d) is past the engine's limit of %d draws in a case: "+
			"lower it, or use hegel.UnboundedChoices(true)", lo, draw.MaxChoices)
	}
	return l
}

func (l lengths) min(n int) lengths { return between(n, l.hi) }
func (l lengths) max(n int) lengths { return between(l.lo, n) }

// sequence starts a collection, whose elements are single choices or not.
func (l lengths) sequence(s *draw.Stream, label uint64, single bool) draw.Sequence {
	l.ready(s)
	return s.Sequence(label, l.lo, l.hi, single)
}

// ready unwinds unless a collection can have these lengths.
func (l lengths) ready(s *draw.Stream) {
	if s.Misuse(l.bad); l.vast != nil && !s.Case().Unbounded {
		s.Misuse(l.vast)
	}
}
