package draw_test

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/stats"
)

func equal[V any](t *testing.T, got, want V) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func newSetup() *draw.Setup {
	return &draw.Setup{Host: new(draw.Host), Layout: choice.Latest, Logs: true}
}

// executeInto runs a case on a goroutine of its own, since the property may end that.
func executeInto(result *draw.Result, setup *draw.Setup, source choice.Source, property func(*draw.Stream)) {
	c := draw.NewCase(setup, source, result)
	var group sync.WaitGroup
	group.Go(func() { c.Run(property) })
	group.Wait()
	c.Close(result)
}

func execute(source choice.Source, property func(*draw.Stream)) *draw.Result {
	result := new(draw.Result)
	executeInto(result, newSetup(), source, property)
	return result
}

// replaying returns a source of the given choices, and then of the simplest.
func replaying(choices ...choice.Choice) *choice.Replay {
	return choice.NewReplay(&choice.Record{Choices: choices}, choice.Simplest{})
}

// A failingSource answers every request with an error.
type failingSource struct {
	choice.Simplest
	err error
}

func (s failingSource) Choose(*choice.Request, []choice.Choice) (choice.Choice, error) {
	return choice.Choice{}, s.err
}

func (s failingSource) Fork() (choice.Source, error) { return nil, s.err }

func fail(s *draw.Stream, fatal bool) { s.Fail(fatal, func() string { return "wrong" }) }

// recovering calls f, and ignores any panic.
func recovering(f func()) {
	defer func() { _ = recover() }()
	f()
}

func TestOutcomes(t *testing.T) {
	simplest, overrunning := choice.Simplest{}, failingSource{err: choice.ErrOverrun}
	oneDraw := func(s *draw.Stream) { s.Bool(0.5) }
	for name, c := range map[string]struct {
		source   choice.Source
		property func(*draw.Stream)
		outcome  draw.Outcome
		message  string
	}{
		"pass":                 {simplest, oneDraw, draw.Passed, ""},
		"rejection":            {simplest, func(s *draw.Stream) { s.Reject("a reason") }, draw.Rejected, "a reason"},
		"failure":              {simplest, func(s *draw.Stream) { fail(s, true) }, draw.Failed, "wrong"},
		"panic":                {simplest, func(*draw.Stream) { panic("broken") }, draw.Failed, "panic: broken"},
		"misuse":               {simplest, func(s *draw.Stream) { s.Misusef("bad %d", 1) }, draw.Misused, "bad 1"},
		"exit":                 {simplest, func(*draw.Stream) { runtime.Goexit() }, draw.Misused, draw.Exited},
		"source that overruns": {overrunning, oneDraw, draw.Overrun, ""},
		"source that gives up": {failingSource{err: choice.ErrRejected}, oneDraw, draw.Rejected, "a draw that"},
		"source with a fault":  {failingSource{err: errors.New("a fault")}, oneDraw, draw.Misused, "a fault"},
		"fork that overruns":   {overrunning, func(s *draw.Stream) { s.Fork("fork", 0).Bool(0.5) }, draw.Overrun, ""},
		"failure and then rejection": {simplest, func(s *draw.Stream) {
			fail(s, false)
			s.Reject("a reason")
		}, draw.Failed, "wrong"},
		"recovered failure": {simplest, func(s *draw.Stream) { recovering(func() { fail(s, true) }) }, draw.Failed, "wrong"},
		"failure after an overrun": {overrunning, func(s *draw.Stream) {
			recovering(func() { oneDraw(s) })
			fail(s, true)
		}, draw.Overrun, ""},
		"failure in a goroutine": {simplest, func(s *draw.Stream) {
			fork := s.Fork("fork", 0)
			s.Case().Scope().Go(fork, func() { fail(fork, true) })
		}, draw.Failed, "wrong"},
	} {
		if result := execute(c.source, c.property); result.Outcome != c.outcome || !strings.HasPrefix(result.Message, c.message) {
			t.Errorf("%s: got the outcome %d with %q, want %d with %q", name, result.Outcome, result.Message, c.outcome, c.message)
		}
	}
}

func TestRecordHoldsChoicesSpansAndForks(t *testing.T) {
	result := execute(replaying(choice.OfInt(-4), choice.OfInt(2)), func(s *draw.Stream) {
		s.Int(-9, 9)
		s.Open(2)
		s.Index(choice.Branch, 3)
		s.Close()
		s.Fork("fork", 0).Forced(true)
		s.Open(4)
		s.Bytes(1, 1)
		fail(s, true)
	})
	equal(t, result.Record, choice.Record{
		Choices: []choice.Choice{choice.OfInt(-4), {Kind: choice.Integer, Notes: choice.Notes{Role: choice.Branch}, Bits: 2}, {Kind: choice.Fork}, choice.OfBytes([]byte{0})},
		Spans:   []choice.Span{{Label: 2, Start: 1, End: 2, Depth: 1}, {Label: 4, Start: 3, End: 4, Depth: 1}},
		Forks:   []*choice.Record{{Choices: []choice.Choice{{Kind: choice.Boolean, Notes: choice.Notes{Forced: true}, Bits: 1}}}},
	})
	equal(t, result.Open, true)
}

