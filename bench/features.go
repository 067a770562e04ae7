package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
	"testing/fstest"
	"time"
	"unicode"

	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/bench/internal/check"
	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/pool"
)

// A feature is a part of the API, used at a size n. theirs is nil where rapid has no such thing.
type feature struct {
	name    string
	ours    func(t *hegel.T, n int)
	theirs  func(t *rapid.T, n int)
	options []hegel.Option
}

// repeated is a feature that is used n times in a case.
func repeated(name string, use func(*hegel.T), options ...hegel.Option) feature {
	return feature{name: name, options: options, ours: func(t *hegel.T, n int) {
		for range n {
			use(t)
		}
	}}
}

// scalar is a generator that is drawn from n times.
func scalar[V any](name string, ours gen.Generator[V]) feature {
	return repeated(name, func(t *hegel.T) { ours.Draw(t) })
}

// sized is a generator of values of size n.
func sized[G interface{ Draw(*hegel.T) V }, V any](name string, ours func(n int) G) feature {
	return feature{name: name, ours: func(t *hegel.T, n int) { ours(n).Draw(t) }}
}

func beside[V any](f feature, theirs *rapid.Generator[V]) feature {
	f.theirs = func(t *rapid.T, n int) {
		for range n {
			theirs.Draw(t, "v")
		}
	}
	return f
}

func besideSized[V any](f feature, theirs func(n int) *rapid.Generator[V]) feature {
	f.theirs = func(t *rapid.T, n int) { theirs(n).Draw(t, "v") }
	return f
}

type account struct {
	ID    int64
	Name  string
	Tags  []string
	Limit *float64
}

func upTo(n int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = i
	}
	return values
}

// collections are the generators whose one value has n parts.
func collections() []feature {
	ints, theirInts := gen.Int[int](), rapid.Int()
	return []feature{
		besideSized(sized("SliceOf", func(n int) gen.SliceGen[int] { return gen.SliceOf(ints).MinLen(n).MaxLen(n) }),
			func(n int) *rapid.Generator[[]int] { return rapid.SliceOfN(theirInts, n, n) }),
		besideSized(sized("Unique", func(n int) gen.SliceGen[int] { return gen.Unique(ints).MinLen(n).MaxLen(n) }),
			func(n int) *rapid.Generator[[]int] { return rapid.SliceOfNDistinct(theirInts, n, n, rapid.ID) }),
		besideSized(sized("MapOf", func(n int) gen.MapGen[int, bool] { return gen.MapOf(ints, gen.Bool()).MinLen(n).MaxLen(n) }),
			func(n int) *rapid.Generator[map[int]bool] { return rapid.MapOfN(theirInts, rapid.Bool(), n, n) }),
		sized("SetOf", func(n int) gen.MapGen[int, struct{}] { return gen.SetOf(ints).MinLen(n).MaxLen(n) }),
		besideSized(sized("String", func(n int) gen.StringGen { return gen.String().MinLen(n).MaxLen(n) }),
			func(n int) *rapid.Generator[string] { return rapid.StringN(n, n, -1) }),
		besideSized(sized("Bytes", func(n int) gen.BytesGen { return gen.Bytes().MinLen(n).MaxLen(n) }),
			func(n int) *rapid.Generator[[]byte] { return rapid.SliceOfN(rapid.Byte(), n, n) }),
		besideSized(sized("Permutation", func(n int) gen.Generator[[]int] { return gen.Permutation(upTo(n)) }),
			func(n int) *rapid.Generator[[]int] { return rapid.Permutation(upTo(n)) }),
		sized("Subset", func(n int) gen.SubsetGen[int] { return gen.Subset(upTo(n)) }),
		{name: "Reader", ours: func(t *hegel.T, n int) { must(io.ReadAll(gen.Reader(make([]byte, n)).Draw(t))) }},
		{name: "Writer", ours: func(t *hegel.T, n int) {
			w := gen.Writer(io.Discard).Draw(t)
			for range n {
				_, _ = io.WriteString(w, "a line\n") // Some calls are meant to fail.
			}
		}},
		{name: "FS", ours: func(t *hegel.T, n int) {
			files := gen.FS(fstest.MapFS{"a": {Data: []byte("a line\n")}}).Draw(t)
			for range n {
				_, _ = fs.ReadFile(files, "a") // Some calls are meant to fail.
			}
		}},
		sized("Mutate", func(n int) gen.Generator[string] { return gen.Mutate(gen.String().MinLen(n).MaxLen(n)) }),
		sized("Format", func(n int) gen.SliceGen[int] { return gen.SliceOf(gen.Format(ints, strconv.Itoa)).MinLen(n).MaxLen(n) }),
		{name: "Rand", ours: func(t *hegel.T, n int) { gen.Rand().Draw(t).Perm(n) }},
		{name: "Loop", ours: func(t *hegel.T, n int) {
			for range t.Loop(n, n) {
				ints.Draw(t)
			}
		}},
	}
}

