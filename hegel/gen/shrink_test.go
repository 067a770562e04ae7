package gen_test

import (
	"io"
	"math"
	"math/big"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// shrinksTo checks that want is reported for a bug that bad values of g set off: with no
// other draw, and with later draws that must keep their own values meanwhile.
func shrinksTo[V any](g gen.Generator[V], bad func(V) bool, want V) func(*testing.T) {
	const alone = 1 // With this seed, the property makes no later draws.
	return func(t *testing.T) {
		for seed := range uint64(scaled(3)) {
			wanted := []any{want, 700, "x"}
			if seed == alone {
				wanted = wanted[:1]
			}
			f := failure(t, func(t *hegel.T) {
				v := g.Draw(t)
				if later := seed == alone || gen.Range(0, 999).Draw(t) >= 700 && gen.String().Alphabet("x").Draw(t) != ""; later && bad(v) {
					t.FailNow()
				}
			}, hegel.Seed(seed))
			var got []any
			for _, d := range f.Draws {
				got = append(got, d.Value)
			}
			if describe(got) != describe(wanted) {
				t.Errorf("seed %d: got %.300s, want %.300s", seed, describe(got), describe(wanted))
			}
		}
	}
}

func simplestIs[V any](g gen.Generator[V], want V) func(*testing.T) {
	return shrinksTo(g, func(V) bool { return true }, want)
}

func runAll(t *testing.T, tests map[string]func(*testing.T)) {
	for name, test := range tests {
		t.Run(name, test)
	}
}

func date(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func isOdd(n int) bool { return n%2 != 0 }

func TestShrinksToTheStatedSimplestValue(t *testing.T) {
	ints, zero := gen.Int[int](), netip.IPv4Unspecified()
	runAll(t, map[string]func(*testing.T){
		"Int":                simplestIs(ints, 0),
		"uint64":             simplestIs(gen.Int[uint64]().Min(1<<63+5), 1<<63+5),
		"Range below 0":      simplestIs(gen.Range(-900, -7), -7),
		"Duration":           simplestIs(gen.Duration(), 0),
		"BigInt":             simplestIs(gen.BigInt(), big.NewInt(0)),
		"BigInt below 0":     simplestIs(gen.BigInt().Max(big.NewInt(-3)), big.NewInt(-3)),
		"Bool":               simplestIs(gen.Bool(), false),
		"Float":              simplestIs(gen.Float[float64](), 0),
		"Float above 0":      simplestIs(gen.Float[float32]().Above(0), 1),
		"Complex":            simplestIs(gen.Complex[complex64](), 0),
		"String":             simplestIs(gen.String(), ""),
		"String with MinLen": simplestIs(gen.String().MinLen(3), "000"),
		"InvalidUTF8":        simplestIs(gen.String().InvalidUTF8().MinLen(1), "0"),
		"Rune":               simplestIs(gen.Rune(), '0'),
		"Bytes":              simplestIs(gen.Bytes(), nil),
		"Bytes with MinLen":  simplestIs(gen.Bytes().MinLen(2), []byte{0, 0}),
		"Regexp":             simplestIs(gen.Regexp(`[a-z]+-\d{2,}x*`), "a-00"),
		"Grammar":            simplestIs(gen.Grammar(sums), "0"),
		"Email":              simplestIs(gen.Email(), "0@a.AC"),
		"URL":                simplestIs(gen.URL(), "http://a.AC/"),
		"Domain":             simplestIs(gen.Domain(), "a.AC"),
		"UUID":               simplestIs(gen.UUID(), "00000000-0000-0000-0000-000000000000"),
		"Addr":               simplestIs(gen.Addr(), zero),
		"Addr V6":            simplestIs(gen.Addr().V6(), netip.IPv6Unspecified()),
		"AddrPort":           simplestIs(gen.AddrPort(), netip.AddrPortFrom(zero, 0)),
		"Prefix":             simplestIs(gen.Prefix(), netip.PrefixFrom(zero, 0)),
		"Time":               simplestIs(gen.Time(), date(2000, 1, 1)),
		"Time after 2000":    simplestIs(gen.Time().Min(date(2020, 5, 6).Add(time.Minute)), date(2020, 5, 6).Add(time.Minute)),
		"Time before 2000":   simplestIs(gen.Time().Max(date(1980, 5, 6).Add(time.Minute)), date(1980, 5, 6)),
		"Time in a Zone":     simplestIs(gen.Time().In(gen.Zone()), date(2000, 1, 1)),
		"Date":               simplestIs(gen.Date(), date(2000, 1, 1)),
		"TimeOfDay":          simplestIs(gen.TimeOfDay().Min(90*time.Minute), 90*time.Minute),
		"Zone":               simplestIs(gen.Zone(), time.UTC),
		"SliceOf":            simplestIs(gen.SliceOf(ints), nil),
		"SliceOf bools":      simplestIs(gen.SliceOf(gen.Bool()), nil),
		"SliceOf strings":    simplestIs(gen.SliceOf(gen.String()), nil),
		"SliceOf slices":     simplestIs(gen.SliceOf(gen.SliceOf(ints)), nil),
		"SliceOf Just":       simplestIs(gen.SliceOf(gen.Just(1)), nil),
		"SliceOf Filter":     simplestIs(gen.SliceOf(gen.Filter(ints, isOdd)), nil),
		"SliceOf MinLen":     simplestIs(gen.SliceOf(ints).MinLen(2), []int{0, 0}),
		"Unique":             simplestIs(gen.Unique(gen.Range(0, 99)).MinLen(3), []int{0, 1, 2}),
		"MapOf":              simplestIs(gen.MapOf(ints, gen.String()), nil),
		"SetOf":              simplestIs(gen.SetOf(ints), nil),
		"PointerTo":          simplestIs(gen.PointerTo(ints), nil),
		"SampledFrom":        simplestIs(gen.SampledFrom([]int{9, 5, 1}), 9),
		"Permutation":        simplestIs(gen.Permutation([]int{3, 1, 4, 2}), []int{3, 1, 4, 2}),
		"Subset":             simplestIs(gen.Subset([]int{1, 2, 3}), nil),
		"Subset with MinLen": simplestIs(gen.Subset([]int{1, 2, 3, 4}).MinLen(2), []int{3, 4}),
		"OneOf":              simplestIs(gen.OneOf(gen.Range(50, 60), gen.Range(1, 9)), 50),
		"OneOf with Just":    simplestIs(gen.OneOf(gen.Range(50, 60), gen.Just(1)), 50),
		"Weighted":           simplestIs(gen.Weighted(gen.Weight(0, gen.Just(0)), gen.Weight(1, gen.Range(50, 60)), gen.Weight(9, gen.Range(1, 9))), 50),
		"Filter":             simplestIs(gen.Filter(ints, isOdd), 1),
		"Recursive":          simplestIs(trees(1, 3), tree{}),
		"Deferred":           simplestIs(chains(20), tree{}),
		"For":                simplestIs(gen.For[tree](), tree{}),
		"Reader":             simplestIs(gen.Reader([]byte("abc")).MayFail(), &gen.ShortReader{Data: []byte("abc")}),
		"Format":             simplestIs(gen.Format(gen.Range(5, 9), strconv.Itoa), 5),
		"Mutate":             simplestIs(gen.Mutate(gen.Regexp(`[a-z]{3}=\d+`)), "aaa=0"),
		"Mutate bytes":       simplestIs(gen.Mutate(gen.Bytes().MinLen(2)), []byte{0, 0}),
		"EachField":          simplestIs(gen.For[tree](gen.EachField(forField("Value", gen.Range(3, 9)))), tree{Value: 3}),
		"ZeroUnexported":     simplestIs(gen.For[account](gen.ZeroUnexported()), account{}),
		"Writer":             simplestIs(writes("abc", "def"), "abcdef"),
		"FS":                 simplestIs(reads("abc"), "abc"),
		"Rand":               simplestIs(gen.Custom(func(t *hegel.T) int { return gen.Rand().Draw(t).IntN(1000) }), 0),
	})
}

func longerThan[V any](n int) func([]V) bool { return func(v []V) bool { return len(v) > n } }

func holdsAtLeast(n int) func([]int) bool {
	return func(v []int) bool { return slices.ContainsFunc(v, func(e int) bool { return e >= n }) }
}

func holdsValue(n tree) bool { return n.Value >= 100 || slices.ContainsFunc(n.Children, holdsValue) }

func TestShrinksToTheSmallestValuePastAThreshold(t *testing.T) {
	ints, some := gen.Int[int](), gen.Range(0, 999)
	twoTo64 := new(big.Int).Lsh(big.NewInt(1), 64)
	runAll(t, map[string]func(*testing.T){
		"Int":         shrinksTo(ints, func(v int) bool { return v > 12345 }, 12346),
		"negative":    shrinksTo(ints, func(v int) bool { return v < -12345 }, -12346),
		"uint64":      shrinksTo(gen.Int[uint64](), func(v uint64) bool { return v > math.MaxInt64 }, 1<<63),
		"BigInt":      shrinksTo(gen.BigInt(), func(v *big.Int) bool { return v.Cmp(twoTo64) >= 0 }, twoTo64),
		"Float":       shrinksTo(gen.Float[float64](), func(v float64) bool { return v > 99.5 }, 100),
		"Complex":     shrinksTo(gen.Complex[complex128](), func(v complex128) bool { return imag(v) >= 3 }, 3i),
		"String":      shrinksTo(gen.String(), func(v string) bool { return utf8.RuneCountInString(v) > 3 }, "0000"),
		"a letter":    shrinksTo(gen.String(), func(v string) bool { return strings.Contains(v, "/") }, "/"),
		"InvalidUTF8": shrinksTo(gen.String().InvalidUTF8(), func(v string) bool { return !utf8.ValidString(v) }, "\x80"),
		"Rune":        shrinksTo(gen.Rune(), func(v rune) bool { return v > unicode.MaxASCII }, 0x80),
		"Bytes":       shrinksTo(gen.Bytes(), func(v []byte) bool { return len(v) > 1 && v[1] > 0x90 }, []byte{0, 0x91}),
		"empty Bytes": shrinksTo(gen.Bytes(), func(v []byte) bool { return v != nil && len(v) == 0 }, []byte{}),
		"Regexp":      shrinksTo(gen.Regexp(`a+b*`), func(v string) bool { return strings.Contains(v, "bb") }, "abb"),
		"Grammar":     shrinksTo(gen.Grammar(sums), func(v string) bool { return strings.Contains(v, "(") }, "(0)"),
		"AddrPort": shrinksTo(gen.AddrPort().V4(), func(v netip.AddrPort) bool { return v.Port() > 1023 },
			netip.MustParseAddrPort("0.0.0.0:1024")),
		"Prefix":    shrinksTo(gen.Prefix(), func(v netip.Prefix) bool { return v.Bits() > 32 }, netip.MustParsePrefix("::/33")),
		"Time":      shrinksTo(gen.Time(), func(v time.Time) bool { return v.Year() > 2037 }, date(2038, 1, 1)),
		"Date":      shrinksTo(gen.Date(), func(v time.Time) bool { return v.Year() < 1970 }, date(1969, 12, 31)),
		"TimeOfDay": shrinksTo(gen.TimeOfDay(), func(v time.Duration) bool { return v >= 13*time.Hour }, 13*time.Hour),

		"length":      shrinksTo(gen.SliceOf(ints), longerThan[int](2), []int{0, 0, 0}),
		"empty slice": shrinksTo(gen.SliceOf(ints), func(v []int) bool { return v != nil && len(v) == 0 }, []int{}),
		"empty map":   shrinksTo(gen.MapOf(ints, ints), func(v map[int]int) bool { return v != nil && len(v) == 0 }, map[int]int{}),
		"an element":  shrinksTo(gen.SliceOf(some), holdsAtLeast(900), []int{900}),
		"the middle": shrinksTo(gen.SliceOf(some), func(v []int) bool { return len(v) > 1 && v[0] >= 300 && v[len(v)-1] >= 600 },
			[]int{300, 600}),
		"Map in a slice":    shrinksTo(gen.SliceOf(gen.Map(some, func(n int) int { return 2 * n })), holdsAtLeast(1001), []int{1002}),
		"Filter in a slice": shrinksTo(gen.SliceOf(gen.Filter(some, isOdd)), holdsAtLeast(500), []int{501}),
		"nested slices": shrinksTo(gen.SliceOf(gen.SliceOf(some)), func(v [][]int) bool { return slices.ContainsFunc(v, holdsAtLeast(900)) },
			[][]int{{900}}),
		"nested empty slices": shrinksTo(gen.SliceOf(gen.SliceOf(some)), longerThan[[]int](2), [][]int{nil, nil, nil}),
		"Unique":              shrinksTo(gen.Unique(some), longerThan[int](2), []int{0, 1, 2}),
		"MapOf":               shrinksTo(gen.MapOf(some, some), func(v map[int]int) bool { return len(v) > 1 }, map[int]int{0: 0, 1: 0}),
		"PointerTo":           shrinksTo(gen.PointerTo(some), func(v *int) bool { return v != nil && *v > 40 }, new(41)),
		"SampledFrom":         shrinksTo(gen.SampledFrom([]int{1, 8, 3, 9}), func(v int) bool { return v > 5 }, 8),
		"Permutation":         shrinksTo(gen.Permutation([]int{1, 2, 3, 4}), func(v []int) bool { return v[0] > 1 }, []int{2, 1, 3, 4}),
		"Subset":              shrinksTo(gen.Subset([]int{1, 2, 3, 4, 5}), func(v []int) bool { return slices.Contains(v, 3) }, []int{3}),
		"OneOf":               shrinksTo(gen.OneOf(gen.Range(0, 9), some), func(v int) bool { return v > 20 }, 21),
		"FlatMap": shrinksTo(gen.FlatMap(gen.Range(1, 9), func(n int) gen.Generator[[]int] { return gen.SliceOf(some).MinLen(n).MaxLen(n) }),
			holdsAtLeast(900), []int{900}),
		"Mutate to no edit": shrinksTo(gen.Mutate(gen.SampledFrom([]string{"get a", "put a 1"})),
			func(v string) bool { return strings.Contains(v, "ut") }, "put a 1"),
		"Mutate to one edit": shrinksTo(gen.Mutate(gen.Just("(abc)")), func(v string) bool {
			return strings.HasPrefix(v, "(") && !strings.Contains(v, ")")
		}, "("),
		"Writer":        shrinksTo(writes("abcdef"), func(v string) bool { return within(len(v), 2, 5) }, "ab"),
		"a subtree":     shrinksTo(trees(2, 2), holdsValue, tree{Value: 100}),
		"a wide tree":   shrinksTo(trees(0, 5), holdsValue, tree{Value: 100}),
		"a subtree For": shrinksTo(gen.For[tree](), holdsValue, tree{Value: 100}),
		"Deferred":      shrinksTo(chains(20), func(v tree) bool { return v.depth() > 1 }, tree{Children: []tree{{Children: []tree{{}}}}}),
		"Rand":          shrinksTo(gen.Custom(func(t *hegel.T) int { return gen.Rand().Draw(t).IntN(100) }), func(v int) bool { return v > 40 }, 41),
		"Reader": shrinksTo(gen.Reader([]byte("abcd")), func(v *gen.ShortReader) bool {
			_, err := io.ReadAtLeast(new(*v), make([]byte, 4), 1)
			return err == nil && len(v.Sizes) > 0 && v.Sizes[0] < 4
		}, &gen.ShortReader{Data: []byte("abcd"), Sizes: []int{1}}),
	})
}

func TestLoopLosesTheIterationsThatDoNotMatter(t *testing.T) {
	f := failure(t, func(t *hegel.T) {
		seen := map[string]bool{}
		for range t.Loop(0, 50) {
			word := gen.SampledFrom([]string{"noise", "open", "more noise", "close"}).Draw(t)
			seen[word] = true
			if word == "close" && seen["open"] {
				t.FailNow()
			}
		}
	})
	if len(f.Draws) != 2 {
		t.Errorf("got the draws %v, want open and close", f.Draws)
	}
}
