package shrink

import (
	"math"
	"math/big"
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
)

// isNotSimplest reports whether c may have a simpler value. A record does not hold the bounds
// that would tell for sure.
func isNotSimplest(c choice.Choice) bool {
	return !c.Forced && c.Kind != choice.Fork && (c.Bits != 0 || c.Data != "")
}

func isLowerable(c choice.Choice) bool { return c.Role != choice.More && isNotSimplest(c) }

// simplifyValues replaces runs of values by their simplest.
func simplifyValues(s *shrinker) {
	r := s.current()
	var places []int
	for at, c := range r.Choices {
		if isLowerable(c) && c.Role != choice.Branch {
			places = append(places, at)
		}
	}
	length := len(r.Choices)
	count := func() int {
		if len(s.current().Choices) != length {
			return 0 // The places have moved. The next round goes on from here.
		}
		return len(places)
	}
	s.inRuns(count, false, func(start, end int) bool {
		edited := s.current().Editable()
		for _, at := range places[start:end] {
			edited.Choices[at] = choice.OneHole()
		}
		return s.try(edited)
	})
}

// lowerValues makes each value as simple as it can be by itself, or together with its equals.
func lowerValues(s *shrinker) {
	for at := 0; at < len(s.current().Choices) && !s.stop(); at++ {
		c := s.current().Choices[at]
		if !isLowerable(c) {
			continue
		}
		if equals := equalsOf(s.current(), at); len(equals) > 1 {
			lower(slot{s, equals})
		}
		lower(slot{s, []int{at}})
	}
}

// lowerTogether takes the same amount off all the integers that have been lowered since the
// record was before. Those that must stay close to each other can only take turns otherwise.
func lowerTogether(s *shrinker, before *choice.Record) {
	r := s.current()
	var places []int
	room := uint64(math.MaxUint64)
	for at, c := range r.Choices {
		if len(before.Choices) == len(r.Choices) && c.Kind == choice.Integer && c.Bits != 0 && c != before.Choices[at] {
			places, room = append(places, at), min(room, c.Magnitude())
		}
	}
	if len(places) < 2 {
		return
	}
	least := room
	leastAccepted(room, func(left uint64) bool {
		if left >= least {
			return true
		}
		edited := r.Editable()
		for _, at := range places {
			edited.Choices[at] = withMagnitude(r.Choices[at], r.Choices[at].Magnitude()-(room-left))
		}
		if s.try(edited) {
			least = left
		}
		return least == left
	})
}

// withMagnitude returns the integer with the sign of c and the absolute value n.
func withMagnitude(c choice.Choice, n uint64) choice.Choice {
	if c.Negative {
		return choice.OfInt(-int64(n))
	}
	return choice.OfUint(n)
}

// equalsOf returns the places of the value at index at, if that is the first of a few.
func equalsOf(r *choice.Record, at int) (places []int) {
	const nearby = 64
	c := r.Choices[at]
	for i := max(at-nearby, 0); i < min(at+nearby, len(r.Choices)) && c.Kind != choice.Boolean && c.Role == choice.Value; i++ {
		if r.Choices[i] == c {
			if i < at {
				return nil
			}
			places = append(places, i)
		}
	}
	return places
}

// A slot is the places in a record that are given the same new value.
type slot struct {
	s      *shrinker
	places []int
}

// get returns the value, or a hole if an edit has removed one of the places.
func (p slot) get() choice.Choice {
	if choices := p.s.current().Choices; p.places[len(p.places)-1] < len(choices) {
		return choices[p.places[0]]
	}
	return choice.OneHole()
}

func (p slot) try(c choice.Choice) bool {
	if old := p.get(); old.Kind == choice.Hole || old.Kind == c.Kind && old.Bits == c.Bits && old.Data == c.Data {
		return false
	}
	edited := p.s.current().Editable()
	for _, at := range p.places {
		edited.Choices[at] = c
	}
	return p.s.try(edited)
}

