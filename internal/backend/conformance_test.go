package backend

// This file holds every source to the contract of choice.Source. It is in this package because
// no other may reach the engine's own source.

import (
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/purehegel/purehegel/internal/alphabet"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/literals"
	"github.com/purehegel/purehegel/internal/search"
	"github.com/purehegel/purehegel/internal/stats"
)

// An executor runs a property on one source, and returns the result.
type executor func(choice.Source) *draw.Result

// sources maps the name of each source to a function that calls execute for the given number of its cases.
var sources = map[string]func(t *testing.T, seed uint64, cases int, execute executor){
	"engine": func(t *testing.T, seed uint64, cases int, execute executor) {
		engine := Generate(newSession(t), seed, cases, false)
		defer engine.Close()
		for range cases {
			source, err := engine.Next()
			check(t, err)
			execute(source)
			check(t, engine.Complete(Passed, nil))
		}
	},
	"input of layout 1": each(func(seed uint64) choice.Source { return choice.NewInput(randomBytes(seed), Sample) }),
	"input of layout 2": each(func(seed uint64) choice.Source { return markedInput(seed) }),
	"no input":          each(func(uint64) choice.Source { return choice.NoInput() }),
	"noise":             each(func(uint64) choice.Source { return choice.Noise() }),
	"simplest":          each(func(uint64) choice.Source { return choice.Simplest{} }),
	"replay of an unrelated record": each(func(seed uint64) choice.Source {
		return choice.NewReplay(unrelatedRecord(seed), markedInput(seed))
	}),
	"random":                    random(nil, func(int) (bool, []stats.Observation) { return true, nil }),
	"random with literals":      random(someLiterals, func(int) (bool, []stats.Observation) { return true, nil }),
	"random, mostly rejected":   random(nil, func(number int) (bool, []stats.Observation) { return number%4 == 1, nil }),
	"random, climbing to score": random(nil, risingScore),
}

// each returns the entry of sources for a source that is made anew for each case.
func each(newSource func(seed uint64) choice.Source) func(*testing.T, uint64, int, executor) {
	return func(_ *testing.T, seed uint64, cases int, execute executor) {
		for i := range uint64(cases) {
			execute(newSource(seed<<32 + i))
		}
	}
}

// random returns the entry of sources for a search. judge says how the case with each number ended.
func random(load func() *literals.Set, judge func(number int) (passed bool, scores []stats.Observation)) func(*testing.T, uint64, int, executor) {
	return func(_ *testing.T, seed uint64, cases int, execute executor) {
		worker := search.New(cases, load, true).NewWorker(seed)
		for number := range cases {
			result := execute(worker.Next(number))
			passed, scores := judge(number)
			worker.Observe(passed, &result.Record, scores)
		}
	}
}

func risingScore(number int) (bool, []stats.Observation) {
	return true, []stats.Observation{{Kind: stats.Target, Label: "score", Value: float64(number / 3)}}
}

func someLiterals() *literals.Set {
	return &literals.Set{
		Strings:  []string{"a", "a longer text", "\xff\x00", "é€😀", "12"},
		Integers: []int64{math.MinInt64, -1, 3, 1 << 40, math.MaxInt64},
		Floats:   []float64{-math.MaxFloat64, 0.1, math.SmallestNonzeroFloat64, 1e300},
	}
}

// randomBytes returns from 0 to 4,095 bytes, so that some inputs end in the middle of a case.
func randomBytes(seed uint64) []byte {
	r := rand.New(rand.NewPCG(seed, 1))
	data := make([]byte, r.IntN(1<<r.IntN(13)))
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}

func markedInput(seed uint64) *choice.Input {
	return choice.NewInput(append([]byte(choice.InputMarker), randomBytes(seed)...), nil)
}

