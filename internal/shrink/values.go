package shrink

import (
	"math"
	"math/big"

	"github.com/purehegel/purehegel/internal/choice"
)

// isNotSimplest reports whether c may have a simpler value.
func isNotSimplest(c choice.Choice) bool {
	return !c.Forced && !c.Least && c.Kind != choice.Fork && (c.Bits != 0 || c.Data != "")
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
	s.eachChoice(func(at int) {
		if !isLowerable(s.current().Choices[at]) {
			return
		}
		if equals := equalsOf(s.current(), at); len(equals) > 1 {
			lower(slot{s, equals})
		}
		lower(slot{s, []int{at}})
	})
}

// lowerTogether takes the same amount off all the integers that have been lowered since the
// record was before. Those that must stay close to each other can only take turns otherwise.
func lowerTogether(s *shrinker, before *choice.Record) {
	r := s.current()
	var places []int
	room := uint64(math.MaxUint64)
	for at, c := range r.Choices {
		if len(before.Choices) == len(r.Choices) && c.Kind == choice.Integer && c.Bits != 0 && !c.Same(before.Choices[at]) {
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
		if r.Choices[i].Same(c) && r.Choices[i].Role == c.Role {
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
	if old := p.get(); old.Kind == choice.Hole || old.Same(c) {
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
	case c.Role == choice.Sentence, !isNotSimplest(c):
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
		lowerFloat(p)
	case c.Kind == choice.Bytes, c.Kind == choice.Text:
		if !p.try(choice.OneHole()) {
			lowerWord(p)
		}
	}
}

func lowerInteger(p slot, c choice.Choice) {
	if c.Negative && p.try(choice.OfUint(c.Magnitude())) {
		c = p.get()
	}
	try := func(n uint64) bool { return n >= p.get().Magnitude() || p.get().Least || p.try(withMagnitude(c, n)) }
	leastAccepted(c.Magnitude(), try)
	if !p.s.isShort() && len(p.places) == 1 {
		return
	}
	// A filter or a remainder can make failing depend on more than size, so a few more are tried.
	const few = 10
	for n := uint64(2); n <= few && n < p.get().Magnitude() && !try(n); n++ {
	}
	for _, step := range [...]uint64{2, 3, 4, 5, 8, 10} {
		if n := p.get().Magnitude(); n > few && try(n-step) {
			leastAccepted(n/step, func(steps uint64) bool { return try(n%step + steps*step) })
		}
	}
	if n := p.get().Magnitude(); !c.Negative && n > 1 && n <= few {
		p.try(choice.OfInt(1 - int64(n)))
	}
}

func lowerBig(p slot, n *big.Int) {
	try := func(n *big.Int) bool { return n.CmpAbs(p.get().Big()) >= 0 || p.try(choice.OfBig(n)) }
	if n.Sign() < 0 && p.try(choice.OfBig(new(big.Int).Neg(n))) {
		n = p.get().Big()
	}
	// This keeps first the high bits, and then the low ones, which decide remainders.
	length := n.BitLen()
	leastAccepted(uint64(length), func(kept uint64) bool { return try(new(big.Int).Quo(n, powerOfTwo(length-int(kept)))) })
	n = p.get().Big()
	for bit := n.BitLen() - 1; bit >= 0 && p.get().Kind == choice.Big && !p.s.stop(); bit-- {
		if lower := new(big.Int).Sub(n, new(big.Int).Mul(powerOfTwo(bit), big.NewInt(int64(n.Sign())))); try(lower) {
			n = p.get().Big()
		}
	}
}

func powerOfTwo(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

// lowerFloat looks for the least whole number that will do, or else for a half, or a fraction with few digits.
func lowerFloat(p slot) {
	if p.try(choice.OneHole()) && !isNotSimplest(p.get()) {
		return
	}
	x := p.get().Float()
	try := func(x float64) bool { return p.try(choice.OfFloat(x)) }
	if math.IsNaN(x) && !try(math.Inf(1)) && !try(1) {
		return
	}
	if math.Signbit(p.get().Float()) {
		try(-p.get().Float())
	}
	x = p.get().Float()
	sign, size := math.Copysign(1, x), func() float64 { return math.Abs(p.get().Float()) }
	if math.IsInf(x, 0) && !try(sign*math.MaxFloat64) && !try(sign*math.MaxFloat32) {
		return
	}
	// Every float above this is whole, and their order is that of their bits.
	const exact = 1 << 53
	if least := math.Float64bits(exact); size() > exact && !try(sign*exact) && !try(sign*(1<<24)) {
		leastAccepted(math.Float64bits(size())-least, func(n uint64) bool {
			return math.Float64frombits(least+n) >= size() || try(sign*math.Float64frombits(least+n))
		})
		return
	}
	whole, fraction := math.Modf(size())
	if fraction != 0 && (try(sign*whole) || try(sign*(whole+1))) {
		whole, fraction = size(), 0
	}
	if fraction != 0 && (try(sign*(whole+0.5)) || try(sign*(whole+1.5))) {
		whole, fraction = math.Modf(size())
	}
	leastAccepted(uint64(whole), func(n uint64) bool { return float64(n)+fraction >= size() || try(sign*(float64(n)+fraction)) })
	for scale := 10.0; fraction != 0 && scale < 1e17 && size()*scale < exact; scale *= 10 {
		units := size() * scale
		if float64(math.Round(units))/scale == size() || try(sign*math.Floor(units)/scale) || try(sign*math.Ceil(units)/scale) {
			leastAccepted(uint64(math.Round(size()*scale)), func(n uint64) bool { return float64(n)/scale >= size() || try(sign*float64(n)/scale) })
			return
		}
	}
}
