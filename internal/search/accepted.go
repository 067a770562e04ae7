package search

import "github.com/purehegel/purehegel/internal/choice"

// accepted keeps cases that passed, to build on them while the property rejects most cases.
//
// The cases that pass such a property by chance are nearly all tiny, so a fair sample of them
// would lead nowhere. They are therefore kept by their size, and each size is as likely as
// any other to be built on. A rare large case then gets as many tries as all the tiny ones.
type accepted struct {
	passed, rejected int
	bySize           map[int]*sameSize
	sizes            []*sameSize // in the order in which they were found
}

// sameSize holds some of the records that have one number of choices.
type sameSize struct {
	size    int
	records []*choice.Record
}

const (
	// A record with more choices than this is not built on, so that cases do not grow without end.
	maxAcceptedSize = 200
	recordsOfASize  = 8
)

// needed reports whether the property rejects enough for building on earlier cases to pay.
func (a *accepted) needed() bool { return a.rejected > 4 && 2*a.rejected > a.passed }

func (a *accepted) observe(s *style, passed bool, record *choice.Record) {
	if !passed {
		a.rejected++
		return
	}
	a.passed++
	size := len(record.Choices)
	if a.rejected == 0 || !a.needed() && a.passed > 20 || size == 0 || size > maxAcceptedSize {
		return
	}
	group := a.bySize[size]
	if group == nil {
		if a.bySize == nil {
			a.bySize = map[int]*sameSize{}
		}
		group = &sameSize{size: size}
		a.bySize[size], a.sizes = group, append(a.sizes, group)
	}
	if len(group.records) < recordsOfASize {
		group.records = append(group.records, record.Clone())
	} else if s.oneIn(2) {
		// The memory of the record that is replaced is used again.
		old := pick(s, group.records)
		old.Choices, old.Spans, old.Forks = append(old.Choices[:0], record.Choices...), append(old.Spans[:0], record.Spans...), record.Forks
	}
}

// next returns a variation of a case that passed, or nil if the next case should be a new one.
func (a *accepted) next(s *style) *choice.Record {
	if !a.needed() || len(a.sizes) == 0 || s.oneIn(4) {
		return nil
	}
	group, other := pick(s, a.sizes), pick(s, a.sizes)
	if other.size > group.size {
		group, other = other, group
	}
	return vary(s, pick(s, group.records), pick(s, other.records))
}