// unrelatedRecord returns choices of every kind, of which few fit the request that they meet.
func unrelatedRecord(seed uint64) *choice.Record {
	some := []choice.Choice{
		choice.OfBool(false), choice.OfBool(true), choice.OfInt(-1), choice.OfUint(2), choice.OfUint(math.MaxUint64),
		choice.OfBig(vast), choice.OfFloat(math.NaN()), choice.OfFloat(0.1), choice.OfBytes(nil), choice.OfText("é"),
		choice.OneHole(), choice.SpanHole(1), {Kind: choice.Fork},
	}
	r := rand.New(rand.NewPCG(seed, 2))
	record := &choice.Record{Forks: []*choice.Record{{Choices: some[:4]}}}
	for range r.IntN(100) {
		record.Choices = append(record.Choices, some[r.IntN(len(some))])
	}
	return record
}

var vast = new(big.Int).Lsh(big.NewInt(1), 130)

func signed(role choice.Role, base, lo, hi int64) choice.Request {
	return choice.Request{Kind: choice.Integer, Role: role, Signed: true, Base: base, Min: uint64(lo), Max: uint64(hi)}
}

// requests returns requests of every kind and role, with ranges that are whole, narrow, and of one value.
func requests(t *testing.T) []choice.Request {
	pattern, err := NewRegexp(`[a-c]{1,3}(é|\d+)?`)
	check(t, err)
	bigs := func(lo, hi *big.Int) choice.Request {
		return choice.Request{Kind: choice.Big, Bigs: &choice.BigRange{Min: lo, Max: hi}}
	}
	floats := func(f choice.FloatRange) choice.Request { return choice.Request{Kind: choice.Float, Floats: f} }
	inf, negativeZero, minusVast := math.Inf(1), math.Copysign(0, -1), new(big.Int).Neg(vast)
	return []choice.Request{
		{Kind: choice.Boolean, Probability: 0.5},
		{Kind: choice.Boolean, Probability: 0},
		{Kind: choice.Boolean, Probability: 1},
		{Kind: choice.Boolean, Probability: 0.5, Forced: true},
		{Kind: choice.Boolean, Probability: 0.5, Forced: true, Value: 1},
		{Kind: choice.Boolean, Role: choice.More, Probability: 0.8},
		{Kind: choice.Boolean, Role: choice.More, Probability: 0.8, Planned: true, Value: 1},
		{Kind: choice.Boolean, Role: choice.More, Probability: 0.8, Forced: true},
		{Kind: choice.Boolean, Role: choice.More, Probability: 0.8, Forced: true, Value: 1},
		{Kind: choice.Boolean, Role: choice.Tuning, Probability: 0.3},

		signed(choice.Value, 0, math.MinInt64, math.MaxInt64),
		signed(choice.Value, 0, math.MinInt64, math.MinInt64+1),
		signed(choice.Value, 0, -300, -7),
		signed(choice.Value, 0, -3, 1000),
		signed(choice.Value, 0, 5, 5),
		signed(choice.Branch, 0, 0, 3),
		signed(choice.Pick, 0, 0, 9),
		{Kind: choice.Integer, Max: math.MaxUint64},
		{Kind: choice.Integer, Min: math.MaxInt64 - 1, Max: math.MaxInt64 + 2},
		{Kind: choice.Integer, Min: 1, Max: 6, Planned: true, Value: 7},
		{Kind: choice.Integer, Role: choice.Branch, Signed: true, Max: 2, Weights: []float64{1, 5, 0.5}},
		signed(choice.Date, 10_957, -400, 4000),
		signed(choice.Clock, 0, 0, int64(24*time.Hour-1)),
		signed(choice.ClockOfDate, int64(9*time.Hour), 0, int64(time.Minute)),

		bigs(minusVast, vast),
		bigs(vast, new(big.Int).Add(vast, big.NewInt(2))),
		bigs(minusVast, big.NewInt(-2)),

		floats(choice.FloatRange{Min: -inf, Max: inf, Width: 64, Unusual: choice.Unusual{NaN: true, Infinite: true}}),
		floats(choice.FloatRange{Min: -inf, Max: inf, Width: 32, Unusual: choice.Unusual{NoSubnormal: true}}),
		floats(choice.FloatRange{Min: 0, Max: 1, Width: 32}),
		floats(choice.FloatRange{Min: -inf, Max: negativeZero, Width: 64, Unusual: choice.Unusual{Infinite: true}}),
		floats(choice.FloatRange{Min: 0.1, Max: 0.1, Width: 64}),

		{Kind: choice.Bytes, Max: choice.NoLimit},
		{Kind: choice.Bytes, Min: 3, Max: 3},
		{Kind: choice.Bytes},
		{Kind: choice.Text, Letters: alphabet.All, Max: choice.NoLimit},
		{Kind: choice.Text, Letters: alphabet.All, Min: 1, Max: 1},
		{Kind: choice.Text, Letters: alphabet.Of("é😀"), Min: 2, Max: 5},
		{Kind: choice.Text, Letters: alphabet.Of("", unicode.Lu), Max: 9},
		{Kind: choice.Text, Language: pattern},
	}
}

