package gen_test

import (
	"bytes"
	"errors"
	"go/parser"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"net/mail"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// A contract draws a generator's parameters and then a value, and says whether that meets them.
type contract func(t *hegel.T) (value any, met bool)

// always is the contract of a generator with no parameters.
func always[V any](g gen.Generator[V], meets func(V) bool) contract {
	return func(t *hegel.T) (any, bool) {
		v := g.Draw(t)
		return v, meets(v)
	}
}

func ordered[V any](t *hegel.T, g gen.Generator[V], less func(a, b V) bool) (lo, hi V) {
	if lo, hi = g.Draw(t), g.Draw(t); less(hi, lo) {
		return hi, lo
	}
	return lo, hi
}

func bounds[V gen.Integer](t *hegel.T, g gen.Generator[V]) (lo, hi V) {
	return ordered(t, g, func(a, b V) bool { return a < b })
}

func lengths(t *hegel.T) (lo, hi int) {
	lo = gen.Range(0, 4).Draw(t)
	return lo, lo + gen.Range(0, 20).Draw(t)
}

func within[V gen.Integer](v, lo, hi V) bool { return lo <= v && v <= hi }

func integers[V gen.Integer](t *hegel.T) (any, bool) {
	lo, hi := bounds(t, gen.Int[V]())
	v, above, below := gen.Range(lo, hi).Draw(t), gen.Int[V]().Min(lo).Draw(t), gen.Int[V]().Max(hi).Draw(t)
	return v, within(v, lo, hi) && above >= lo && below <= hi
}

func floats[V ~float32 | ~float64](smallestNormal float64) contract {
	return func(t *hegel.T) (any, bool) {
		less := func(a, b V) bool { return a < b || a == b && math.Signbit(float64(a)) && !math.Signbit(float64(b)) }
		lo, hi := ordered(t, gen.Float[V]().NoNaN(), less)
		// Only limits that allow this value are applied, so that the generator is never empty.
		witness := gen.Float[V]().Min(lo).Max(hi).Draw(t)
		isInf := func(v V) bool { return math.IsInf(float64(v), 0) }
		isSubnormal := func(v V) bool { return v != 0 && math.Abs(float64(v)) < smallestNormal }
		type floatGen = gen.FloatGen[V]
		g, rules := gen.Float[V](), []func(V) bool(nil)
		maybe := func(narrow func(floatGen) floatGen, rule func(V) bool) {
			if t.Chance(0.4) && rule(witness) {
				g, rules = narrow(g), append(rules, rule)
			}
		}
		if t.Chance(0.5) {
			maybe(func(g floatGen) floatGen { return g.Min(lo) }, func(v V) bool { return v >= lo && !less(v, lo) })
			maybe(func(g floatGen) floatGen { return g.Below(hi) }, func(v V) bool { return v < hi })
		} else {
			maybe(func(g floatGen) floatGen { return g.Above(lo) }, func(v V) bool { return v > lo })
			maybe(func(g floatGen) floatGen { return g.Max(hi) }, func(v V) bool { return v <= hi && !less(hi, v) })
		}
		maybe(floatGen.NoNaN, func(v V) bool { return !math.IsNaN(float64(v)) })
		maybe(floatGen.NoInf, func(v V) bool { return !isInf(v) })
		maybe(floatGen.Finite, func(v V) bool { return !isInf(v) && !math.IsNaN(float64(v)) })
		maybe(floatGen.NoSubnormal, func(v V) bool { return !isSubnormal(v) })
		v := g.Draw(t)
		return v, !less(witness, lo) && !less(hi, witness) && all(rules, func(rule func(V) bool) bool { return rule(v) })
	}
}

func all[V any](values []V, holds func(V) bool) bool {
	return !slices.ContainsFunc(values, func(v V) bool { return !holds(v) })
}

func distinct[V any](values []V, key func(V) int) bool {
	seen := map[int]bool{}
	for _, v := range values {
		seen[key(v)] = true
	}
	return len(seen) == len(values)
}

func itself(n int) int { return n }

type lettered[G any] interface {
	Alphabet(string) G
	Categories(...string) G
	In(...*unicode.RangeTable) G
	Except(string) G
	ExceptIn(...*unicode.RangeTable) G
}

// someLetters gives g one of several alphabets, and returns the test for its characters.
func someLetters[G lettered[G]](t *hegel.T, g G) (G, func(rune) bool) {
	switch gen.Range(0, 5).Draw(t) {
	case 0:
		return g, utf8.ValidRune
	case 1:
		chars := gen.String().MinLen(1).MaxLen(5).Draw(t)
		return g.Alphabet(chars), func(r rune) bool { return strings.ContainsRune(chars, r) }
	case 2:
		chars := gen.String().MaxLen(5).Draw(t) + "/\x00"
		return g.Except(chars), func(r rune) bool { return !strings.ContainsRune(chars, r) }
	case 3:
		return g.Except("7").Categories("Nd", "Zs"), func(r rune) bool { return r != '7' && unicode.In(r, unicode.Nd, unicode.Zs) }
	case 4:
		return g.In(unicode.Greek).Alphabet("_").ExceptIn(unicode.Lu),
			func(r rune) bool { return r == '_' || unicode.Is(unicode.Greek, r) && !unicode.IsUpper(r) }
	default:
		return g.In(gen.ASCII).ExceptIn(unicode.Cc), func(r rune) bool { return within(r, ' ', '~') }
	}
}

// someVersion may keep g to one version of IP, and returns the test for an address's size.
func someVersion[V any](t *hegel.T, g gen.NetGen[V]) (gen.NetGen[V], func(bits int) bool) {
	want := gen.SampledFrom([]int{0, 32, 128}).Draw(t)
	return map[int]gen.NetGen[V]{0: g, 32: g.V4(), 128: g.V6()}[want], func(bits int) bool { return bits > 0 && (want == 0 || bits == want) }
}

func instants(t *hegel.T) (lo, hi time.Time) {
	years := gen.Time().Min(time.Date(-20_000, 1, 1, 0, 0, 0, 0, time.UTC)).Max(time.Date(20_000, 1, 1, 0, 0, 0, 0, time.UTC))
	lo = years.In(gen.Zone()).Draw(t)
	return lo, lo.Add(gen.Duration().Min(0).Draw(t))
}

var (
	domainName = regexp.MustCompile(`^([A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?\.)*[A-Za-z][A-Za-z0-9-]+$`)
	uuidText   = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
)

var contracts = map[string]contract{
	"int": integers[int], "int8": integers[level], "int16": integers[int16], "int32": integers[int32], "int64": integers[int64],
	"uint": integers[uint], "uint8": integers[uint8], "uint16": integers[uint16], "uint32": integers[uint32],
	"uint64": integers[uint64], "uintptr": integers[uintptr], "Duration": integers[time.Duration],
	"float32": floats[celsius](0x1p-126), "float64": floats[float64](0x1p-1022),
	"BigInt": func(t *hegel.T) (any, bool) {
		lo, hi := ordered(t, gen.BigInt(), func(a, b *big.Int) bool { return a.Cmp(b) < 0 })
		v, above, below := gen.BigInt().Min(lo).Max(hi).Draw(t), gen.BigInt().Min(lo).Draw(t), gen.BigInt().Max(hi).Draw(t)
		return v, v.Cmp(lo) >= 0 && v.Cmp(hi) <= 0 && above.Cmp(lo) >= 0 && below.Cmp(hi) <= 0
	},
	"ComplexOf": func(t *hegel.T) (any, bool) {
		limit := gen.Float[float64]().Finite().Draw(t)
		v := gen.ComplexOf[complex128](gen.Float[float64]().Min(limit), gen.Float[float64]().Max(limit)).Draw(t)
		return v, real(v) >= limit && imag(v) <= limit
	},
	"Chance": func(t *hegel.T) (any, bool) {
		certain := gen.Bool().Draw(t)
		v := t.Chance(map[bool]float64{true: 1}[certain])
		return v, v == certain
	},

	"String": func(t *hegel.T) (any, bool) {
		lo, hi := lengths(t)
		g, allowed := someLetters(t, gen.String().MinLen(lo).MaxLen(hi))
		v := g.Draw(t)
		return v, utf8.ValidString(v) && within(len([]rune(v)), lo, hi) && all([]rune(v), allowed)
	},
	"InvalidUTF8": func(t *hegel.T) (any, bool) {
		lo, hi := lengths(t)
		v := gen.String().InvalidUTF8().Alphabet("aé€").MinLen(lo).MaxLen(hi).Draw(t)
		return v, within(len([]rune(v)), lo, hi) && strings.Trim(strings.ToValidUTF8(v, ""), "aé€") == ""
	},
	"Rune": func(t *hegel.T) (any, bool) {
		g, allowed := someLetters(t, gen.Rune())
		v := g.Draw(t)
		return v, allowed(v)
	},
	"Bytes": func(t *hegel.T) (any, bool) {
		lo, hi := lengths(t)
		v := gen.Bytes().MinLen(lo).MaxLen(hi).Draw(t)
		return v, within(len(v), lo, hi)
	},
	"Regexp": func(t *hegel.T) (any, bool) {
		pattern := gen.SampledFrom([]string{`\d+`, `\w{2,4}\b.`, `(?i)[k-s]*|.`, `.\b.`}).Draw(t)
		v := gen.Regexp(pattern).Draw(t)
		return v, inFull(pattern).MatchString(v)
	},
	"Grammar": func(t *hegel.T) (any, bool) {
		hi := gen.SampledFrom([]int{1, 5, 40}).Draw(t)
		v := gen.Grammar(sums).Start("sum").MaxLen(hi).Draw(t)
		_, err := parser.ParseExpr(v)
		return v, err == nil && len(v) <= hi
	},

	"Domain": func(t *hegel.T) (any, bool) {
		hi := gen.Range(4, 255).Draw(t)
		v := gen.Domain().MaxLen(hi).Draw(t)
		return v, len(v) <= hi && domainName.MatchString(v)
	},
	"Email": always(gen.Email(), func(v string) bool {
		address, err := mail.ParseAddress(v)
		return err == nil && address.Address == v && len(v) <= 254
	}),
	"URL": always(gen.URL(), func(v string) bool {
		u, err := url.Parse(v)
		return err == nil && (u.Scheme == "http" || u.Scheme == "https") && domainName.MatchString(u.Hostname())
	}),
	"UUID": func(t *hegel.T) (any, bool) {
		version := gen.Range(1, 15).Draw(t)
		v := gen.UUID().Version(version).Draw(t)
		return v, uuidText.MatchString(gen.UUID().Draw(t)) && uuidText.MatchString(v) &&
			v[14] == "0123456789abcdef"[version] && strings.Contains("89ab", v[19:20])
	},
	"Addr": func(t *hegel.T) (any, bool) {
		g, fits := someVersion(t, gen.Addr())
		v := g.Draw(t)
		return v, fits(v.BitLen()) && v.Zone() == ""
	},
	"AddrPort": func(t *hegel.T) (any, bool) {
		g, fits := someVersion(t, gen.AddrPort())
		v := g.Draw(t)
		return v, fits(v.Addr().BitLen())
	},
	"Prefix": func(t *hegel.T) (any, bool) {
		g, fits := someVersion(t, gen.Prefix())
		v := g.Draw(t)
		return v, fits(v.Addr().BitLen()) && v.IsValid()
	},

	"Time": func(t *hegel.T) (any, bool) {
		lo, hi := instants(t)
		v, after, before := gen.Time().Min(lo).Max(hi).Draw(t), gen.Time().Min(lo).Draw(t), gen.Time().Max(hi).Draw(t)
		return v, !v.Before(lo) && !v.After(hi) && v.Location() == time.UTC && !after.Before(lo) && !before.After(hi) &&
			within(gen.Time().Draw(t).Year(), 1, 9999)
	},
	"Time in a Zone": func(t *hegel.T) (any, bool) {
		lo, hi := instants(t)
		zone := gen.Zone().Draw(t)
		v := gen.Time().Min(lo).Max(hi).In(gen.Just(zone)).Draw(t)
		return v, !v.Before(lo) && !v.After(hi) && v.Location() == zone
	},
	"Date": func(t *hegel.T) (any, bool) {
		lo, hi := instants(t)
		hi = hi.Add(24 * time.Hour)
		v := gen.Date().Min(lo).Max(hi).In(gen.Zone()).Draw(t)
		return v, !v.Before(lo) && !v.After(hi) && v.UTC().Format("15:04:05.999999999") == "00:00:00"
	},
	"TimeOfDay": func(t *hegel.T) (any, bool) {
		lo, hi := bounds(t, gen.TimeOfDay())
		v := gen.TimeOfDay().Min(lo).Max(hi).Draw(t)
		return v, lo >= 0 && hi < 24*time.Hour && within(v, lo, hi)
	},

	"SliceOf": func(t *hegel.T) (any, bool) {
		lo, hi := lengths(t)
		v := gen.SliceOf(gen.SliceOf(gen.Range(3, 900)).MinLen(1).MaxLen(2)).MinLen(lo).MaxLen(hi).Draw(t)
		return v, within(len(v), lo, hi) && cap(v) == len(v) && all(v, func(row []int) bool { return within(len(row), 1, 2) }) &&
			all(slices.Concat(v...), func(n int) bool { return within(n, 3, 900) })
	},
	"Unique": func(t *hegel.T) (any, bool) {
		lo, hi := lengths(t)
		v := gen.Unique(gen.Range(0, 9)).MinLen(lo).MaxLen(hi).Draw(t)
		return v, within(len(v), lo, hi) && distinct(v, itself)
	},
	"UniqueBy": func(t *hegel.T) (any, bool) {
		lo, hi := lengths(t)
		lastDigit := func(n int) int { return n % 10 }
		v := gen.UniqueBy(gen.Range(0, 999), lastDigit).MinLen(lo).MaxLen(hi).Draw(t)
		return v, within(len(v), lo, hi) && distinct(v, lastDigit)
	},
	"MapOf": func(t *hegel.T) (any, bool) {
		lo, hi := lengths(t)
		v := gen.MapOf(gen.Float[float64](), gen.Range(1, 5)).MinLen(lo).MaxLen(hi).Draw(t)
		return v, within(len(v), lo, hi) && all(slices.Collect(maps.Values(v)), func(n int) bool { return within(n, 1, 5) })
	},
	"SetOf": func(t *hegel.T) (any, bool) {
		lo, hi := lengths(t)
		v := gen.SetOf(gen.Range(0, 9)).MinLen(lo).MaxLen(hi).Draw(t)
		return v, within(len(v), lo, min(hi, 10))
	},
	"PointerTo": always(gen.PointerTo(gen.Range(5, 9)), func(v *int) bool { return v == nil || within(*v, 5, 9) }),
	"Loop": func(t *hegel.T) (any, bool) {
		lo, hi := lengths(t)
		var v []bool
		for range t.Loop(lo, hi) {
			v = append(v, gen.Bool().Draw(t))
		}
		return v, within(len(v), lo, hi)
	},

	"SampledFrom": func(t *hegel.T) (any, bool) {
		values := gen.SliceOf(gen.Int[int]()).MinLen(1).MaxLen(9).Draw(t)
		v := gen.SampledFrom(values).Draw(t)
		return v, slices.Contains(values, v)
	},
	"Permutation": func(t *hegel.T) (any, bool) {
		values := slices.Sorted(slices.Values(gen.SliceOf(gen.Int[int]()).MaxLen(9).Draw(t)))
		v := gen.Permutation(values).Draw(t)
		return v, slices.Equal(slices.Sorted(slices.Values(v)), values)
	},
	"Subset": func(t *hegel.T) (any, bool) {
		lo, hi := lengths(t)
		v := gen.Subset([]int{1, 2, 3, 4, 5, 6, 7, 8}[:lo+gen.Range(0, 4).Draw(t)]).MinLen(lo).MaxLen(hi).Draw(t)
		return v, within(len(v), lo, hi) && slices.IsSorted(v) && distinct(v, itself)
	},

	"OneOf": always(gen.OneOf(gen.Range(10, 20), gen.Just(-1), gen.Named("n", gen.Range(50, 60))),
		func(v int) bool { return v == -1 || within(v, 10, 20) || within(v, 50, 60) }),
	"Weighted": func(t *hegel.T) (any, bool) {
		weights := gen.SliceOf(gen.SampledFrom([]float64{1, 0, 1e-300, 1e300})).MaxLen(5).Draw(t)
		weights = slices.Insert(slices.Clone(weights), len(weights)/2, 2)
		var choices []gen.Choice[int]
		for i, weight := range weights {
			choices = append(choices, gen.Weight(weight, gen.Just(i)))
		}
		v := gen.Weighted(choices...).Draw(t)
		return v, weights[v] > 0
	},
	"Filter": func(t *hegel.T) (any, bool) {
		divisor := gen.Range(2, 5).Draw(t)
		keep := func(n int) bool { return n%divisor != 0 }
		v := gen.SliceOf(gen.Filter(gen.Int[int](), keep)).MaxLen(5).Draw(t)
		return v, all(v, keep)
	},
	"Map": always(gen.Map(gen.Int[int32](), func(n int32) int64 { return 2 * int64(n) }), func(v int64) bool { return v%2 == 0 }),
	"FlatMap": always(gen.FlatMap(gen.Range(1, 9), func(n int) gen.Generator[[]int] { return gen.SliceOf(gen.Just(n)).MinLen(n).MaxLen(n) }),
		func(v []int) bool { return len(v) == v[0] }),
	"Format": always(gen.SliceOf(gen.Format(gen.Range(3, 900), strconv.Itoa)).MaxLen(5),
		func(v []int) bool { return all(v, func(n int) bool { return within(n, 3, 900) }) }),
	"Mutate": always(gen.Mutate(gen.String().Alphabet("aé€😀").MaxLen(9)), utf8.ValidString),
	"Mutate bytes": func(t *hegel.T) (any, bool) {
		data := gen.Bytes().MaxLen(30).Draw(t)
		// An edit in place would also show in the spare capacity.
		given := append(slices.Clone(data), "spare"...)
		v := gen.Mutate(gen.Just(given[:len(data)])).Draw(t)
		return v, string(given) == string(data)+"spare" && len(v) <= len(data)+8*8*32
	},
	"Custom": always(gen.Custom(func(t *hegel.T) [2]int {
		lo := gen.Int[int]().Draw(t)
		return [2]int{lo, gen.Int[int]().Min(lo).Draw(t)}
	}), func(v [2]int) bool { return v[0] <= v[1] }),
	"Recursive": func(t *hegel.T) (any, bool) {
		depth, leaves := gen.Range(0, 6).Draw(t), gen.Range(1, 20).Draw(t)
		v := trees(gen.Range(1, 3).Draw(t), 3).MaxDepth(depth).MaxLeaves(leaves).Draw(t)
		return v, v.depth() <= depth && v.leaves() <= leaves
	},
	"Deferred": func(t *hegel.T) (any, bool) {
		depth := gen.Range(1, 6).Draw(t)
		v := chains(depth).Draw(t)
		return v, v.depth() < depth
	},
	"For": func(t *hegel.T) (any, bool) {
		lo, hi := bounds(t, gen.Int[level]())
		v := gen.For[record](gen.Type(gen.Range(lo, hi)), gen.Field("Name", gen.String().MinLen(1)), gen.Zero("Count")).Draw(t)
		return v, within(v.Level, lo, hi) && v.Name != "" && v.Count == 0 && v.Zone != nil && v.Addr.IsValid() && v.Net.IsValid()
	},
	"EachField": func(t *hegel.T) (any, bool) {
		lo, hi := bounds(t, gen.Range(-128, 127))
		v := gen.For[tree](gen.ZeroUnexported(), gen.EachField(forField("Value", gen.Range(lo, hi)))).Draw(t)
		return v, all(append(v.Children, v), func(n tree) bool { return within(int(n.Value), lo, hi) })
	},
	"For a recursive type": always(gen.For[tree](gen.Field("Value", gen.Range[level](1, 3))), valuesFrom1To3),

	"Rand": func(t *hegel.T) (any, bool) {
		// Any numbers are right, so these can fail only by a panic, a rejection or the way that they print.
		n := gen.Range(1, math.MaxInt32).Draw(t)
		v := gen.Rand().Draw(t).IntN(n)
		gen.Source().Draw(t).Uint64()
		return v, true
	},
	"Reader": func(t *hegel.T) (any, bool) {
		data, mayFail := gen.Bytes().MaxLen(30).Draw(t), gen.Bool().Draw(t)
		v := map[bool]gen.ReaderGen{false: gen.Reader(data), true: gen.Reader(data).MayFail()}[mayFail].Draw(t)
		got, err := io.ReadAll(new(*v))
		return v, err == nil && bytes.Equal(got, data) || mayFail && errors.Is(err, gen.ErrRead) && bytes.HasPrefix(data, got)
	},
	"Writer": func(t *hegel.T) (any, bool) {
		var got bytes.Buffer
		w, want, met := gen.Writer(&got).Draw(t), "", true
		for _, data := range gen.SliceOf(gen.Bytes().MaxLen(9)).MaxLen(5).Draw(t) {
			n, err := w.Write(data)
			want += string(data[:n])
			met = met && (err == nil && n == len(data) || errors.Is(err, gen.ErrFault) && n == 0 ||
				errors.Is(err, io.ErrShortWrite) && within(n, 1, len(data)-1))
		}
		return want, met && got.String() == want
	},
	"FS": func(t *hegel.T) (any, bool) {
		data := gen.Bytes().MaxLen(30).Draw(t)
		v, err := fs.ReadFile(gen.FS(fstest.MapFS{"a": {Data: data}}).Draw(t), "a")
		return v, err == nil && bytes.Equal(v, data) || errors.Is(err, gen.ErrFault) && bytes.HasPrefix(data, v)
	},
}

func valuesFrom1To3(v tree) bool {
	return within(v.Value, 1, 3) && all(v.Children, valuesFrom1To3) && (v.Left == nil || valuesFrom1To3(*v.Left))
}

func (c contract) check(t *hegel.T) {
	if v, met := c(t); !met {
		t.Fatalf("%s does not meet its parameters", describe(v))
	}
}

func TestValuesMeetTheirParameters(t *testing.T) {
	for name, c := range contracts {
		t.Run(name, func(t *testing.T) { hegel.Test(t, c.check, hegel.Seed(1), hegel.Cases(scaled(400))) })
	}
}

func TestValuesMeetTheirParametersWhileShrinking(t *testing.T) {
	for name, c := range contracts {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(scaled(3)) {
				candidates, broken := 0, ""
				// An arbitrary tenth of the cases fail, so the shrinker tries many things.
				err := hegel.Run(func(t *hegel.T) {
					v, met := c(t)
					if !met {
						broken = describe(v)
					}
					if candidates > 0 {
						candidates++
					}
					if candidates > 200 {
						t.Chance(2) // Only a usage error ends a shrink at once.
					}
					if salt := gen.Range(0, 999).Draw(t); salt > 0 && (int(crc32.ChecksumIEEE([]byte(describe(v)))>>8)+salt)%10 == 0 {
						candidates = max(candidates, 1)
						t.FailNow()
					}
				}, hegel.Seed(seed), hegel.Cases(1000))
				if broken != "" || candidates < 10 {
					t.Fatalf("of %d candidates, %q did not meet its parameters; the run's error is %v", candidates, broken, err)
				}
			}
		})
	}
}

func FuzzValuesMeetTheirParameters(f *testing.F) {
	names := slices.Sorted(maps.Keys(contracts))
	random := rand.New(rand.NewPCG(1, 2))
	for i := range names {
		for range scaled(24) {
			// The first byte picks the contract. Some inputs run out early, and some are mostly one byte.
			input := bytes.Repeat([]byte{[]byte{0, 0x80, 0xFF}[random.IntN(3)]}, 1+random.IntN(1<<random.IntN(11)))
			for j, noise := 0, random.IntN(3); j < len(input); j++ {
				if noise > 0 || random.IntN(4) == 0 {
					input[j] = byte(random.Uint32())
				}
			}
			input[0] = byte(i)
			f.Add(input)
		}
	}
	hegel.Fuzz(f, func(t *hegel.T) { contracts[gen.SampledFrom(names).Draw(t)].check(t) }, hegel.Seed(1))
}
