package gen_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func length[V any](v []V) int { return len(v) }

// sizes give the sizes of values that have a stated limit.
var sizes = map[string]func(limit int) gen.Generator[int]{
	"Range":   func(n int) gen.Generator[int] { return gen.Range(0, n) },
	"SliceOf": func(n int) gen.Generator[int] { return gen.Map(gen.SliceOf(gen.Int[int]()).MaxLen(n), length) },
	"SliceOf Custom": func(n int) gen.Generator[int] {
		return gen.Map(gen.SliceOf(gen.Custom(gen.Bool().Draw)).MaxLen(n), length)
	},
	"MapOf": func(n int) gen.Generator[int] {
		return gen.Map(gen.MapOf(gen.Int[int](), gen.Bool()).MaxLen(n), func(v map[int]bool) int { return len(v) })
	},
	"String": func(n int) gen.Generator[int] { return gen.Map(gen.String().MaxLen(n), utf8.RuneCountInString) },
	"Bytes":  func(n int) gen.Generator[int] { return gen.Map(gen.Bytes().MaxLen(n), length) },
	"Loop": func(n int) gen.Generator[int] {
		return gen.Custom(func(t *hegel.T) (count int) {
			for range t.Loop(0, n) {
				count++
			}
			return count
		})
	},
	"Recursive": func(n int) gen.Generator[int] { return gen.Map(trees(1, 1).MaxDepth(min(n, 200)), tree.depth) },
}

func wholeExtent(limit int) edges[int] {
	wanted := exactly(0, limit)
	for quarter := range 4 {
		wanted[fmt.Sprint("quarter ", quarter)] = func(n int) bool { return n > 0 && 4*n/limit == quarter }
	}
	return wanted
}

func TestStatedLimitIsExploredOverItsWholeExtent(t *testing.T) {
	for name, upTo := range sizes {
		t.Run(name, func(t *testing.T) {
			expectAll(t, upTo(20), wholeExtent(20))
			if name == "Recursive" {
				expectAll(t, upTo(200), wholeExtent(200))
			} else {
				expectAll(t, upTo(scaled(3000)), wholeExtent(scaled(3000)))
			}
		})
	}
	expectAll(t, gen.Range(0, 1_000_000_000/4), wholeExtent(1_000_000_000/4))
	expectAll(t, gen.Map(trees(2, 2), tree.depth), wholeExtent(32))
	expectAll(t, gen.Map(trees(2, 2).MaxLeaves(12), tree.leaves), exactly(1, 6, 12))
	expectAll(t, trees(2, 3).MaxDepth(12).MaxLeaves(1000), edges[tree]{"most of the leaves": func(v tree) bool { return v.leaves() > 600 }})
}

func TestLongInputShrinksToTheShortest(t *testing.T) {
	for name, upTo := range sizes {
		t.Run(name, func(t *testing.T) {
			if f := failure(t, func(t *hegel.T) {
				if upTo(200).Draw(t) >= 45 {
					t.FailNow()
				}
			}); f.Draws[0].Value != 45 {
				t.Errorf("got the size %v, want 45", f.Draws[0].Value)
			}
		})
	}
}

func TestNestingDoesNotMultiplySizes(t *testing.T) {
	const limit = 500
	longest := 0
	for _, v := range sample(t, gen.SliceOf(gen.SliceOf(gen.Bytes().MaxLen(limit)).MaxLen(limit)).MaxLen(limit), 400) {
		size := 0
		for _, data := range slices.Concat(v...) {
			size += 1 + len(data)
		}
		longest = max(longest, len(v))
		if size > limit*limit/4 {
			t.Fatalf("a value has %d parts", size)
		}
	}
	if longest < limit/2 {
		t.Errorf("the longest had only %d elements", longest)
	}
}

func TestEasyBugUnderAVastLimitTakesLittleWork(t *testing.T) {
	for name, upTo := range sizes {
		for seed := range uint64(scaled(12)) {
			work := 0
			f := failure(t, func(t *hegel.T) {
				n := upTo(100_000).Draw(t)
				work += 1 + n
				if n >= 3 {
					t.FailNow()
				}
			}, hegel.Seed(seed))
			// A number or a text is one draw whatever its size, so it gets a higher limit.
			if isOneDraw := name == "Range" || name == "String" || name == "Bytes"; f.Draws[0].Value != 3 || work > 50_000 && !isOneDraw || work > 5e6 {
				t.Errorf("%s, seed %d: got the size %v after making %d elements", name, seed, f.Draws[0].Value, work)
			}
		}
	}
}

func TestCollectionsOf100000Work(t *testing.T) {
	n := scaled(100_000)
	values := make([]int, n)
	for name, g := range map[string]gen.Generator[int]{
		"SliceOf":     gen.Map(gen.SliceOf(gen.Int[int]()).MinLen(n), length),
		"SliceOf Map": gen.Map(gen.SliceOf(gen.Map(gen.String(), strings.ToUpper)).MinLen(n).MaxLen(n), length),
		"Unique":      gen.Map(gen.Unique(gen.Int[int]()).MinLen(n), length),
		"SetOf":       gen.Map(gen.SetOf(gen.UUID()).MinLen(n), func(v map[string]struct{}) int { return len(v) }),
		"Permutation": gen.Map(gen.Permutation(values), length),
		"Subset":      gen.Map(gen.Subset(values).MinLen(n), length),
		"String":      gen.Map(gen.String().MinLen(n), utf8.RuneCountInString),
		"Bytes":       gen.Map(gen.Bytes().MinLen(n), length),
	} {
		t.Run(name, func(t *testing.T) {
			if got := slices.Min(sample(t, g, 2)); got < n {
				t.Errorf("got %d elements", got)
			}
		})
	}
}

// countingTo returns the numbers from 1 to n.
func countingTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i + 1
	}
	return numbers
}

func TestTreesComeInEverySize(t *testing.T) {
	for _, children := range [][2]int{{2, 2}, {1, 2}, {0, 3}, {1, 8}} {
		t.Run(fmt.Sprint(children), func(t *testing.T) {
			expectInEveryRun(t, gen.Map(trees(children[0], children[1]).MaxLeaves(16), tree.leaves), exactly(countingTo(16)...), hegel.Cases(4000))
		})
	}
}

func TestUniqueCollectionsReachTheirWholeDomain(t *testing.T) {
	const size = 80
	expectInEveryRun(t, gen.Map(gen.Unique(gen.Range(1, size)).MaxLen(size), length), exactly(size))
	inSlice := gen.Map(gen.SliceOf(gen.Range(1, size)).MinLen(1).MaxLen(1), func(one []int) int { return one[0] })
	for _, element := range []gen.Generator[int]{gen.Range(1, size), gen.SampledFrom(countingTo(size)), inSlice} {
		for seed := range uint64(scaled(searchSeeds)) {
			for _, v := range valuesOf(t, gen.Unique(element).MinLen(size), seed, hegel.Cases(20)) {
				slices.Sort(v)
				hegel.Equal(t, v, countingTo(size))
			}
		}
	}
}
