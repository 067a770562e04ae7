package shrink_test

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/alphabet"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/search"
	"github.com/purehegel/purehegel/internal/shrink"
)

// A property returns its input, and whether it fails on that.
type property func(*draw.Stream) (input any, fails bool)

// run returns the record and the printed input of a case, or nil if it does not fail.
func (p property) run(source choice.Source) (record *choice.Record, text string) {
	result := new(draw.Result)
	c := draw.NewCase(&draw.Setup{Host: new(draw.Host), Layout: choice.Latest}, source, result)
	c.Run(func(s *draw.Stream) {
		if input, fails := p(s); fails {
			record, text = &result.Record, fmt.Sprint(input)
		}
	})
	c.Close(result)
	return record, text
}

// find returns the first failing record of a search. It passes over the early cases, which are small.
func (p property) find(t *testing.T, seed uint64) *choice.Record {
	t.Helper()
	worker := search.New(1, nil, false).NewWorker(seed)
	for number := 200; number < 20_000; number++ {
		if record, _ := p.run(worker.Next(number)); record != nil {
			return record
		}
		worker.Observe(true, new(choice.Record), nil)
	}
	t.Fatal("no case failed")
	return nil
}

// shrink returns the input of the simplest failure that it finds in at most limit tries, and how many it used.
func (p property) shrink(best *choice.Record, limit int) (text string, tries int) {
	_, text = p.run(choice.NewReplay(best, choice.Simplest{}))
	shrink.Record(best, func(candidate *choice.Record) *choice.Record {
		tries++
		record, input := p.run(choice.NewCandidate(candidate, best.Len()+1))
		if record == nil || !shrink.Simpler(record, best) {
			return nil
		}
		best, text = record, input
		return record
	}, func() bool { return tries >= limit })
	return text, tries
}

// list draws numbers. If single is false, each has a span of its own.
func list(s *draw.Stream, single bool) (numbers []int64) {
	q := draw.NewSequence(s, 2, 0, choice.NoLimit, single)
	for q.More() {
		numbers = append(numbers, s.Int(0, 100))
	}
	q.End()
	return numbers
}

func hasLarge(numbers []int64) bool {
	return slices.ContainsFunc(numbers, func(n int64) bool { return n >= 70 })
}

// tree draws a binary tree as text, and reports whether it has a large leaf.
func tree(s *draw.Stream, depth int) (text string, large bool) {
	s.Open(4)
	defer s.Close()
	if depth == 0 || s.Index(choice.Branch, 2) == 0 {
		n := s.Int(0, 100)
		return fmt.Sprint(n), n >= 70
	}
	left, inLeft := tree(s, depth-1)
	right, inRight := tree(s, depth-1)
	return "(" + left + " " + right + ")", inLeft || inRight
}

