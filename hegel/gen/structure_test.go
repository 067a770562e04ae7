package gen_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/pool"
)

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
	for _, element := range []gen.Generator[int]{gen.Range(1, size), gen.SampledFrom(countingTo(size))} {
		for seed := range uint64(scaled(searchSeeds)) {
			for _, v := range valuesOf(t, gen.Unique(element).MinLen(size), seed, hegel.Cases(20)) {
				slices.Sort(v)
				hegel.Equal(t, v, countingTo(size))
			}
		}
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