func generators() []feature {
	ints, theirInts := gen.Int[int](), rapid.Int()
	even := func(n int) bool { return n%2 == 0 }
	const pattern = `[a-z]{2,8}@\w+\.(com|org)`
	return []feature{
		beside(scalar("Int", ints), theirInts),
		beside(scalar("Int[uint64]", gen.Int[uint64]()), rapid.Uint64()),
		beside(scalar("Range", gen.Range(0, 1000)), rapid.IntRange(0, 1000)),
		scalar("BigInt", gen.BigInt()),
		beside(scalar("Float", gen.Float[float64]()), rapid.Float64()),
		scalar("Complex", gen.Complex[complex128]()),
		beside(scalar("Bool", gen.Bool()), rapid.Bool()),
		beside(scalar("Rune", gen.Rune()), rapid.Rune()),
		beside(scalar("String.In", gen.String().In(unicode.Letter)), rapid.StringOf(rapid.RuneFrom(nil, unicode.Letter))),
		scalar("String.InvalidUTF8", gen.String().InvalidUTF8()),
		beside(scalar("Regexp", gen.Regexp(pattern)), rapid.StringMatching(pattern)),
		scalar("Grammar", gen.Grammar(`start: INT | "(" start "+" start ")"`+"\n%import common.INT").MaxLen(40)),
		scalar("Email", gen.Email()), scalar("URL", gen.URL()), scalar("Domain", gen.Domain()), scalar("UUID", gen.UUID()),
		scalar("Addr", gen.Addr()), scalar("AddrPort", gen.AddrPort()), scalar("Prefix", gen.Prefix()),
		scalar("Time", gen.Time()), scalar("Time.In(Zone)", gen.Time().In(gen.Zone())), scalar("Date", gen.Date()),
		scalar("TimeOfDay", gen.TimeOfDay()), scalar("Duration", gen.Duration()),
		beside(scalar("Just", gen.Just(1)), rapid.Just(1)),
		beside(scalar("SampledFrom", gen.SampledFrom(upTo(100))), rapid.SampledFrom(upTo(100))),
		beside(scalar("OneOf", gen.OneOf(ints, gen.Just(1))), rapid.OneOf(theirInts, rapid.Just(1))),
		scalar("Weighted", gen.Weighted(gen.Weight(9, ints), gen.Weight(1, gen.Just(1)))),
		beside(scalar("PointerTo", gen.PointerTo(ints)), rapid.Ptr(theirInts, true)),
		beside(scalar("Map", gen.Map(ints, even)), rapid.Map(theirInts, even)),
		scalar("FlatMap", gen.FlatMap(gen.Range(0, 9), func(n int) gen.Generator[int] { return gen.Range(0, n) })),
		beside(scalar("Filter", gen.Filter(ints, even)), theirInts.Filter(even)),
		beside(scalar("Custom", gen.Custom(ints.Draw)), rapid.Custom(one(theirInts))),
		scalar("Named", gen.Named("n", ints)),
		beside(scalar("Deferred", gen.Deferred(func() gen.Generator[int] { return ints })),
			rapid.Deferred(func() *rapid.Generator[int] { return theirInts })),
		beside(scalar("Recursive", ourExprs), theirExprs(6)),
		beside(scalar("For", gen.For[account]()), rapid.Make[account]()),
		scalar("For with EachField", gen.For[account](gen.ZeroUnexported(), gen.EachField(func(field reflect.StructField) any {
			if field.Name == "ID" {
				return gen.Range(1, 99)
			}
			return nil
		}))),
		repeated("Source", func(t *hegel.T) { rand.New(gen.Source().Draw(t)).IntN(10) }),
	}
}

type counter struct{ n int }

func (c *counter) RuleAdd(t *hegel.T)        { c.n += gen.Range(0, 100).Draw(t) }
func (c *counter) InvariantSmall(t *hegel.T) { hegel.Equal(t, c.n >= 0, true) }