func TestFailuresShrinkToTheSimplest(t *testing.T) {
	vast := new(big.Int).Lsh(big.NewInt(1), 100)
	anyFloat := choice.Request{Kind: choice.Float, Floats: choice.FloatRange{Min: math.Inf(-1), Max: math.Inf(1), Width: 64, Unusual: choice.Unusual{NaN: true, Infinite: true}}}
	for name, c := range map[string]struct {
		want     string
		property property
	}{
		"integer of either sign": {"1234", func(s *draw.Stream) (any, bool) {
			n := s.Int(-1<<40, 1<<40)
			return n, n >= 1234 || n <= -1234
		}},
		"negative integer": {"-77", func(s *draw.Stream) (any, bool) {
			n := s.Int(math.MinInt64, math.MaxInt64)
			return n, n <= -77
		}},
		"equal integers": {"[10 10]", func(s *draw.Stream) (any, bool) {
			a, b := s.Int(0, 1<<40), s.Int(0, 1<<40)
			return []int64{a, b}, a == b && a >= 10
		}},
		"big integer": {"1180591620717411303424", func(s *draw.Stream) (any, bool) {
			n := s.Choose(choice.Request{Kind: choice.Big, Bigs: &choice.BigRange{Min: new(big.Int), Max: vast}}).Big()
			return n, n.BitLen() > 70
		}},
		"float": {"42", func(s *draw.Stream) (any, bool) {
			x := s.Choose(anyFloat).Float()
			return x, x > 41.5 || math.IsNaN(x)
		}},
		"bytes": {"[0 0 0]", func(s *draw.Stream) (any, bool) {
			data := s.Bytes(0, 500)
			return []byte(data), len(data) >= 3
		}},
		"text": {"0x", func(s *draw.Stream) (any, bool) {
			text := s.Text(alphabet.Of("0éx"), 0, 500)
			return text, len(text) > 1 && strings.LastIndex(text, "x") > 0
		}},
		"list": {"[70]", func(s *draw.Stream) (any, bool) {
			numbers := list(s, true)
			return numbers, hasLarge(numbers)
		}},
		"list with spans": {"[70]", func(s *draw.Stream) (any, bool) {
			numbers := list(s, false)
			return numbers, hasLarge(numbers)
		}},
		"list after its length": {"[70]", func(s *draw.Stream) (any, bool) {
			numbers := make([]int64, s.Int(0, 30))
			for i := range numbers {
				numbers[i] = s.Int(0, 100)
			}
			return numbers, hasLarge(numbers)
		}},
		"list and an index": {"[70]", func(s *draw.Stream) (any, bool) {
			numbers := list(s, true)
			return numbers, 0 < len(numbers) && len(numbers) <= 16 && numbers[s.Int(0, int64(len(numbers)-1))] >= 70
		}},
		"list before its length": {"[70]", func(s *draw.Stream) (any, bool) {
			numbers := list(s, true)
			return numbers, s.Int(0, 10) == int64(len(numbers)) && hasLarge(numbers)
		}},
		"equal floats": {"[8 8]", func(s *draw.Stream) (any, bool) {
			a, b := s.Choose(anyFloat).Float(), s.Choose(anyFloat).Float()
			return []float64{a, b}, a == b && a > 7.5
		}},
		"fraction": {"0.3", func(s *draw.Stream) (any, bool) {
			x := s.Choose(anyFloat).Float()
			return x, 0.25 < x && x < 0.5
		}},
		"half": {"1.5", func(s *draw.Stream) (any, bool) {
			return s.Choose(choice.Request{Kind: choice.Float, Floats: choice.FloatRange{Min: 1.1, Max: 1.9, Width: 64}}).Float(), true
		}},
		"sum of two": {"[50 100]", func(s *draw.Stream) (any, bool) {
			a, b := s.Int(0, 100), s.Int(0, 100)
			return []int64{a, b}, a+b >= 150
		}},
		"close integers": {"[1000 1001]", func(s *draw.Stream) (any, bool) {
			a, b := s.Int(0, 1<<20), s.Int(0, 1<<20)
			return []int64{a, b}, a >= 1000 && b == a+1
		}},
		"sum of a list": {"[50 100]", func(s *draw.Stream) (any, bool) {
			numbers, sum := list(s, false), int64(0)
			for _, n := range numbers {
				sum += n
			}
			return numbers, sum >= 150
		}},
		"distinct elements": {"[0 1 2 3]", func(s *draw.Stream) (any, bool) {
			numbers := list(s, false)
			return numbers, len(slices.Compact(slices.Sorted(slices.Values(numbers)))) >= 4
		}},
		"elements in any order": {"[0 70]", func(s *draw.Stream) (any, bool) {
			numbers := list(s, true)
			return numbers, len(numbers) > 1 && hasLarge(numbers)
		}},
		"lists that can be joined": {"[[0 0 0 0 0]]", func(s *draw.Stream) (any, bool) {
			var lists [][]int64
			q := draw.NewSequence(s, 8, 0, choice.NoLimit, false)
			for q.More() {
				lists = append(lists, list(s, true))
			}
			q.End()
			return lists, len(slices.Concat(lists...)) >= 5
		}},
		"long list": {fmt.Sprint(make([]int, 40)), func(s *draw.Stream) (any, bool) {
			numbers := list(s, true)
			return numbers, len(numbers) >= 40
		}},
		"long text": {strings.Repeat("x", 70), func(s *draw.Stream) (any, bool) {
			text := s.Text(alphabet.Of("0x"), 0, 500)
			return text, strings.Count(text, "x") >= 70
		}},
		"tree": {"70", func(s *draw.Stream) (any, bool) { return tree(s, 8) }},
		"discarded values": {"1", func(s *draw.Stream) (any, bool) {
			for tries := 1; tries < 20; tries++ {
				var mark draw.Mark
				s.OpenMarked(6, &mark)
				if s.Int(0, 100) >= 90 {
					s.Close()
					return tries, true
				}
				s.Abandon(mark)
			}
			return nil, false
		}},
		"forks": {"[[] [70]]", func(s *draw.Stream) (any, bool) {
			outer := s.Fork("outer", 0)
			lists := [][]int64{list(outer, true), list(outer.Fork("inner", 0), true)}
			return lists, hasLarge(lists[1])
		}},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(20) {
				if got, _ := c.property.shrink(c.property.find(t, seed), 10_000); got != c.want {
					t.Fatalf("seed %d: got %.200s, want %s", seed, got, c.want)
				}
			}
		})
	}
}

