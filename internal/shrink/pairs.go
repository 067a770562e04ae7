package shrink

import (
	"math"
	"math/big"
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
)

// This file has the passes for numbers that matter only together, as in a sum or a difference.

// A place is where an integer is, in any stream of a case.
type place struct {
	path []int
	at   int
}

// integersOf returns the places of the integers of r that are data. path leads to r.
func integersOf(r *choice.Record, path []int) (places []place) {
	for at, c := range r.Choices {
		if c.Kind == choice.Integer && c.Role == choice.Value {
			places = append(places, place{path, at})
		}
	}
	for i, fork := range r.Forks {
		places = append(places, integersOf(fork, append(slices.Clip(path), i))...)
	}
	return places
}

func (p place) in(whole *choice.Record) choice.Choice {
	if r := streamAt(whole, p.path); p.at < len(r.Choices) && r.Choices[p.at].Kind == choice.Integer {
		return r.Choices[p.at]
	}
	return choice.OfInt(0)
}

// plus returns whole with amount added to the integer at p.
func (p place) plus(whole *choice.Record, amount int64) *choice.Record {
	sum := p.in(whole).Big()
	return replaceAt(whole, p.path, streamAt(whole, p.path).Replace(p.at, p.at+1, choice.OfBig(sum.Add(sum, big.NewInt(amount)))))
}

// tryPlus tries whole with amount added to the integer at p. If that overflows the narrowest type
// that holds the integer, it also tries the sum as that type would have it.
func (p place) tryPlus(s *shrinker, whole *choice.Record, amount int64) bool {
	if s.tryWhole(p.plus(whole, amount)) {
		return true
	}
	n := int64(p.in(whole).Bits)
	for _, unused := range [...]int{56, 48, 32, 0} {
		if wrapped := (n + amount) << unused >> unused; n<<unused>>unused == n {
			r := streamAt(whole, p.path)
			return s.tryWhole(replaceAt(whole, p.path, r.Replace(p.at, p.at+1, choice.OfInt(wrapped))))
		}
	}
	return false
}

// mostIntegers is how many integers a case may have for these passes, which try every pair.
const mostIntegers = 16

// movePairs moves one integer toward 0, and a later one by the same amount in either direction.
func movePairs(s *shrinker) {
	places := integersOf(s.whole, nil)
	if len(places) > mostIntegers {
		places = slices.DeleteFunc(places, func(p place) bool { return !isNotSimplest(p.in(s.whole)) })
	}
	length := s.whole.Len()
	for i := 0; i < len(places) && len(places) <= mostIntegers; i++ {
		for _, other := range places[i+1:] {
			for _, direction := range [...]int64{1, -1} {
				if s.whole.Len() == length && isNotSimplest(places[i].in(s.whole)) {
					movePair(s, places[i], other, direction)
				}
			}
		}
	}
}

func movePair(s *shrinker, first, second place, direction int64) {
	start, c := s.whole, first.in(s.whole)
	room := min(c.Magnitude(), math.MaxInt64)
	least := room
	leastAccepted(room, func(left uint64) bool {
		if left >= least {
			return true
		}
		amount := int64(room - left)
		if c.Negative {
			amount = -amount
		}
		if second.tryPlus(s, first.plus(start, -amount), direction*amount) {
			least = left
		}
		return least == left
	})
}

// mergeParts deletes an element or a step, and adds its last integer to another of the case.
func mergeParts(s *shrinker, l *list) {
	if l.counted || !s.isShort() {
		return
	}
	for _, p := range l.parts {
		r := s.current()
		own := integersOf(&choice.Record{Choices: r.Choices[p.start:p.end]}, nil)
		if len(own) == 0 {
			continue
		}
		amount := int64(r.Choices[p.start+own[len(own)-1].at].Bits)
		shorter := replaceAt(s.whole, s.path, r.Replace(p.start, p.end))
		targets := integersOf(shorter, nil)
		if len(targets) > mostIntegers {
			// Only its neighbours are tried.
			next := len(integersOf(&choice.Record{Choices: r.Choices[:p.start]}, nil))
			targets = slices.DeleteFunc(targets, func(to place) bool { return !slices.Equal(to.path, s.path) })
			targets = targets[max(next-1, 0):min(next+1, len(targets))]
		}
		if amount != 0 && slices.ContainsFunc(targets, func(to place) bool { return to.tryPlus(s, shorter, amount) }) {
			return
		}
	}
}
