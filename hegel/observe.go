package hegel

import (
	"math"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/stats"
)

// Event counts the case under label. With go test -v or [Statistics], the run prints each
// label's share of the cases.
func (t *T) Event(label string) {
	draw.Of(t).Observe(stats.Observation{Kind: stats.Event, Label: label, Hit: true})
}

// Cover is like [T.Event] if hit, and fails the test unless at least minShare of the cases
// hit label, and at least one. A run that falls short goes on past its count of cases
// until chance is ruled out. Call it in every case: a label that is never named is not missed.
func (t *T) Cover(label string, hit bool, minShare float64) {
	s := draw.Of(t)
	if !(0 <= minShare && minShare <= 1) {
		s.Misusef("Cover(%q) needs the share %v: it must be from 0 to 1, so 5%% is 0.05", label, minShare)
	}
	s.Observe(stats.Observation{Kind: stats.Cover, Label: label, Hit: hit, Value: minShare})
}

// Observe records a measurement. With go test -v or [Statistics], the run prints each
// label's least, mean and greatest.
func (t *T) Observe(label string, value float64) { t.measure(stats.Number, "Observe", label, value) }

// Target is [T.Observe] for a score that the search should try to maximize, such as an
// error or a queue's length. A case's highest score for each label counts.
func (t *T) Target(label string, score float64) { t.measure(stats.Target, "Target", label, score) }

func (t *T) measure(kind stats.Kind, method, label string, value float64) {
	s := draw.Of(t)
	if math.IsNaN(value) || math.IsInf(value, 0) {
		s.Misusef("%s(%q, %v): the number must be finite", method, label, value)
	}
	s.Observe(stats.Observation{Kind: kind, Label: label, Value: value})
}