// asking returns a property that makes each request twice: in a span of its own, of which some are
// discarded, and in a fork. It checks every answer.
func asking(t *testing.T, all []choice.Request) func(*draw.Stream) {
	ask := func(s *draw.Stream, i int) {
		if c := s.Choose(all[i]); !all[i].Allows(c) {
			t.Errorf("request %d does not allow the answer %+v", i, c)
		}
	}
	return func(s *draw.Stream) {
		s.Open(2)
		for i := range all {
			var mark draw.Mark
			s.OpenMarked(4, &mark)
			ask(s, i)
			if i%7 == 6 {
				s.Abandon(mark)
			} else {
				s.Close()
			}
		}
		s.Close()
		fork := s.Fork("fork", 0)
		for i := range all {
			ask(fork, i)
		}
		fork.Fork("inner fork", 0).Int(0, 1000)
		s.Int(0, 1000)
	}
}

// records returns the records of the given number of cases of a property that passes.
func records(t *testing.T, source string, seed uint64, cases int, property func(*draw.Stream)) (all []*choice.Record) {
	t.Helper()
	if testing.Short() {
		cases = (cases + 3) / 4
	}
	sources[source](t, seed, cases, func(source choice.Source) *draw.Result {
		result := execute(t, source, property)
		all = append(all, &result.Record)
		return result
	})
	return all
}

