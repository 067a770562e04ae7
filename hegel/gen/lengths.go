package gen

import (
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
)

// lengths are the bounds that MinLen and MaxLen set.
type lengths struct {
	lo, hi int
	bad    *draw.Misuse
	vast   *draw.Misuse // bad for a collection, unless the engine's limit is lifted
}

var anyLength = lengths{hi: choice.NoLimit}

// maxTextLen is the most bytes or characters that one draw may be required to have. The engine
// would abort the process over an allocation that it cannot make.
const maxTextLen = 1 << 24

func between(lo, hi int) lengths {
	l := lengths{lo: lo, hi: hi}
	switch {
	case lo < 0 || hi < 0:
		l.bad = draw.Misusef("the length %d is negative: MinLen and MaxLen must be 0 or more", min(lo, hi))
	case lo > hi:
		l.bad = draw.Misusef("MinLen(%d) is above MaxLen(%d): no length is left", lo, hi)
	case lo > maxTextLen:
		l.bad = draw.Misusef("MinLen(%d) is past the limit, which is %d for strings and bytes and, "+
			"as each element is a draw, %d for collections: lower it", lo, maxTextLen, choice.MaxChoices)
	case lo >= choice.MaxChoices:
		l.vast = draw.Misusef("MinLen(%d) is past the engine's limit of %d draws in a case: "+
			"lower it, or use hegel.UnboundedChoices(true)", lo, choice.MaxChoices)
	}
	return l
}

func (l lengths) min(n int) lengths { return between(n, l.hi) }
func (l lengths) max(n int) lengths { return between(l.lo, n) }

// sequence starts a collection. single says whether each of its elements is one choice.
func (l lengths) sequence(s *draw.Stream, label uint64, single bool) draw.Sequence {
	s.Misuse(l.bad)
	if !s.Case().Unbounded {
		s.Misuse(l.vast)
	}
	return draw.NewSequence(s, label, l.lo, l.hi, single)
}
