package gen_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// edges name the kinds of value that should turn up.
type edges[V any] map[string]func(V) bool

// expectAll fails unless each edge turns up in 10,000 draws. It stops once they all have.
func expectAll[V any](t *testing.T, g gen.Generator[V], wanted edges[V]) {
	t.Helper()
	ctx, enough := context.WithCancel(t.Context())
	defer enough()
	missing := maps.Clone(wanted)
	err := hegel.Run(func(t *hegel.T) {
		v := g.Draw(t)
		maps.DeleteFunc(missing, func(_ string, is func(V) bool) bool { return is(v) })
		if len(missing) == 0 {
			enough()
		}
	}, hegel.Seed(1), hegel.Cases(10_000), hegel.Context(ctx))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("%q never turned up; the run's error is %v", slices.Sorted(maps.Keys(missing)), err)
	}
}

func exactly[V any](values ...V) edges[V] {
	wanted := edges[V]{}
	for _, want := range values {
		text := describe(want)
		wanted[text] = func(v V) bool { return describe(v) == text }
	}
	return wanted
}

func containing(parts ...string) edges[string] {
	wanted := edges[string]{}
	for _, part := range parts {
		wanted[part] = func(v string) bool { return strings.Contains(v, part) }
	}
	return wanted
}

func TestIntegerEdgesTurnUp(t *testing.T) {
	expectAll(t, gen.Int[int64](), exactly[int64](math.MinInt64, -1, 0, 1, 1<<31, math.MaxInt64))
	expectAll(t, gen.Int[uint64](), exactly[uint64](0, 1<<32, math.MaxUint64))
	expectAll(t, gen.Int[level](), exactly[level](math.MinInt8, math.MaxInt8))
	expectAll(t, gen.Range(-1234, 987654), exactly(-1234, 987654))
	expectAll(t, gen.Duration(), exactly[time.Duration](math.MinInt64, -1, math.MaxInt64))
	expectAll(t, gen.Bool(), exactly(false, true))
	expectAll(t, gen.SliceOf(gen.Int[int64]()).MinLen(2).MaxLen(2), edges[[]int64]{
		"equal":    func(v []int64) bool { return v[0] == v[1] && bits.OnesCount64(uint64(v[0])) > 9 && v[0] > 1e6 },
		"adjacent": func(v []int64) bool { return v[0]+1 == v[1] && bits.OnesCount64(uint64(v[0])) > 9 && v[0] > 1e6 },
	})
	expectAll(t, gen.BigInt(), edges[*big.Int]{
		"just within 64 bits": func(v *big.Int) bool { return v.BitLen() == 63 || v.BitLen() == 64 },
		"just past 64 bits":   func(v *big.Int) bool { return within(v.BitLen(), 65, 72) },
		"vast and negative":   func(v *big.Int) bool { return v.Sign() < 0 && v.BitLen() > 200 },
	})
}

func expectFloatEdges[V float32 | float64](t *testing.T, largest, smallestNormal V) {
	wanted := exactly(V(math.NaN()), V(math.Inf(1)), V(math.Inf(-1)), V(math.Copysign(0, -1)), 0, largest, -largest)
	wanted["subnormal"] = func(v V) bool { return 0 < v && v < smallestNormal }
	wanted["large"] = func(v V) bool { return 1e20 < v && v < largest }
	wanted["everyday"] = func(v V) bool { return 10 < v && v < 1000 && v != V(int(v)) }
	expectAll(t, gen.Float[V](), wanted)
	expectAll(t, gen.Float[V]().Min(-2.5).Max(7.25), exactly[V](-2.5, 7.25))
}

func TestFloatEdgesTurnUp(t *testing.T) {
	expectFloatEdges[float32](t, math.MaxFloat32, 0x1p-126)
	expectFloatEdges[float64](t, math.MaxFloat64, 0x1p-1022)
	expectAll(t, gen.Complex[complex128](), edges[complex128]{
		"NaN":      func(v complex128) bool { return math.IsNaN(real(v)) },
		"infinite": func(v complex128) bool { return math.IsInf(imag(v), 0) },
	})
}

