package search

import (
	"math"
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
)

// accepted keeps cases that passed, to build on them while the property rejects most cases.
//
// The cases that pass such a property by chance are nearly all trivial, so a fair sample of them
// would lead nowhere. What is rare among them is what the property seldom lets through, and so
// what has hardly been tested. Each case is therefore kept for the rarest pattern in it, and the
// rarest patterns are built on most. A pattern is the booleans and alternatives of a few choices in a row,
// or the number of all the choices.
type accepted struct {
	// rejected counts all the cases that did not pass.
	passed, rejected int
	// counts says how often accepted cases have had each pattern, by its hash. It is nil until it is needed.
	counts *[1 << patternBits]uint16
	kept   []keptCase

	// yields says how well each of methods has done.
	yields [len(methods)]yield
	// current is the yield of the method that made the current case, or nil.
	current *yield
}

// A method is a way to make a case.
type method struct {
	// edit varies a kept case. If it is nil, the case is a new one, which may have to be small.
	edit  edit
	small bool
	// ordered is whether the integers are then made anew in increasing order. Order is among the
	// commonest conditions on input, and nearly any edit breaks it.
	ordered bool
}

var methods = func() (all [2*len(edits) + 2]method) {
	list := append(all[:0], method{}, method{small: true})
	for _, edit := range edits {
		list = append(list, method{edit: edit}, method{edit: edit, ordered: true})
	}
	return [len(all)]method(list)
}()

type keptCase struct {
	record  choice.Record
	pattern uint16
}

const (
	patternLength = 10
	patternBits   = 13
	// A pattern is rare until it has been seen this often.
	rareCount = 16
	// A record with more choices than this is not built on, so that cases do not grow without end.
	maxKeptSize = 200
	maxKept     = 256
)

// A yield counts the recent cases of one method, and those that passed with a rare pattern.
type yield struct{ tries, useful int }

func (y *yield) add(useful bool) {
	const memory = 64
	y.tries++
	if useful {
		y.useful++
	}
	if y.tries == memory {
		y.tries, y.useful = y.tries/2, y.useful/2
	}
}

func (y *yield) exceeds(other *yield) bool {
	return (y.useful+1)*(other.tries+2) > (other.useful+1)*(y.tries+2)
}

// needed reports whether the property rejects enough for building on earlier cases to pay.
func (a *accepted) needed() bool { return a.rejected > 4 && 2*a.rejected > a.passed }

func (a *accepted) observe(s *style, passed bool, record *choice.Record) {
	// Once any case has been rejected, the first that pass are kept in case they will be needed.
	const first = 20
	useful := false
	if passed {
		a.passed++
		size := len(record.Choices)
		useful = a.rejected > 0 && (a.needed() || a.passed <= first) && size > 0 && size <= maxKeptSize && a.keep(s, record)
	} else {
		a.rejected++
	}
	if a.current != nil {
		a.current.add(useful)
		a.current = nil
	}
}

// keep keeps a copy of record, unless a smaller one stands for its rarest pattern. It reports
// whether that pattern is rare.
func (a *accepted) keep(s *style, record *choice.Record) bool {
	pattern := a.countPatterns(record.Choices)
	rare := a.counts[pattern] <= rareCount
	at := slices.IndexFunc(a.kept, func(k keptCase) bool { return k.pattern == pattern })
	switch {
	case at >= 0 && len(record.Choices) > len(a.kept[at].record.Choices):
		return rare
	case at >= 0:
	case len(a.kept) < maxKept:
		at, a.kept = len(a.kept), append(a.kept, keptCase{})
	default:
		at = s.bestOf(8, len(a.kept), func(i, j int) bool { return a.isRarer(j, i) })
	}
	a.kept[at].pattern = pattern
	a.kept[at].record.CopyFrom(record)
	return rare
}

// countPatterns counts the patterns of a case, and returns the rarest.
func (a *accepted) countPatterns(choices []choice.Choice) (rarest uint16) {
	if a.counts == nil {
		a.counts = new([1 << patternBits]uint16)
	}
	const symbolBits = 5
	window, least := uint64(0), uint16(math.MaxUint16)
	count := func(key uint64) {
		pattern := uint16(key * 0x9E3779B97F4A7C15 >> (64 - patternBits))
		n := &a.counts[pattern]
		if *n <= least {
			rarest, least = pattern, *n
		}
		if *n < math.MaxUint16 {
			*n++
		}
	}
	count(^uint64(len(choices)))
	for i := range choices {
		c := &choices[i]
		symbol := uint64(c.Role%4) << 3
		if c.Kind == choice.Boolean || c.Role == choice.Branch {
			symbol |= c.Bits % 8
		}
		window = (window<<symbolBits | symbol) % (1 << (symbolBits * patternLength))
		count(window)
	}
	return rarest
}

func (a *accepted) isRarer(i, j int) bool {
	return a.counts[a.kept[i].pattern] < a.counts[a.kept[j].pattern]
}

// next returns a variation of a case that passed, or nil if the next case should be a new one.
// It may change the style of s, which makes the choices that are left open.
func (a *accepted) next(s *source) *choice.Record {
	if !a.needed() {
		return nil
	}
	chosen := s.bestOf(4, len(methods), func(i, j int) bool { return a.yields[i].exceeds(&a.yields[j]) })
	m := &methods[chosen]
	a.current = &a.yields[chosen]
	if m.small {
		s.lengths.keepSmall(1 + s.below(8))
	}
	if m.edit == nil || len(a.kept) == 0 {
		return nil
	}
	rare := func() *choice.Record { return &a.kept[s.bestOf(8, len(a.kept), a.isRarer)].record }
	record := vary(&s.style, m.edit, rare(), rare())
	if m.ordered {
		removeIntegers(record)
		s.integers.ascend()
	}
	return record
}