func lower(p slot) {
	switch c := p.get(); {
	case c.Role == choice.Sentence:
	case c.Role == choice.Branch:
		// Alternatives have no order in which failing would be monotonic.
		const few = 4
		for i := uint64(0); i < min(c.Bits, few) && !p.try(choice.OfUint(i)); i++ {
		}
	case c.Kind == choice.Integer:
		lowerInteger(p, c)
	case c.Kind == choice.Big:
		lowerBig(p, c.Big())
	case c.Kind == choice.Float:
		lowerFloat(p, c.Float())
	case c.Kind == choice.Bytes:
		shorten(p, func(data string) []byte { return []byte(data) }, choice.OfBytes, 0)
	case c.Kind == choice.Text:
		shorten(p, func(text string) []rune { return []rune(text) }, func(text []rune) choice.Choice { return choice.OfText(string(text)) }, '0')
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

func lowerInteger(p slot, c choice.Choice) {
	if c.Negative && p.try(choice.OfUint(c.Magnitude())) {
		c = p.get()
	}
	leastAccepted(c.Magnitude(), func(n uint64) bool {
		return n >= p.get().Magnitude() || p.try(withMagnitude(c, n))
	})
}

func lowerBig(p slot, n *big.Int) {
	lo, hi := new(big.Int), n // lo is refused, and hi is accepted.
	if p.try(choice.OfBig(lo)) || !p.try(choice.OfBig(new(big.Int).Sub(n, big.NewInt(int64(n.Sign()))))) {
		return
	}
	for !p.s.stop() {
		middle := new(big.Int).Add(lo, hi)
		middle.Quo(middle, big.NewInt(2))
		switch {
		case middle.Cmp(lo) == 0 || middle.Cmp(hi) == 0:
			return
		case p.try(choice.OfBig(middle)):
			hi = middle
		default:
			lo = middle
		}
	}
}

// lowerFloat looks for the least whole number that will do.
func lowerFloat(p slot, x float64) {
	sign, whole := math.Copysign(1, x), math.Min(math.Ceil(math.Abs(x)), 1<<53)
	if math.IsNaN(x) {
		sign, whole = 1, 1<<53
	}
	if p.try(choice.OfFloat(0)) {
		return
	}
	if sign*whole == x || p.try(choice.OfFloat(sign*whole)) || p.try(choice.OfFloat(sign*(whole-1))) {
		leastAccepted(uint64(whole), func(n uint64) bool {
			return float64(n) >= math.Abs(p.get().Float()) || p.try(choice.OfFloat(sign*float64(n)))
		})
	}
}

// shorten deletes runs of a string's symbols, and then replaces runs by the simplest symbol.
func shorten[S byte | rune](p slot, split func(string) []S, join func([]S) choice.Choice, simplest S) {
	symbols := split(p.get().Data)
	try := func(edited []S) bool {
		improved := p.try(join(edited))
		if improved {
			symbols = split(p.get().Data)
		}
		return improved
	}
	count := func() int { return len(symbols) }
	// Deleting from the end comes first, because it finds a least length in few tries.
	leastAccepted(uint64(count()), func(n uint64) bool { return int(n) >= count() || try(symbols[:n]) })
	simplify := func(start, end int) bool {
		if !slices.ContainsFunc(symbols[start:end], func(s S) bool { return s != simplest }) {
			return true
		}
		return try(slices.Concat(symbols[:start], slices.Repeat([]S{simplest}, end-start), symbols[end:]))
	}
	const long = 64 // Past this length, making symbols equal first spares many tries below.
	if count() > long {
		p.s.inRuns(count, false, simplify)
	}
	p.s.inRuns(count, true, func(start, end int) bool {
		// Deleting one of several equal symbols in a row is the same as deleting the first.
		repeated := end == start+1 && start > 0 && symbols[start] == symbols[start-1]
		return !repeated && try(slices.Concat(symbols[:start], symbols[end:]))
	})
	p.s.inRuns(count, false, simplify)
	if count() <= long {
		try(renamed(symbols, simplest))
	}
}

// renamed replaces the distinct symbols, in the order in which they appear, by first and those
// after it. That keeps a failure that depends only on which symbols are equal.
func renamed[S byte | rune](symbols []S, first S) []S {
	var distinct, result []S
	for _, symbol := range symbols {
		if !slices.Contains(distinct, symbol) {
			distinct = append(distinct, symbol)
		}
		result = append(result, first+S(slices.Index(distinct, symbol)))
	}
	return result
}