func TestTextEdgesTurnUp(t *testing.T) {
	wanted := containing("\x00", "\n", "\r")
	wanted["empty"] = func(v string) bool { return v == "" }
	for width := 1; width <= utf8.UTFMax; width++ {
		wanted[fmt.Sprint("a character of ", width, " bytes")] = func(v string) bool {
			return strings.ContainsFunc(v, func(r rune) bool { return utf8.RuneLen(r) == width })
		}
	}
	expectAll(t, gen.String(), wanted)
	expectAll(t, gen.String().Alphabet("a").InvalidUTF8(), containing("a\x80", "\xff", "\xe2\x82a", "\xc0\x80", "\xed\xa0\x80"))
	expectAll(t, gen.Rune().Alphabet("aé€😀"), exactly('a', 'é', '€', '😀'))
	expectAll(t, gen.Regexp(`a|b{2}|[x-z]`), exactly("a", "bb", "x", "y", "z"))
	expectAll(t, gen.Grammar(sums), containing("+", "(("))
	expectAll(t, gen.Bytes(), exactly(nil, []byte{}))
	expectAll(t, gen.Map(gen.Bytes(), func(v []byte) string { return string(v) }), containing("\x00\x00\x00", "\x80\x80", "\xff\xff\xff", "\x01\x02"))
}

func TestFormatEdgesTurnUp(t *testing.T) {
	expectAll(t, gen.Email(), containing(strings.Split("!#$%&'*+/=?^_`{|}~-", "")...))
	expectAll(t, gen.Domain(), edges[string]{"mixed case": func(v string) bool { return v != strings.ToLower(v) && v != strings.ToUpper(v) }})
	expectAll(t, gen.URL(), containing("http:", "https:", "%", "#"))
	expectAll(t, gen.URL(), edges[string]{"a port": func(v string) bool {
		u, err := url.Parse(v)
		return err == nil && u.Port() != ""
	}})
	expectAll(t, gen.UUID(), edges[string]{"dense": func(v string) bool { return !strings.Contains(v, "0") }})
	addresses := edges[netip.Addr]{
		"unspecified": netip.Addr.IsUnspecified, "loopback": netip.Addr.IsLoopback,
		"private": netip.Addr.IsPrivate, "multicast": netip.Addr.IsMulticast,
	}
	expectAll(t, gen.Addr().V4(), addresses)
	addresses["mapped"] = netip.Addr.Is4In6
	expectAll(t, gen.Addr().V6(), addresses)
	expectAll(t, gen.Map(gen.AddrPort(), netip.AddrPort.Port), exactly[uint16](0, 65535))
	expectAll(t, gen.Map(gen.Prefix(), netip.Prefix.Bits), exactly(0, 32, 128))
	expectAll(t, gen.Prefix(), edges[netip.Prefix]{"host bits": func(v netip.Prefix) bool { return v != v.Masked() }})
}

func TestTimeEdgesTurnUp(t *testing.T) {
	expectAll(t, gen.Map(gen.Date(), func(v time.Time) string { return v.Format("Jan 2") }), exactly("Feb 29", "Dec 31", "Jan 1"))
	expectAll(t, gen.Map(gen.Time(), time.Time.Year), exactly(1, 9999))
	expectAll(t, gen.Time(), edges[time.Time]{
		"nanoseconds": func(v time.Time) bool { return v.Nanosecond()%1000 != 0 },
		"afternoon":   func(v time.Time) bool { return v.Hour() == 15 && v.Minute() > 30 },
	})
	expectAll(t, gen.TimeOfDay(), edges[time.Duration]{"the last second": func(v time.Duration) bool { return v >= 24*time.Hour-time.Second }})
	expectAll(t, gen.Map(gen.Zone(), (*time.Location).String), exactly("UTC", "Asia/Kathmandu", "Pacific/Apia", "Etc/GMT+12"))
	changesAt := func(v time.Time) bool {
		_, before := v.Add(-1).Zone()
		_, after := v.Zone()
		return before != after
	}
	expectAll(t, gen.Time().In(gen.Zone()), edges[time.Time]{
		"at a change":       changesAt,
		"just before one":   func(v time.Time) bool { return changesAt(v.Add(1)) },
		"in an hour of one": func(v time.Time) bool { return changesAt(v.Add(-30 * time.Minute)) },
	})
}

