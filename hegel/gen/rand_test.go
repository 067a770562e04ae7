package gen_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func TestReportedSourcePlaysBackItsNumbers(t *testing.T) {
	var used []uint64
	property := func(t *hegel.T) {
		random := gen.Rand().Draw(t)
		if a, b := random.Uint64(), random.Uint64(); a >= 1<<62 && b >= 1<<63 {
			used = []uint64{a, b}
			t.FailNow()
		}
	}
	const want = "rand.New(&gen.Playback{Numbers: []uint64{4611686018427387904, 9223372036854775808}})"
	if got := failure(t, property).Draws[0].Source; got != want {
		t.Errorf("got %s", got)
	}
	used = nil
	playback := &gen.Playback{Numbers: []uint64{1 << 62, 1 << 63}}
	err := hegel.Run(property, hegel.Example(rand.New(playback)), examplesOnly)
	if !slices.Equal(used, []uint64{1 << 62, 1 << 63}) {
		t.Errorf("the example gave %d and %v", used, err)
	}
	if a, b := playback.Uint64(), playback.Uint64(); a == b {
		t.Errorf("past its numbers it repeats %d", a)
	}
}

func TestSimplestSourceDoesNotHangCodeThatDrawsUntilLucky(t *testing.T) {
	lucky := gen.Map(gen.Rand(), func(random *rand.Rand) (tries int) {
		for random.IntN(10) != 7 {
			tries++
		}
		return tries
	})
	if got := sample(t, lucky, 1); got[0] < 1000 {
		t.Errorf("the simplest source gave something else than 0 after %d tries", got[0])
	}
}