func TestEachEntryKnowsItsSpan(t *testing.T) {
	pair := func(s *draw.Stream) {
		draw.Value(s, nil, func() bool { return s.Bool(0.5) == draw.Value(s, nil, func() bool { return s.Bool(0.5) }) })
	}
	for _, capture := range []bool{false, true} {
		setup, result := newSetup(), new(draw.Result)
		setup.Capture = capture
		executeInto(result, setup, choice.Simplest{}, func(s *draw.Stream) {
			pair(s)
			s.Step("rule", func() {
				s.Log(nil, "text")
				pair(s)
			})
			pair(s.Fork("fork", 0))
		})
		got := map[journal.Kind][]journal.Span{}
		for _, e := range result.Entries {
			got[e.Kind] = append(got[e.Kind], e.Span)
		}
		equal(t, got[journal.Draw], []journal.Span{{Start: 0, End: 2}, {Start: 2, End: 4}, {Stream: 1, Start: 0, End: 2}})
		equal(t, got[journal.Step], []journal.Span{{Start: 2, End: 4}})
		equal(t, got[journal.Log], []journal.Span{{Start: 2, End: 2}})
	}
}

func TestAbandonedAttemptLeavesOnlyDiscardedChoices(t *testing.T) {
	result := execute(replaying(choice.OfInt(1), choice.OfInt(1)), func(s *draw.Stream) {
		pool := draw.NewPool[string](s)
		for _, v := range []string{"a", "b", "c"} {
			pool.Add(s, v)
		}
		var mark draw.Mark
		s.OpenMarked(2, &mark)
		equal(t, s.Attempt(func() {
			equal(t, pool.Pick(s, true).Value, "b")
			s.Log(nil, "forgotten")
			s.Observe(stats.Observation{Label: "forgotten"})
			s.Reject("a reason")
		}), false)
		s.Abandon(mark)
		equal(t, pool.Pick(s, false), draw.Item[string]{Value: "b", Number: 2})
	})
	equal(t, result.Outcome, draw.Passed)
	equal(t, result.Record.Spans, []choice.Span{{Label: 2, End: 1, Depth: 1, Discarded: true}})
	equal(t, len(result.Entries)+len(result.Observations), 0)
}

func TestCleanupsRunLatestFirstAndMayDraw(t *testing.T) {
	var order []int64
	execute(choice.Simplest{}, func(s *draw.Stream) {
		scope := s.Case().Scope()
		for n := range int64(3) {
			scope.Cleanup(func() {
				equal(t, scope.Context().Err() != nil, true)
				order = append(order, s.Int(n, n))
				fail(s, true)
			})
		}
		fail(s, true)
	})
	equal(t, order, []int64{2, 1, 0})
}

func TestReusedResultKeepsNothingOfTheEarlierCase(t *testing.T) {
	result := execute(replaying(choice.OfInt(5)), func(s *draw.Stream) {
		s.Open(2)
		s.Int(0, 9)
		fail(s, true)
	})
	kept := result.Clone()
	executeInto(result, newSetup(), choice.Simplest{}, func(s *draw.Stream) { s.Int(0, 9) })
	equal(t, result.Record, choice.Record{Choices: []choice.Choice{choice.OfInt(0)}})
	equal(t, result.Outcome == draw.Passed && result.Message == "" && len(result.Entries) == 0, true)
	equal(t, kept.Record.Choices, []choice.Choice{choice.OfInt(5)})
	equal(t, kept.Message, "wrong")
}

func TestStreamThatOutlivesItsCaseCannotDraw(t *testing.T) {
	var stale *draw.Stream
	var complaint string
	setup, result := newSetup(), new(draw.Result)
	setup.Late = func(_ stack.Spot, what string) { complaint = what }
	executeInto(result, setup, choice.Simplest{}, func(s *draw.Stream) { stale = s })

	var group sync.WaitGroup
	group.Go(func() {
		stale.Bool(0.5)
		t.Error("the draw returned")
	})
	group.Wait()
	equal(t, strings.Contains(complaint, "after its case had ended"), true)
	equal(t, execute(choice.Simplest{}, func(*draw.Stream) { stale.Bool(0.5) }).Outcome, draw.Misused)
	equal(t, result.Record.Len(), 0)
}

func TestSequenceKeepsToItsBounds(t *testing.T) {
	yes, no := choice.OfBool(true), choice.OfBool(false)
	for _, c := range []struct {
		lo, hi        int
		given         []choice.Choice
		length, marks int
	}{
		{0, 5, []choice.Choice{yes, yes, no}, 2, 3},
		{2, 5, []choice.Choice{no, no, no}, 2, 3},
		{0, 3, slices.Repeat([]choice.Choice{yes}, 9), 3, 4},
		{4, 4, nil, 4, 0},
	} {
		length := 0
		result := execute(replaying(c.given...), func(s *draw.Stream) {
			q := draw.NewSequence(s, 2, c.lo, c.hi, false)
			for q.More() {
				length++
			}
			q.End()
		})
		equal(t, []int{length, result.Record.Len()}, []int{c.length, c.marks})
	}
}

func TestSequenceGivesUpOnElementsThatAreAlwaysDropped(t *testing.T) {
	keepingOne := func(lo int) draw.Outcome {
		return execute(replaying(slices.Repeat([]choice.Choice{choice.OfBool(true)}, 1000)...), func(s *draw.Stream) {
			q := draw.NewSequence(s, 2, lo, 5, false)
			for tries := 0; q.More(); tries++ {
				q.KeepIf(tries == 0)
				if tries > 100 {
					fail(s, true)
				}
			}
			q.End()
		}).Outcome
	}
	equal(t, keepingOne(1), draw.Passed)
	equal(t, keepingOne(2), draw.Rejected)
}