func forEachSource(t *testing.T, test func(t *testing.T, source string)) {
	for name := range sources {
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

func wantSame[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s differs (-want +got):\n%s", what, cmp.Diff(want, got))
	}
}

func TestEveryAnswerIsAllowed(t *testing.T) {
	forEachSource(t, func(t *testing.T, source string) {
		records(t, source, 1, 120, asking(t, requests(t)))
	})
}

func TestEverySourceMakesSentencesOfAGrammar(t *testing.T) {
	check(t, Load(nil))
	grammar, err := NewGrammar(GrammarSpec{Text: "start: \"a\" | \"(\" start \")\"\n", Start: "start"})
	check(t, err)
	if grammar.Contains("(a") {
		t.Error("the grammar contains a text that is no sentence")
	}
	forEachSource(t, func(t *testing.T, source string) {
		records(t, source, 1, 12, asking(t, []choice.Request{{Kind: choice.Text, Role: choice.Sentence, Language: grammar}}))
	})
}

func TestBooleansWithOneValueGetIt(t *testing.T) {
	forEachSource(t, func(t *testing.T, source string) {
		records(t, source, 1, 40, func(s *draw.Stream) {
			s.Int(0, 1<<40)
			got := []bool{s.More(0.01, draw.ForcedYes), s.More(0.99, draw.ForcedNo), s.Bool(1), s.Bool(0)}
			if !slices.Equal(got, []bool{true, false, true, false}) {
				t.Errorf("got %v", got)
			}
		})
	})
}

func TestSpansAreRecordedAlike(t *testing.T) {
	want := []choice.Span{
		{Label: 2, Start: 0, End: 2, Depth: 1},
		{Label: 3, Start: 0, End: 1, Depth: 2, Discarded: true},
		{Label: 4, Start: 1, End: 1, Depth: 2},
	}
	forEachSource(t, func(t *testing.T, source string) {
		for _, record := range records(t, source, 1, 40, func(s *draw.Stream) {
			s.Open(2)
			var mark draw.Mark
			s.OpenMarked(3, &mark)
			s.Int(0, 2)
			s.Abandon(mark)
			s.Open(4)
			s.Close()
			s.Int(0, 2)
			s.Close()
		}) {
			wantSame(t, "a list of spans", record.Spans, want)
		}
	})
}

func TestForksDoNotDependOnScheduling(t *testing.T) {
	// inOrder returns a property that lets a root stream and its two forks draw in the given order.
	inOrder := func(order ...int) func(*draw.Stream) {
		return func(s *draw.Stream) {
			streams := []*draw.Stream{s, s.Fork("fork", 0), s.Fork("fork", 0)}
			for _, i := range order {
				streams[i].Int(0, 1<<40)
				streams[i].Text(alphabet.All, 0, 9)
			}
		}
	}
	atOnce := func(s *draw.Stream) {
		var group sync.WaitGroup
		for _, stream := range []*draw.Stream{s, s.Fork("fork", 0), s.Fork("fork", 0)} {
			group.Go(func() {
				for range 2 {
					stream.Int(0, 1<<40)
					stream.Text(alphabet.All, 0, 9)
				}
			})
		}
		group.Wait()
	}
	forEachSource(t, func(t *testing.T, source string) {
		want := records(t, source, 1, 40, inOrder(0, 0, 1, 1, 2, 2))
		wantSame(t, "a run in another order", records(t, source, 1, 40, inOrder(2, 1, 0, 2, 1, 0)), want)
		wantSame(t, "a concurrent run", records(t, source, 1, 40, atOnce), want)
	})
}

func TestASeedDecidesTheRecords(t *testing.T) {
	forEachSource(t, func(t *testing.T, source string) {
		property := asking(t, requests(t))
		first := records(t, source, 1, 24, property)
		wantSame(t, "a second run", records(t, source, 1, 24, property), first)
		ignoresSeed := source == "simplest" || source == "noise" || source == "no input"
		if same := reflect.DeepEqual(records(t, source, 2, 24, property), first); same != ignoresSeed {
			t.Errorf("another seed gave the same records: %v, want %v", same, ignoresSeed)
		}
	})
}

func TestARecordReplaysExactly(t *testing.T) {
	forEachSource(t, func(t *testing.T, source string) {
		property := asking(t, requests(t))
		for _, record := range records(t, source, 3, 24, property) {
			parsed, err := choice.ParseBlob(record.Blob())
			check(t, err)
			for _, from := range []*choice.Record{record, parsed} {
				replay := choice.NewReplay(from, choice.Noise())
				wantSame(t, "the replayed record", &execute(t, replay, property).Record, record)
				wantSame(t, "the fit", replay.Fit(), choice.Fit{})
			}
		}
	})
}

func TestTheEngineReplaysARecordOfAnySource(t *testing.T) {
	forEachSource(t, func(t *testing.T, source string) {
		property, session := asking(t, requests(t)), newSession(t)
		for _, record := range records(t, source, 4, 24, property) {
			var replayed []*choice.Record
			once := func(source *Source) Status {
				replayed = append(replayed, &execute(t, source, property).Record)
				return Stop
			}
			err := session.drive(plan{blob: withMarks(record).Blob(), mode: shrinking}, once)
			check(t, err)
			err = Shrink(session, record, once)
			check(t, err)
			wantSame(t, "a replay from a blob or for shrinking", replayed, []*choice.Record{record, record})
		}
	})
}
