package main

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/bench/internal/check"
	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// operations are a system whose bugs need a history. Each takes a key from 0 to 99.
type operations map[string]func(key int) (broken bool)

// history is a problem of one state machine, of each library's default length.
func history(name string, newSystem func() operations) problem {
	return problem{
		name: name,
		hegel: func(t *hegel.T) {
			var rules []hegel.Part
			system := newSystem()
			for _, op := range slices.Sorted(maps.Keys(system)) {
				rules = append(rules, hegel.Rule(op, func(t *hegel.T) {
					if system[op](gen.Range(0, 99).Draw(t)) {
						t.Fatal("broken")
					}
				}))
			}
			t.Steps(rules...)
		},
		rapid: func(t *rapid.T) {
			actions := map[string]func(*rapid.T){}
			for op, run := range newSystem() {
				actions[op] = func(t *rapid.T) {
					if run(rapid.IntRange(0, 99).Draw(t, "key")) {
						t.Fatal("broken")
					}
				}
			}
			t.Repeat(actions)
		},
	}
}

// plantedBugs are of the kinds that Go programs have. Each is true of the input that shows it.
func plantedBugs() []problem {
	ints, theirInts := gen.Int[int64]().Draw, one(rapid.Int64())
	text, theirText := gen.String().Draw, one(rapid.String())
	floats, theirFloats := gen.Float[float64]().Draw, one(rapid.Float64())
	start := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	end := start.AddDate(10, 0, 0)
	times := gen.Time().Min(start).Max(end).Draw
	theirTimes := one(rapid.Map(rapid.Int64Range(start.UnixNano(), end.UnixNano()), func(n int64) time.Time { return time.Unix(0, n).UTC() }))
	return []problem{
		// These bugs are at overflows and boundaries.
		newProblem("abs of the least integer", ints, theirInts, func(n int64) bool { return n < 0 && -n < 0 }),
		newProblem("midpoint overflows", twice(gen.Int[int32]().Min(0).Draw), twice(one(rapid.Int32Min(0))),
			func(p [2]int32) bool { return (p[0]+p[1])/2 < 0 }),
		newProblem("varint boundary", gen.Int[uint64]().Draw, one(rapid.Uint64()), func(n uint64) bool { return n == 1<<14 || n == 1<<35 }),
		newProblem("just past 32 bits", ints, theirInts, func(n int64) bool { return n == math.MaxInt32+1 || n == math.MinInt32-1 }),
		newProblem("integer lost in a float", ints, theirInts, func(n int64) bool { return n > 0 && n < 1<<54 && int64(float64(n)) != n }),
		newProblem("last valid port", gen.Range(1, 65535).Draw, one(rapid.IntRange(1, 65535)), func(n int) bool { return n == 65535 }),
		// These are in the middle of a wide range.
		newProblem("a band of 2% in a billion", gen.Range[int](0, 1e9).Draw, one(rapid.IntRange(0, 1e9)), func(n int) bool { return 61e7 < n && n < 63e7 }),
		newProblem("surrogate range", gen.Range(0, 0x10FFFF).Draw, one(rapid.IntRange(0, 0x10FFFF)), func(n int) bool { return 0xD800 <= n && n <= 0xDFFF }),
		newProblem("a band of a float's range", gen.Float[float64]().Min(-180).Max(180).Draw, one(rapid.Float64Range(-180, 180)),
			func(x float64) bool { return 140 < x && x < 145 }),
		newProblem("last hour of a month", times, theirTimes, func(v time.Time) bool { return v.Hour() == 23 && v.AddDate(0, 0, 1).Day() == 1 }),
		newProblem("leap day", times, theirTimes, func(v time.Time) bool { return v.Month() == time.February && v.Day() == 29 }),
		// These need related values.
		newProblem("two equal large values", twice(ints), twice(theirInts), func(p [2]int64) bool { return p[0] == p[1] && p[0] > 1e6 && p[0] < 1e18 }),
		newProblem("three equal values", thrice(ints), thrice(theirInts), func(p [3]int64) bool { return p[0] == p[1] && p[1] == p[2] && p[0] > 1000 }),
		newProblem("adjacent intervals", twice(gen.Range[int](0, 1e9).Draw), twice(one(rapid.IntRange(0, 1e9))),
			func(p [2]int) bool { return p[1] == p[0]+1 && p[0] > 1e4 }),
		newProblem("three in a row", gen.SliceOf(gen.Int[int64]()).Draw, one(rapid.SliceOf(rapid.Int64())), func(s []int64) bool {
			return slices.ContainsFunc(s, func(n int64) bool { return n > 1000 && slices.Contains(s, n+1) && slices.Contains(s, n+2) })
		}),
		newProblem("floats one step apart", twice(floats), twice(theirFloats),
			func(p [2]float64) bool { return p[0] > 1 && p[0] != p[1] && math.Nextafter(p[0], p[1]) == p[1] }),
		newProblem("two equal strings", twice(text), twice(theirText), func(p [2]string) bool { return p[0] == p[1] && len(p[0]) > 3 }),
		newProblem("one string a prefix of another", twice(text), twice(theirText),
			func(p [2]string) bool { return len(p[0]) > 2 && p[0] != p[1] && strings.HasPrefix(p[1], p[0]) }),
		// These need unusual floats or characters.
		newProblem("negative zero", floats, theirFloats, func(x float64) bool { return x == 0 && math.Signbit(x) }),
		newProblem("case change alters length", text, theirText, func(s string) bool { return len(strings.ToLower(s)) != len(s) }),
		newProblem("replacement character taken for an error", text, theirText, func(s string) bool { return strings.ContainsRune(s, utf8.RuneError) }),
		newProblem("space that is not ASCII", text, theirText, func(s string) bool {
			return strings.TrimSpace(s) != strings.TrimFunc(s, func(r rune) bool { return r < 128 && unicode.IsSpace(r) })
		}),
		// These need a token that a parser seldom sees.
		newProblem("escaped quote", text, theirText, func(s string) bool { return strings.Contains(s, `\"`) }),
		newProblem("CRLF", text, theirText, func(s string) bool { return strings.Contains(s, "\r\n") }),
		newProblem("parent folder", text, theirText, func(s string) bool { return strings.Contains(s, "../") }),
		newProblem("two marker bytes", gen.Bytes().Draw, one(rapid.SliceOf(rapid.Byte())), func(b []byte) bool { return bytes.Contains(b, []byte{0xFF, 0}) }),
		// These need a long input.
		newProblem("more than 50 elements, no stated bound", gen.SliceOf(gen.Int[int8]()).Draw, one(rapid.SliceOf(rapid.Int8())),
			func(s []int8) bool { return len(s) > 50 }),
		newProblem("length kept in an int8", gen.SliceOf(gen.Bool()).MaxLen(200).Draw, one(rapid.SliceOfN(rapid.Bool(), 0, 200)),
			func(s []bool) bool { return int8(len(s)) < 0 }),
		newProblem("a buffer of 4096 bytes", gen.Bytes().MaxLen(10000).Draw, one(rapid.SliceOfN(rapid.Byte(), 0, 10000)),
			func(b []byte) bool { return len(b) > 4096 }),
		newProblem("a line over 255 characters", gen.String().MaxLen(1000).Draw, one(rapid.StringN(0, 1000, -1)),
			func(s string) bool { return utf8.RuneCountInString(s) > 255 }),
		// These need a long history.
		history("a stack 30 deep", func() operations {
			depth := 0
			return operations{
				"push": func(int) bool { depth++; return depth > 30 },
				"pop":  func(int) bool { depth = max(depth-1, 0); return false },
				"peek": func(int) bool { return false },
			}
		}),
		history("one large key put, dropped, put and read", func() operations {
			stage := map[int]int{}
			advance := func(key int, from ...int) bool {
				if key >= 20 && slices.Contains(from, stage[key]) {
					stage[key]++
				}
				return stage[key] == 4
			}
			return operations{
				"put":  func(key int) bool { return advance(key, 0, 2) },
				"drop": func(key int) bool { return advance(key, 1) },
				"get":  func(key int) bool { return advance(key, 3) },
			}
		}),
	}
}

func benchBugs() {
	const seeds = 10
	t := newTable("bug|ours missed|rapid missed")
	var totals [2]int
	bugs := plantedBugs()
	for _, bug := range bugs {
		var missed [2]int
		for seed := range seeds {
			if !check.Hegel(bug.hegel, 1000, seed, hegel.Phases(hegel.PhaseGenerate)) {
				missed[0]++
			}
			if !check.Rapid(bug.rapid, 1000, seed) {
				missed[1]++
			}
		}
		totals[0], totals[1] = totals[0]+missed[0], totals[1]+missed[1]
		t.row("%s|%d|%d", bug.name, missed[0], missed[1])
	}
	t.row("all, of %d|%d|%d", seeds*len(bugs), totals[0], totals[1])
	t.end()
}
