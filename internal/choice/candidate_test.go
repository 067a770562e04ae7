package choice

import (
	"errors"
	"slices"
	"testing"

	"github.com/purehegel/purehegel/internal/alphabet"
)

func TestRankedAnswersStartAtTheSimplestAndDiffer(t *testing.T) {
	for name, r := range map[string]Request{
		"positive": signed(3, 400), "negative": signed(-400, -3), "few below zero": signed(-2, 400), "few above zero": signed(-400, 2),
		"float":      {Kind: Float, Floats: FloatRange{Min: -1000, Max: 1000, Width: 64}},
		"bytes":      {Kind: Bytes, Max: 9},
		"long bytes": {Kind: Bytes, Min: 3, Max: 9},
		"text":       {Kind: Text, Max: 9, Letters: alphabet.Of(" abc")},
		"long text":  {Kind: Text, Min: 2, Max: 9, Letters: alphabet.Of("abc")},
	} {
		var seen []Choice
		for rank := range uint64(300) {
			c, err := r.Ranked(rank)
			if err != nil || !r.Allows(c) || slices.ContainsFunc(seen, c.Same) {
				t.Fatalf("%s: rank %d gives %+v, %v", name, rank, c, err)
			}
			seen = append(seen, c)
		}
		if simplest, _ := r.Simplest(); !seen[0].Same(simplest) {
			t.Errorf("%s starts at %+v, want %+v", name, seen[0], simplest)
		}
	}
}

func TestCandidateRepairsItsRecordAndOverrunsAtItsLimit(t *testing.T) {
	source := NewCandidate(&Record{Choices: []Choice{OfText("b?c"), OfInt(7), OfInt(50), RankHole(2), RankHole(99), OneHole()}}, 7)
	if c := choose(t, source, Request{Kind: Text, Max: 9, Letters: alphabet.Of("abc")}); c.Data != "bac" {
		t.Errorf("text with a wrong letter became %q", c.Data)
	}
	if got, want := take(t, source, 6), []uint64{7, 1, 3, 1, 1, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if _, err := source.Choose(new(signed(1, 9)), nil); !errors.Is(err, ErrOverrun) {
		t.Errorf("a choice past the limit gives %v", err)
	}
}

func TestCandidateOverrunsEvenIfItsRecordHasMore(t *testing.T) {
	source := NewCandidate(numbers(5, 6, 7), 2)
	take(t, source, 2)
	if _, err := source.Choose(new(signed(1, 9)), nil); !errors.Is(err, ErrOverrun) {
		t.Errorf("got %v, want an overrun", err)
	}
}
