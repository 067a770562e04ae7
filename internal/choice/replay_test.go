package choice

import (
	"testing"
)

// take returns the answers of source to n requests for a number from 1 to 9.
func take(t *testing.T, source Source, n int) (values []uint64) {
	t.Helper()
	for range n {
		values = append(values, choose(t, source, signed(1, 9)).Bits)
	}
	return values
}

func choose(t *testing.T, source Source, r Request) Choice {
	t.Helper()
	c, err := source.Choose(&r, nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func fork(t *testing.T, source Source) Source {
	t.Helper()
	forked, err := source.Fork()
	if err != nil {
		t.Fatal(err)
	}
	return forked
}

func TestReplaySaysHowTheRecordFitted(t *testing.T) {
	for _, c := range []struct {
		record *Record
		want   []uint64
		fit    Fit
	}{
		{numbers(5, 6), []uint64{5, 6}, Fit{}},
		{numbers(50, 6), []uint64{1, 6}, Fit{Misfit: true}},
		{numbers(5, 6, 7), []uint64{5, 6}, Fit{Unused: true}},
		{numbers(5), []uint64{5, 1}, Fit{Extended: true}},
		{numbers(5, 6).Replace(0, 1, OneHole()), []uint64{1, 6}, Fit{}},
	} {
		root := NewReplay(c.record, Simplest{})
		equal(t, take(t, root, 2), c.want)
		equal(t, root.Fit(), c.fit)

		parent := NewReplay(&Record{Choices: []Choice{{Kind: Fork}}, Forks: []*Record{c.record}}, Simplest{})
		equal(t, take(t, fork(t, parent), 2), c.want)
		equal(t, parent.Fit(), c.fit)
	}
}

func TestSpanHoleLastsUntilItsSpanEnds(t *testing.T) {
	replay := NewReplay(&Record{Choices: []Choice{OfInt(5), SpanHole(1), OfInt(6)}}, Simplest{})
	replay.StartSpan(2)
	equal(t, take(t, replay, 2), []uint64{5, 1})
	replay.StartSpan(4)
	equal(t, take(t, replay, 1), []uint64{1})
	replay.StopSpan(false)
	equal(t, take(t, replay, 1), []uint64{1})
	replay.StopSpan(false)
	equal(t, take(t, replay, 1), []uint64{6})
	equal(t, replay.Fit(), Fit{})
}

func TestSpanHoleOutsideItsSpanStandsForOneChoice(t *testing.T) {
	equal(t, take(t, NewReplay(&Record{Choices: []Choice{SpanHole(3), OfInt(6)}}, Simplest{}), 2), []uint64{1, 6})
}

func TestReplayOfAForkThatWasNotRecordedIsAMisfit(t *testing.T) {
	replay := NewReplay(numbers(5, 6), Simplest{})
	fork(t, replay)
	equal(t, take(t, replay, 1), []uint64{6})
	equal(t, replay.Fit(), Fit{Misfit: true})
}
