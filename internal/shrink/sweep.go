package shrink

import "github.com/purehegel/purehegel/internal/choice"

// This file has the loops by which passes go through the items of a record.

// A pace says how far a loop moves on after an item. Trying each of n items takes time in
// proportion to n², so once many in a row have not helped, a loop over a long input only samples
// the rest. It looks at every item again as soon as one helps.
type pace struct {
	s    *shrinker
	best *choice.Record
	// since is how many candidates had been tried at the last improvement, and before at the last item.
	since, before int
	gap           int
}

func (s *shrinker) pace() *pace { return &pace{s: s, before: len(s.tried)} }

// patienceFor returns after how many useless tries in a row a loop starts to sample. It takes time in
// proportion to the size of r, as a try does.
func patienceFor(r *choice.Record) int {
	const least, work = 32, 200_000
	return max(least, work/(1+r.Len()+r.DataLen()/4))
}

// step returns how many of count items to move on by.
func (p *pace) step(count int) int {
	s := p.s
	before := p.before
	p.before = len(s.tried)
	switch {
	case p.best != s.whole:
		p.best, p.since, p.gap = s.whole, len(s.tried), 1
	case len(s.tried) == before:
		return 1 // This item cost nothing.
	case len(s.tried)-p.since > patienceFor(s.whole):
		const samples = 16
		p.gap = min(2*p.gap, 1+count/samples)
	}
	return p.gap
}

// each calls try with the indexes below count().
func (s *shrinker) each(count func() int, try func(i int)) {
	for i, p := 0, s.pace(); i < count() && !s.stop(); i += p.step(count()) {
		try(i)
	}
}

func (s *shrinker) eachSpan(try func(i int)) {
	s.each(func() int { return len(s.current().Spans) }, try)
}

func (s *shrinker) eachChoice(try func(at int)) {
	s.each(func() int { return len(s.current().Choices) }, try)
}

// inRuns calls try on runs of the count() items, first long and then shorter ones, until each
// item has been in a run that succeeded or has failed alone. If consumes is true, a run that
// succeeds is gone afterwards.
//
// It takes time in proportion to the number of items that have to stay, and to the logarithm
// of the number that can go.
func (s *shrinker) inRuns(count func() int, consumes bool, try func(start, end int) bool) {
	for start, length, p := 0, count(), s.pace(); start < count() && !s.stop(); {
		length = min(length, count()-start)
		before := count()
		switch {
		case try(start, start+length):
			if !consumes || count() >= before {
				start += length
			}
			length *= 2
		case length > 1:
			length /= 2
		default:
			start += p.step(count())
		}
	}
}

// leastAccepted calls try with numbers below n, and ends at the least for which it succeeds,
// assuming that it succeeds for all larger ones. It is quick if that number is small or is n.
func leastAccepted(n uint64, try func(uint64) bool) {
	if n == 0 || try(0) || n == 1 || try(1) || n == 2 || !try(n-1) && !try(n-2) && !try(n/2) {
		return
	}
	lo, hi := uint64(1), n // lo is refused, and hi is accepted.
	for next := uint64(2); lo+1 < hi; {
		if try(next) {
			hi = next
		} else {
			lo = next
		}
		next = lo + (hi-lo)/2
		if lo < 1<<31 {
			next = min(next, lo*max(lo/4, 2))
		}
	}
}