func TestRecordsThatOnlyOnePassCanShrink(t *testing.T) {
	yes, no, n := choice.OfBool(true), choice.OfBool(false), choice.OfInt
	for name, c := range map[string]struct {
		want     string
		choices  []choice.Choice
		property property
	}{
		"two elements must go at once": {"[70]", []choice.Choice{yes, n(0), yes, n(70), yes, n(0), no}, func(s *draw.Stream) (any, bool) {
			numbers := list(s, false)
			return numbers, len(numbers)%2 == 1 && numbers[len(numbers)/2] >= 70
		}},
		"a loop on coins": {"[70]", []choice.Choice{yes, n(0), yes, n(0), yes, n(70), no}, func(s *draw.Stream) (any, bool) {
			var numbers []int64
			for s.Choose(choice.Request{Kind: choice.Boolean, Probability: 0.5}).Bool() {
				numbers = append(numbers, s.Int(0, 100))
			}
			return numbers, hasLarge(numbers)
		}},
		"a sum that overflows": {"[1 127]", []choice.Choice{n(64), n(64)}, func(s *draw.Stream) (any, bool) {
			a, b := int8(s.Int(-128, 127)), int8(s.Int(-128, 127))
			return []int8{a, b}, a > 0 && a+b == -128
		}},
	} {
		t.Run(name, func(t *testing.T) {
			record, _ := c.property.run(choice.NewReplay(&choice.Record{Choices: c.choices}, choice.Simplest{}))
			if got, _ := c.property.shrink(record, 10_000); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

// longList returns a property of a list, and a failing record of n elements of which only one matters.
func longList(n int) (property, *choice.Record) {
	p := property(func(s *draw.Stream) (any, bool) {
		numbers := list(s, false)
		return numbers, hasLarge(numbers)
	})
	choices := slices.Repeat([]choice.Choice{choice.OfBool(true), choice.OfInt(5)}, n)
	choices[2*(n/3)+1] = choice.OfInt(99)
	record, _ := p.run(choice.NewReplay(&choice.Record{Choices: choices}, choice.Simplest{}))
	return p, record
}

func TestLongListTakesFewTries(t *testing.T) {
	p, record := longList(5000)
	if got, tries := p.shrink(record, 10_000); got != "[70]" || tries > 200 {
		t.Errorf("got %.200s in %d tries", got, tries)
	}
}

func TestNothingIsTriedAfterStop(t *testing.T) {
	p, record := longList(100)
	for limit := range 15 {
		if _, tries := p.shrink(record, limit); tries != limit {
			t.Errorf("%d candidates were tried, want %d", tries, limit)
		}
	}
}

func TestSimplerOrdersRecords(t *testing.T) {
	vast := new(big.Int).Lsh(big.NewInt(1), 70)
	for _, ascending := range [][]choice.Choice{
		{choice.OfBool(false), choice.OfBool(true)},
		{choice.OfInt(0), choice.OfInt(1), choice.OfInt(-1), choice.OfInt(math.MinInt64), choice.OfUint(math.MaxUint64), choice.OfBig(vast), choice.OfBig(new(big.Int).Neg(vast))},
		{choice.OfFloat(0), choice.OfFloat(math.Copysign(0, -1)), choice.OfFloat(100), choice.OfFloat(0.5), choice.OfFloat(math.Inf(1)), choice.OfFloat(math.NaN())},
		{choice.OfBytes(nil), choice.OfBytes([]byte{0}), choice.OfBytes([]byte{255}), choice.OfBytes([]byte{0, 0})},
		{choice.OfText(""), choice.OfText("0"), choice.OfText("a"), choice.OfText(" "), choice.OfText("00"), choice.OfText("é")},
	} {
		for i, a := range ascending {
			for j, b := range ascending {
				alone := func(c choice.Choice) *choice.Record { return &choice.Record{Choices: []choice.Choice{c}} }
				forked := func(c choice.Choice) *choice.Record {
					return &choice.Record{Choices: []choice.Choice{{Kind: choice.Fork}}, Forks: []*choice.Record{alone(c)}}
				}
				if shrink.Simpler(alone(a), alone(b)) != (i < j) || shrink.Simpler(forked(a), forked(b)) != (i < j) {
					t.Errorf("%+v and %+v are out of order", a, b)
				}
				if !shrink.Simpler(alone(a), forked(b)) {
					t.Errorf("%+v alone is not simpler than a record with more choices", a)
				}
			}
		}
	}
}