func machines() []feature {
	step := func(t *hegel.T) { gen.Range(0, 100).Draw(t) }
	return []feature{
		{name: "Steps",
			ours: func(t *hegel.T, n int) { t.Steps(hegel.Rule("a", step), hegel.Rule("b", step), hegel.MaxSteps(n)) },
			theirs: func(t *rapid.T, n int) {
				check.SetRapid("rapid.steps", n)
				step := func(t *rapid.T) { rapid.IntRange(0, 100).Draw(t, "v") }
				t.Repeat(map[string]func(*rapid.T){"a": step, "b": step})
			}},
		{name: "Methods and Equal", ours: func(t *hegel.T, n int) { t.Steps(hegel.Methods(&counter{}), hegel.MaxSteps(n)) }},
		{name: "pool", ours: func(t *hegel.T, n int) {
			values := pool.New[int](t)
			t.Steps(hegel.MaxSteps(n),
				hegel.Rule("add", func(t *hegel.T) { values.Add(t, values.Len()) }),
				hegel.Rule("take", func(t *hegel.T) { values.Take().Draw(t) }))
		}},
		{name: "Concurrent", ours: func(t *hegel.T, n int) { t.Steps(hegel.Rule("a", step), hegel.Concurrent(2), hegel.MaxSteps(n/5)) }},
		repeated("Go", func(t *hegel.T) { t.Go(step) }),
		repeated("Run", func(t *hegel.T) { t.Run("part", step) }),
		repeated("Chance", func(t *hegel.T) { t.Chance(0.1) }),
		repeated("Log and Helper", func(t *hegel.T) { helper(t) }),
		repeated("Cleanup and Context", func(t *hegel.T) { t.Cleanup(func() { <-t.Context().Done() }) }),
		repeated("Event and Cover", func(t *hegel.T) { t.Event("e"); t.Cover("c", true, 0.5) }),
		repeated("Observe and Target", func(t *hegel.T) { t.Observe("o", 1); t.Target("t", gen.Float[float64]().Finite().Draw(t)) }),
		repeated("CaseTimeout", step, hegel.CaseTimeout(time.Minute)),
		repeated("Workers(2)", step, hegel.Workers(2)),
		repeated("Context", step, hegel.Context(context.Background())),
	}
}

// restoreRapidSteps gives rapid's machines their default length again, which the feature Steps changes.
func restoreRapidSteps() { check.SetRapid("rapid.steps", 30) }

func helper(t testing.TB) {
	t.Helper()
	t.Logf("%d", 1)
}

// compare times f at size n, in milliseconds, and beside rapid. A failing run fails on a
// draw that comes after the feature's, so all that the feature drew has to be shrunk away.
func (f feature) compare(n int, failing bool, rounds int) string {
	const cases, threshold = 100, 900
	seed := 0
	contenders := []func() float64{func() float64 {
		seed++
		return timed(func() {
			check.Hegel(func(t *hegel.T) {
				if f.ours(t, n); failing && gen.Range(0, 1000).Draw(t) > threshold {
					t.Fatal("too large")
				}
			}, cases, seed, f.options...)
		})
	}}
	if f.theirs != nil {
		contenders = append(contenders, func() float64 {
			return timed(func() {
				check.Rapid(func(t *rapid.T) {
					if f.theirs(t, n); failing && rapid.IntRange(0, 1000).Draw(t, "last") > threshold {
						t.Fatal("too large")
					}
				}, cases, seed)
			})
		})
	}
	seconds, ratios := inTurn(rounds, contenders...)
	if f.theirs == nil {
		return fmt.Sprintf("%.1f|", 1e3*seconds)
	}
	return fmt.Sprintf("%.1f|%.2f", 1e3*seconds, ratios[1])
}

func benchFeatures() {
	fmt.Print("Milliseconds for a run of 100 cases, each followed by rapid's time over ours.\n\n")
	t := newTable("feature|pass 5||pass 200||fail 5||fail 20|")
	for _, group := range [][]feature{generators(), collections(), machines()} {
		for _, f := range group {
			t.row("%s|%s|%s|%s|%s", f.name, f.compare(5, false, 3), f.compare(200, false, 3), f.compare(5, true, 3), f.compare(20, true, 3))
		}
	}
	t.end()
	restoreRapidSteps()
}

func benchSizes() {
	const cases = 10
	t := newTable("ns for each element|1,000|10,000|100,000")
	for _, f := range collections() {
		var costs []any
		for _, n := range []int{1000, 10_000, 100_000} {
			seconds, _ := inTurn(3, func() float64 {
				return timed(func() { check.Hegel(func(t *hegel.T) { f.ours(t, n) }, cases, 1) })
			})
			costs = append(costs, 1e9*seconds/cases/float64(n))
		}
		t.row(f.name+"|%.0f|%.0f|%.0f", costs...)
	}
	t.end()
}