func TestCollectionEdgesTurnUp(t *testing.T) {
	expectAll(t, gen.SliceOf(gen.Bool()), exactly(nil, []bool{}))
	expectAll(t, gen.Unique(gen.Bool()), exactly(nil, []bool{}, []bool{true, false}))
	expectAll(t, gen.SetOf(gen.Bool()), exactly(nil, map[bool]struct{}{}))
	expectAll(t, gen.For[[]bool](), exactly(nil, []bool{}))
	expectAll(t, gen.For[map[bool]bool](), exactly(nil, map[bool]bool{}))
	expectAll(t, gen.PointerTo(gen.Bool()), exactly(nil, new(false), new(true)))
	expectAll(t, gen.Permutation([]int{1, 2, 3}), exactly([][]int{{1, 2, 3}, {1, 3, 2}, {2, 1, 3}, {2, 3, 1}, {3, 1, 2}, {3, 2, 1}}...))
	many := slices.Repeat([]int{1}, 40)
	expectAll(t, gen.Subset(many), exactly(nil, []int{}, many))
}

func TestReaderEdgesTurnUp(t *testing.T) {
	reads := gen.Map(gen.Reader([]byte("abc")).MayFail(), func(r *gen.ShortReader) (story string) {
		for buffer := make([]byte, 8); ; story += "|" {
			n, err := r.Read(buffer)
			story += string(buffer[:n])
			if err != nil {
				return story + "!" + err.Error()
			}
		}
	})
	failed := "!" + gen.ErrRead.Error()
	expectAll(t, reads, exactly("abc|!EOF", "abc!EOF", "a|b|c|!EOF", failed, "ab|"+failed, "abc"+failed))
}

// share returns how many of 2,000 values are of a kind, from 0 to 1.
func share[V any](t *testing.T, g gen.Generator[V], is func(V) bool) float64 {
	const n = 2000
	return 1 - float64(len(slices.DeleteFunc(sample(t, g, n), is)))/n
}

func TestStatedSharesHold(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	weighted := gen.Weighted(gen.Weight(9, gen.Just("a")), gen.Weight(0, gen.Just("b")), gen.Weight(1, gen.Just("c")), gen.Weight(0, gen.Just("b")))
	for name, c := range map[string]struct{ got, lo, hi float64 }{
		"weight 9 of 10": {share(t, weighted, func(v string) bool { return v == "a" }), 0.84, 0.95},
		"weight 0":       {share(t, weighted, func(v string) bool { return v == "b" }), 0, 0},
		"InvalidUTF8":    {share(t, gen.String().InvalidUTF8(), utf8.ValidString), 0.35, 0.65},
		"Rand":           {share(t, gen.Map(gen.Rand(), (*rand.Rand).Float64), func(v float64) bool { return v > 0.5 }), 0.35, 0.65},
		"MayFail": {share(t, gen.Reader(bytes.Repeat([]byte{1}, 9)).MayFail(), func(r *gen.ShortReader) bool {
			_, err := io.ReadAll(r)
			return err != nil
		}), 0.35, 0.65},
		"clock changes": {share(t, gen.Time().In(gen.Just(berlin)), func(v time.Time) bool {
			_, before := v.Add(-13 * time.Hour).Zone()
			_, after := v.Add(13 * time.Hour).Zone()
			return before != after
		}), 0.25, 0.65},
	} {
		if c.got < c.lo || c.got > c.hi {
			t.Errorf("%s: got the share %.3f, want from %v to %v", name, c.got, c.lo, c.hi)
		}
	}
}

func TestEveryEditTurnsUp(t *testing.T) {
	const original = "abcdéfgh"
	wanted := exactly(original, "", "abc", "abcdfgh", "abgh", "abccdéfgh", "abcbcdéfgh", "abdcéfgh", "abcdéfhg")
	wanted["a long repetition"] = func(v string) bool { return strings.Contains(v, strings.Repeat("é", 33)) }
	wanted["a copied character"] = func(v string) bool { return v == "abcdéfgha" || v == "abcdéfghb" || v == "habcdéfgh" }
	wanted["a new character"] = func(v string) bool { return strings.Trim(v, original) != "" }
	wanted["two edits"] = func(v string) bool { return strings.HasPrefix(v, "ba") && !strings.Contains(v, "h") }
	expectAll(t, gen.Mutate(gen.Just(original)), wanted)
	expectAll(t, gen.Mutate(gen.Just([]byte("é"))), exactly([]byte("\xc3"), []byte("\xa9"), []byte("\xa9\xc3"), []byte("é\x00")))
	expectAll(t, gen.Mutate(gen.Just(label(""))), exactly[label]("", "0"))
}

func TestEveryFaultTurnsUp(t *testing.T) {
	expectAll(t, writes("abc", "d"), exactly("abcd", "abc", "abd", "ad", "d", "a", ""))
	expectAll(t, reads("abc"), exactly("abc", "open a: injected fault", "read a: injected fault"))
}
