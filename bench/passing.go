package main

import (
	"fmt"
	"runtime"
	"slices"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/bench/internal/both"
	"github.com/purehegel/purehegel/bench/internal/check"
	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// A load is a passing property that does nothing but draw. It adds the units that it drew to
// count, unless that is nil.
type load struct {
	name, unit string
	ours       func(t *hegel.T, count *int)
	theirs     func(t *rapid.T, count *int)
}

// drawing is a load that draws one value, which has size(v) units.
func drawing[V any](name, unit string, g both.Gen[V], size func(V) int) load {
	return load{name, unit,
		func(t *hegel.T, count *int) {
			if v := g.Ours.Draw(t); count != nil {
				*count += size(v)
			}
		},
		func(t *rapid.T, count *int) {
			if v := g.Theirs.Draw(t, "v"); count != nil {
				*count += size(v)
			}
		}}
}

func oneValue[V any](g both.Gen[V]) load { return drawing("", "value", g, func(V) int { return 1 }) }

// inSequence is a load that runs each of parts in every case.
func inSequence(name string, parts ...load) load {
	return load{name, parts[0].unit,
		func(t *hegel.T, count *int) {
			for _, part := range parts {
				part.ours(t, count)
			}
		},
		func(t *rapid.T, count *int) {
			for _, part := range parts {
				part.theirs(t, count)
			}
		}}
}

// machineOf is a load of three rules that each run step, for each library's default length.
func machineOf(step load) load {
	return load{"machine", "step",
		func(t *hegel.T, count *int) {
			rule := func(t *hegel.T) { step.ours(t, count) }
			t.Steps(hegel.Rule("a", rule), hegel.Rule("b", rule), hegel.Rule("c", rule))
		},
		func(t *rapid.T, count *int) {
			action := func(t *rapid.T) { step.theirs(t, count) }
			t.Repeat(map[string]func(*rapid.T){"a": action, "b": action, "c": action})
		}}
}

// loads returns the loads of each kind: scalars, slices, maps, strings, regexps and machines.
func loads() [][]load {
	const long = 200
	ints := both.Int()
	integer, boolean, float := oneValue(ints), oneValue(both.Bool()), oneValue(both.Pair(gen.Float[float64](), rapid.Float64()))
	scalars := []load{
		integer, oneValue(both.Range(0, 100)), boolean, oneValue(both.Pair(gen.Int[uint8](), rapid.Uint8())), float,
	}
	elements := func(s []int) int { return len(s) }
	entries := func(m map[int]int) int { return len(m) }
	ourMaps := gen.MapOf(ints.Ours, ints.Ours)
	longMaps := both.Pair(ourMaps.MinLen(long).MaxLen(long), rapid.MapOfN(ints.Theirs, ints.Theirs, long, long))
	longStrings := both.Pair(gen.String().MinLen(long).MaxLen(long), rapid.StringN(long, long, -1))
	return [][]load{
		{
			inSequence("one integer", integer),
			inSequence("one boolean", boolean),
			inSequence("20 booleans", slices.Repeat([]load{boolean}, 20)...),
			inSequence("20 scalars", slices.Repeat(scalars, 4)...),
			inSequence("10 floats", slices.Repeat([]load{float}, 10)...),
		}, {
			drawing("slice", "element", both.SliceOf(ints), elements),
			drawing("slice of 200", "element", both.SliceOfN(ints, long, long), elements),
		}, {
			drawing("map", "entry", both.Pair(ourMaps, rapid.MapOf(ints.Theirs, ints.Theirs)), entries),
			drawing("map of 200", "entry", longMaps, entries),
		}, {
			drawing("string", "character", both.String(), utf8.RuneCountInString),
			drawing("string of 200", "character", longStrings, utf8.RuneCountInString),
		}, {
			inSequence("3 regexps",
				oneValue(both.Regexp(`[a-z]{1,8}@[a-z]{1,8}\.(com|org)`)),
				oneValue(both.Regexp(`\d{4}-\d{2}-\d{2}`)),
				oneValue(both.Regexp(`[A-Za-z_]\w*`))),
		},
		{machineOf(integer)},
	}
}

// perUnit returns a function that times run, in seconds for each unit. The units are counted in
// a run of their own, which draws the same values because it has the same seed. It times several
// runs together, so that each library pays for the collection of its own garbage.
func perUnit(run func(count *int)) (units int, seconds func() float64) {
	run(&units)
	const runs = 20
	return units, func() float64 {
		runtime.GC()
		return timed(func() {
			for range runs {
				run(nil)
			}
		}) / float64(runs*units)
	}
}

func benchPassing() {
	const cases = 2000
	t := newTable("draws|unit|ours, units a case|rapid, units a case|ours, ns a unit|rapid, ns a unit|times as fast")
	var rows, kinds []float64
	for _, kind := range loads() {
		for _, l := range kind {
			ourUnits, ours := perUnit(func(count *int) { check.Hegel(func(t *hegel.T) { l.ours(t, count) }, cases, 1) })
			theirUnits, theirs := perUnit(func(count *int) { check.Rapid(func(t *rapid.T) { l.theirs(t, count) }, cases, 1) })
			seconds, ratios := inTurn(9, ours, theirs)
			t.row("%s|%s|%.1f|%.1f|%.0f|%.0f|%.2f", l.name, l.unit, float64(ourUnits)/cases, float64(theirUnits)/cases,
				1e9*seconds, 1e9*seconds*ratios[1], ratios[1])
			rows = append(rows, ratios[1])
		}
		kinds = append(kinds, geometricMean(rows[len(rows)-len(kind):]))
	}
	t.end()
	fmt.Printf("\nTimes as fast as rapid, as a geometric mean: %.2f over the six kinds of draw, and %.2f over the rows. The least is %.2f.\n",
		geometricMean(kinds), geometricMean(rows), slices.Min(rows))
}
