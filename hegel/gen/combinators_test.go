package gen_test

import (
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/pool"
)

func TestMapAndNamedMakeNoChoicesOfTheirOwn(t *testing.T) {
	ints := gen.Int[int]()
	// A token holds every choice of its case.
	token := func(g gen.Generator[int]) string {
		return failure(t, func(t *hegel.T) {
			if len(gen.SliceOf(g).Draw(t)) > 4 {
				t.FailNow()
			}
		}, hegel.Name("choices"), hegel.Phases(hegel.PhaseGenerate)).Token
	}
	for _, g := range []gen.Generator[int]{gen.Map(ints, itself), gen.Map(gen.Named("n", ints), itself)} {
		if !slices.Equal(sample(t, g, 200), sample(t, ints, 200)) || token(g) != token(ints) ||
			describe(sample(t, gen.SliceOf(g), 200)) != describe(sample(t, gen.SliceOf(ints), 200)) {
			t.Error("the same seed gave other draws")
		}
	}
}

func TestCustomNeedNotDraw(t *testing.T) {
	g := gen.Custom(func(*hegel.T) int { return 7 })
	if got := sample(t, g, 20); !slices.Equal(got, slices.Repeat([]int{7}, 20)) {
		t.Errorf("got %v", got)
	}
	shrinksTo(gen.SliceOf(g), longerThan[int](1), []int{7, 7})(t)
}

func TestChoicesAreCopied(t *testing.T) {
	generators, choices := []gen.Generator[int]{gen.Just(1)}, []gen.Choice[int]{gen.Weight(1, gen.Just(1))}
	g := gen.OneOf(gen.OneOf(generators...), gen.Weighted(choices...))
	clear(generators)
	clear(choices)
	if got := sample(t, g, 20); slices.Min(got) != 1 {
		t.Errorf("got %v", got)
	}
}

func TestWhatCannotBeMetRejectsTheCaseAndSaysWhy(t *testing.T) {
	for want, g := range map[string]gen.Generator[[]int]{
		"Filter":   gen.Filter(gen.Just([]int{}), longerThan[int](0)),
		"distinct": gen.Unique(gen.Range(1, 2)).MinLen(3),
	} {
		if _, err := gen.Sample(g, 5, hegel.Seed(1)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestSample(t *testing.T) {
	if got := sample(t, gen.Range(5, 900), 1); got[0] != 5 {
		t.Errorf("got %v, want the simplest", got)
	}
	for _, n := range []int{0, -1} {
		if _, err := gen.Sample(gen.Bool(), n); err == nil || !strings.Contains(err.Error(), "Sample was asked for "+strconv.Itoa(n)) {
			t.Errorf("got %v", err)
		}
	}
	if _, err := gen.Sample[int](nil, 1); err == nil || !strings.Contains(err.Error(), "nil generator") {
		t.Errorf("got %v", err)
	}
	// This generator panics. The values that it makes during the shrink must not be returned.
	values, err := gen.Sample(gen.Map(gen.Range(0, 999), func(n int) int { return []int{0, 1}[n] }), 4, hegel.Seed(1))
	if _, failed := errors.AsType[*hegel.Failure](err); !failed || values != nil {
		t.Errorf("got %v and %v from a generator that panics", values, err)
	}
	// A duration replaces the count of a search, but must not replace that of a sample.
	t.Setenv("HEGEL_DURATION", "1m")
	sample(t, gen.Bool(), 3)
}

func TestGeneratorsAreSafeToShare(t *testing.T) {
	g := gen.For[record](gen.Field("Name", gen.OneOf(gen.Regexp(`shared\d`), gen.Grammar(sums).MaxLen(9), gen.String().Alphabet("shared"))))
	var got [4]string
	var running sync.WaitGroup
	for i := range got {
		running.Go(func() {
			values, err := gen.Sample(g, 20, hegel.Seed(1))
			got[i] = describe(values)
			if err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	if len(slices.Compact(got[:])) != 1 {
		t.Error("one seed gave different values on different goroutines")
	}
}

func TestDrawsPastTheEndOfAnExampleAreSimplest(t *testing.T) {
	f := failure(t, func(t *hegel.T) {
		gen.Rune().Draw(t)
		gen.String().MinLen(2).Draw(t)
		gen.Float[float64]().Max(-3).Draw(t)
		gen.BigInt().Max(big.NewInt(-3)).Draw(t)
		t.FailNow()
	}, hegel.Example(-1, hegel.AndMore), examplesOnly)
	var got []string
	for _, d := range f.Draws {
		got = append(got, d.Source)
	}
	if want := []string{"int32(-1)", `"00"`, "-3.0", "big.NewInt(-3)"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// rejections returns how many of a run's cases did not get past a draw.
func rejections(t *testing.T, seed uint64, draw func(*hegel.T)) (count int) {
	t.Helper()
	err := hegel.Run(func(t *hegel.T) {
		count++
		draw(t)
		count--
		gen.Int[int]().Draw(t)
	}, hegel.Seed(seed))
	if err != nil {
		t.Fatal(err)
	}
	return count
}

func TestFilterFindsTheFewSamplesThatPass(t *testing.T) {
	rare := gen.Filter(gen.SampledFrom(countingTo(600)), func(n int) bool { return n%200 == 77 })
	expectInEveryRun(t, rare, exactly(77, 277, 477))
	for seed := range uint64(scaled(searchSeeds)) {
		hegel.Equal(t, rejections(t, seed, func(t *hegel.T) { rare.Draw(t) }), 0)
	}
}

func TestOneOfPassesOverEmptyPools(t *testing.T) {
	for seed := range uint64(scaled(searchSeeds)) {
		for filled := range 3 {
			hegel.Equal(t, rejections(t, seed, func(t *hegel.T) {
				pools := []*pool.Pool[int]{pool.New[int](t), pool.New[int](t), pool.New[int](t)}
				pools[filled].Add(t, 7)
				hegel.Equal(t, gen.OneOf(pools[0].Pick(), pools[1].Take(), pools[2].Pick()).Draw(t), 7)
			}), 0)
		}
	}
}
