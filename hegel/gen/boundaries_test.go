package gen_test

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// searchSeeds is the number of seeds with which a test repeats a claim about the search.
const searchSeeds = 4

// valuesOf returns what g gives in a run, which has the default 100 cases unless an option changes that.
func valuesOf[V any](t *testing.T, g gen.Generator[V], seed uint64, options ...hegel.Option) (values []V) {
	t.Helper()
	var mu sync.Mutex
	err := hegel.Run(func(t *hegel.T) {
		v := g.Draw(t)
		mu.Lock()
		defer mu.Unlock()
		values = append(values, v)
	}, append(options, hegel.Seed(seed))...)
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	return values
}

// expectInEveryRun fails unless each edge turns up in each of several runs, on one worker and on three.
func expectInEveryRun[V any](t *testing.T, g gen.Generator[V], wanted edges[V], options ...hegel.Option) {
	t.Helper()
	missed := map[string][]string{}
	for _, workers := range []int{1, 3} {
		for seed := range uint64(scaled(searchSeeds)) {
			values := valuesOf(t, g, seed, append(options, hegel.Workers(workers))...)
			for name, is := range wanted {
				if !slices.ContainsFunc(values, is) {
					missed[name] = append(missed[name], fmt.Sprintf("seed %d on %d workers", seed, workers))
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(missed)) {
		t.Errorf("%s is missing from %d runs, the first with %s", name, len(missed[name]), missed[name][0])
	}
}

func pairsOf[V any](g gen.Generator[V]) gen.Generator[[2]V] {
	return gen.Custom(func(t *hegel.T) [2]V { return [2]V{g.Draw(t), g.Draw(t)} })
}

func TestDefaultRunMeetsIntegerBoundaries(t *testing.T) {
	const lo, hi = math.MinInt64, math.MaxInt64
	expectInEveryRun(t, gen.Int[int64](), exactly[int64](lo, lo+1, -1, 0, 1, hi-1, hi))
	expectInEveryRun(t, gen.Int[uint64](), exactly[uint64](0, 1, math.MaxUint64-1, math.MaxUint64))
	expectInEveryRun(t, gen.Range(-4321, 56789), exactly(-4321, -4320, -1, 0, 1, 56788, 56789))
	expectInEveryRun(t, gen.Range(700, 90_000), exactly(700, 701, 89_999, 90_000))
	expectInEveryRun(t, pairsOf(gen.Int[int64]()), exactly([][2]int64{{lo, lo}, {lo, hi}, {hi, lo}, {hi, hi}, {lo, -1}}...))
}

func TestDefaultRunMeetsFloatBoundaries(t *testing.T) {
	negativeZero, inf := math.Copysign(0, -1), math.Inf(1)
	expectInEveryRun(t, gen.Float[float64](), exactly(math.NaN(), negativeZero, 0, 1, -1, inf, -inf, 1<<53, 1<<63, -1<<63, 1<<64))
	expectInEveryRun(t, gen.Float[float32](), exactly(float32(math.NaN()), float32(negativeZero), 1<<31, math.MaxFloat32))
	expectInEveryRun(t, gen.Float[float64]().Min(-2.5).Max(7.25), exactly(-2.5, math.Nextafter(-2.5, 0), math.Nextafter(7.25, 0), 7.25))
}

func TestDefaultRunMeetsTimeBoundaries(t *testing.T) {
	wanted := edges[time.Time]{
		"the zero time":  time.Time.IsZero,
		"the Unix epoch": time.Unix(0, 0).Equal,
		"29 February":    func(v time.Time) bool { return v.Month() == time.February && v.Day() == 29 },
	}
	expectInEveryRun(t, gen.Time(), wanted)
	expectInEveryRun(t, gen.Date(), wanted)
	lo, hi := time.Unix(1e9, 5), time.Unix(2e9, 5)
	expectInEveryRun(t, gen.Time().Min(lo).Max(hi), edges[time.Time]{
		"Min": lo.Equal, "just after Min": lo.Add(1).Equal, "just before Max": hi.Add(-1).Equal, "Max": hi.Equal,
	})
}

func TestDefaultRunMeetsEveryUnicodeCategory(t *testing.T) {
	wanted := edges[string]{"a letter and its accent": func(v string) bool {
		letters := []rune(v)
		for i := 1; i < len(letters); i++ {
			if letters[i-1] < unicode.MaxASCII && unicode.IsLetter(letters[i-1]) && strings.ContainsRune("\u0300\u0301\u0302\u0303\u0308\u030a\u0327", letters[i]) {
				return true
			}
		}
		return false
	}}
	for name, table := range unicode.Categories {
		if name != "Cs" { // Valid UTF-8 holds no surrogates.
			wanted[name] = func(v string) bool {
				return strings.ContainsFunc(v, func(r rune) bool { return unicode.Is(table, r) })
			}
		}
	}
	expectInEveryRun(t, gen.String(), wanted)
}

func TestDefaultRunMeetsEachMaxLen(t *testing.T) {
	for name, upTo := range sizes {
		if name != "Recursive" { // Its limit is a depth and no length.
			t.Run(name, func(t *testing.T) { expectInEveryRun(t, upTo(60), exactly(0, 60)) })
		}
	}
}

func TestSmallSpacesAreCoveredCompletely(t *testing.T) {
	type combination struct {
		Flag   bool
		Number int
		Letter string
	}
	vast := new(big.Int).Lsh(big.NewInt(1), 90)
	expectCovered(t, gen.Range(-20, 29), 50)
	expectCovered(t, gen.Map(gen.BigInt().Min(vast).Max(new(big.Int).Add(vast, big.NewInt(44))), (*big.Int).String), 45)
	expectCovered(t, gen.SliceOf(gen.Bool()).MinLen(1).MaxLen(4), 30)
	expectCovered(t, gen.String().Alphabet("xyz").MaxLen(3), 40)
	expectCovered(t, gen.Regexp(`[a-f][1-8]`), 48)
	expectCovered(t, gen.Permutation([]int{1, 2, 3, 4}), 24)
	expectCovered(t, gen.OneOf(gen.Just(-1), gen.Range(0, 39)), 41)
	expectCovered(t, gen.Custom(func(t *hegel.T) combination {
		return combination{gen.Bool().Draw(t), gen.Range(1, 8).Draw(t), gen.SampledFrom([]string{"a", "b", "c"}).Draw(t)}
	}), 48)
	expectCovered(t, gen.Int[uint8](), 256, hegel.Cases(512))
}

// expectCovered fails unless each of several runs gives all size values of g.
func expectCovered[V any](t *testing.T, g gen.Generator[V], size int, options ...hegel.Option) {
	t.Helper()
	for _, workers := range []int{1, 3} {
		for seed := range uint64(scaled(searchSeeds)) {
			if got := countDistinct(valuesOf(t, g, seed, append(options, hegel.Workers(workers))...)); got != size {
				t.Errorf("seed %d on %d workers gave %d of the %d values", seed, workers, got, size)
				break
			}
		}
	}
}

func countDistinct[V any](values []V) int {
	seen := map[string]bool{}
	for _, v := range values {
		seen[fmt.Sprintf("%#v", v)] = true
	}
	return len(seen)
}

func TestFewCasesRepeat(t *testing.T) {
	for seed := range uint64(scaled(searchSeeds)) {
		for name, distinct := range map[string]int{
			"integers": countDistinct(valuesOf(t, gen.Int[int](), seed)),
			"floats":   countDistinct(valuesOf(t, gen.Float[float64](), seed)),
			"strings":  countDistinct(valuesOf(t, gen.String(), seed)),
			"slices":   countDistinct(valuesOf(t, gen.SliceOf(gen.Int[int]()), seed)),
		} {
			if distinct < 70 {
				t.Errorf("seed %d gave only %d different %s in 100 cases", seed, distinct, name)
			}
		}
	}
}

func TestValuesOfACaseAreRelated(t *testing.T) {
	// An ordinary number is far from every power of two, so two of them cannot be close by chance.
	isOrdinary := func(n int64) bool {
		return n > 1<<30 && within(bits.OnesCount64(uint64(n)), 10, bits.Len64(uint64(n))-10)
	}
	expectInEveryRun(t, pairsOf(gen.Int[int64]()), edges[[2]int64]{
		"equal numbers":    func(v [2]int64) bool { return isOrdinary(v[0]) && v[1] == v[0] },
		"adjacent numbers": func(v [2]int64) bool { return isOrdinary(v[0]) && (v[1] == v[0]+1 || v[1] == v[0]-1) },
	}, hegel.Cases(2000))
	expectInEveryRun(t, pairsOf(gen.String()), edges[[2]string]{
		"equal strings": func(v [2]string) bool { return len(v[0]) > 5 && v[1] == v[0] },
		"a string and a longer or shorter one": func(v [2]string) bool {
			return min(len(v[0]), len(v[1])) > 5 && v[0] != v[1] && (strings.HasPrefix(v[1], v[0]) || strings.HasPrefix(v[0], v[1]))
		},
	}, hegel.Cases(2000))
	expectInEveryRun(t, gen.SliceOf(gen.Int[uint64]()).MinLen(8).MaxLen(8), edges[[]uint64]{
		"one middling magnitude": func(v []uint64) bool {
			lo, hi := slices.Min(v), slices.Max(v)
			return lo > 1<<12 && hi < 1<<52 && hi/lo < 1<<8 && hi-lo > lo/4 && countDistinct(v) == len(v)
		},
	}, hegel.Cases(1000))
}
