package gen_test

import (
	"errors"
	"math"
	"math/big"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// A misuse is a generator with a bad argument, and the line that gave it.
type misuse struct {
	property func(*hegel.T)
	want     string
	file     string
	line     int
}

func bad[V any](g gen.Generator[V], want string) misuse {
	_, file, line, _ := runtime.Caller(1)
	return misuse{func(t *hegel.T) { g.Draw(t) }, want, file, line}
}

// These are built before any test runs, as a user's package variables are.
var misuses = []misuse{
	bad(gen.Range(5, 1), "from 5 to 1 is empty"),
	bad(gen.Int[uint8]().Min(9).Max(8), "from 9 to 8 is empty"),
	bad(gen.Duration().Max(0).Min(time.Second), "from 1s to 0s is empty"),
	bad(gen.BigInt().Min(big.NewInt(2)).Max(big.NewInt(1)), "from 2 to 1 is empty"),
	bad(gen.BigInt().Min(nil).Max(big.NewInt(1)), "nil"),
	bad(gen.Float[float64]().Min(2).Max(1), "no float from 2 to 1"),
	bad(gen.Float[float64]().Min(math.NaN()), "NaN"),
	bad(gen.Float[float64]().Above(1).Below(1), "no float"),
	bad(gen.Float[float64]().Above(math.Inf(1)), "no float"),
	bad(gen.Float[float64]().Min(0).Max(math.Copysign(0, -1)), "no float"),
	bad(gen.Float[float32]().Above(math.MaxFloat32).NoInf(), "NoInf"),
	bad(gen.Float[float32]().Above(0).Max(1e-40).NoSubnormal(), "NoSubnormal"),
	bad(gen.ComplexOf[complex64, float32](nil, nil), "nil generator"),

	bad(gen.String().MinLen(-1), "-1 is negative"),
	bad(gen.String().MinLen(3).MaxLen(2), "MinLen(3) is above MaxLen(2)"),
	bad(gen.String().MinLen(math.MaxInt), "limit, which is 16777216"),
	bad(gen.String().Alphabet(""), "alphabet is empty"),
	bad(gen.String().Alphabet("ab").Except("ba"), "alphabet is empty"),
	bad(gen.String().Alphabet("\xff").Alphabet("a"), "not valid UTF-8"),
	bad(gen.String().Categories("Letters"), "no Unicode category"),
	bad(gen.String().Categories(), "alphabet is empty"),
	bad(gen.String().In(), "alphabet is empty"),
	bad(gen.String().ExceptIn(nil), "nil"),
	bad(gen.Rune().In(unicode.Cs), "alphabet is empty"),
	bad(gen.Bytes().MaxLen(-2), "-2 is negative"),
	bad(gen.Bytes().MinLen(1<<30), "limit, which is 16777216"),
	bad(gen.Regexp(`(`), "missing closing )"),
	bad(gen.Regexp(`a(?=b)`), "unsupported Perl syntax"),
	bad(gen.Regexp(`a^b`), "can match no"),
	bad(gen.Regexp(`[^\x00-\x{10FFFF}]`), "can match no"),
	bad(gen.Grammar(`start: (`), "Grammar cannot be used"),
	bad(gen.Grammar(`start: start`), "Grammar cannot be used"),
	bad(gen.Grammar("%import missing.X\nstart: X"), "missing"),
	bad(gen.Grammar(sums).Start("product"), "product"),
	bad(gen.Grammar(sums).MaxLen(1<<21), "limit of 1048576"),
	bad(gen.Grammar(`start: "abc"`).MaxLen(2), "Grammar cannot be used"),
	bad(gen.Domain().MaxLen(3), "from 4 to 255"),
	bad(gen.UUID().Version(16), "from 1 to 15"),

	bad(gen.Time().Min(date(2001, 1, 1)).Max(date(2000, 1, 1)), "is empty"),
	bad(gen.Time().Max(date(1_000_000, 1, 1)), "limit: years must be within ±999999"),
	bad(gen.Time().In(nil), "nil generator"),
	bad(gen.Date().Min(date(2000, 1, 1).Add(1)).Max(date(2000, 1, 2).Add(-1)), "no midnight"),
	bad(gen.TimeOfDay().Max(24*time.Hour), "not within a day"),
	bad(gen.TimeOfDay().Min(2).Max(1), "is empty"),

	bad(gen.SliceOf[int](nil), "SliceOf was given a nil generator"),
	bad(gen.SliceOf(gen.Range(5, 1)), "is empty"),
	bad(gen.SliceOf(gen.Bool()).MinLen(-1), "negative"),
	bad(gen.SliceOf(gen.Bool()).MinLen(1<<20), "limit of 1048576"),
	bad(gen.Unique(gen.Bool()).MinLen(math.MaxInt), "1048576 for collections"),
	bad(gen.UniqueBy[int, int](gen.Int[int](), nil), "nil function"),
	bad(gen.MapOf[bool, int](gen.Bool(), nil), "nil generator"),
	bad(gen.SetOf(gen.Bool()).MaxLen(1).MinLen(2), "above MaxLen"),
	bad(gen.PointerTo[int](nil), "nil generator"),
	bad(gen.SampledFrom([]int{}), "no values"),
	bad(gen.Subset([]int{1}).MinLen(2).MaxLen(3), "more than the 1 values"),
	bad(gen.Subset([]int{1}).MaxLen(-1), "negative"),

	bad(gen.OneOf[int](), "at least one"),
	bad(gen.OneOf(gen.Bool(), nil), "none may be nil"),
	bad(gen.Weighted[int](), "add up to 0"),
	bad(gen.Weighted(gen.Weight(-1, gen.Bool())), "weight -1"),
	bad(gen.Weighted(gen.Weight(math.NaN(), gen.Bool())), "weight NaN"),
	bad(gen.Weighted(gen.Weight(math.Inf(1), gen.Bool())), "add up to +Inf"),
	bad(gen.Map[bool, int](gen.Bool(), nil), "nil generator or function"),
	bad(gen.FlatMap[bool, int](gen.Bool(), nil), "nil generator or function"),
	bad(gen.Filter(gen.Bool(), nil), "nil generator or function"),
	bad(gen.Custom[int](nil), "nil function"),
	bad(gen.Named[int]("n", nil), "nil generator"),
	bad(gen.Format(gen.Bool(), nil), "Format was given a nil generator or function"),
	bad(gen.Mutate[string](nil), "Mutate was given a nil generator"),
	bad(gen.Writer(nil), "nil writer"),
	bad(gen.FS(nil), "nil file system"),
	bad(gen.Deferred[int](nil), "nil function"),
	bad(gen.Deferred(gen.Bool).MaxDepth(0), "MaxDepth(0)"),
	bad(gen.Recursive(gen.Bool(), nil), "nil generator or function"),
	bad(trees(1, 2).MaxDepth(201), "from 0 to 200"),
	bad(trees(1, 2).MaxLeaves(0), "at least 1"),

	bad(gen.For[struct{ Jobs []struct{ Done chan int } }](), "}.Jobs[i].Done, a chan int"),
	bad(gen.For[map[string]func()](), "[k], a func()"),
	bad(gen.For[account](), "gen_test.account.secret, which is unexported"),
	bad(gen.For[drawing](), "gen_test.drawing.Shapes[i], the interface gen_test.shape"),
	bad(gen.For[tree](gen.Zero("Right")), `no field "Right"`),
	bad(gen.For[tree](gen.Type(gen.Bool())), "no bool to override"),
	bad(gen.For[tree](gen.Field("Value", gen.Bool())), "tree.Value is a gen_test.level, but its generator makes a bool"),
	bad(gen.For[tree](gen.Field[level]("Value", nil)), "nil generator"),
	bad(gen.For[account](gen.Field("secret", gen.String())), "cannot set gen_test.account.secret"),
	bad(gen.For[int](gen.EachField(nil)), "EachField was given a nil function"),
	bad(gen.For[tree](gen.EachField(forField("Value", 7))), "returned a int for gen_test.tree.Value: it must return a generator"),
	bad(gen.For[tree](gen.EachField(forField("Value", gen.String()))), "Value is a gen_test.level, but the generator from EachField makes a string"),
	bad(gen.For[tree](gen.EachField(forField("Value", gen.Range(5, 1)))), "from 5 to 1 is empty"),
	bad(gen.For[account](gen.EachField(forField("secret", gen.String()))), "cannot set gen_test.account.secret"),
}

func TestBadArgumentIsAUsageErrorAtItsOwnLine(t *testing.T) {
	for _, m := range misuses {
		usage, ok := errors.AsType[*hegel.UsageError](hegel.Run(m.property, hegel.Seed(1)))
		if !ok || usage.File != m.file || usage.Line != m.line || !strings.Contains(usage.Message, m.want) {
			t.Errorf("line %d: got %v, want %q there", m.line, usage, m.want)
		}
	}
}

func TestWhatOnlyADrawCanFindOutIsAUsageErrorAtTheDraw(t *testing.T) {
	for _, m := range []misuse{
		bad(gen.FlatMap(gen.Bool(), func(bool) gen.Generator[int] { return nil }), "given to FlatMap returned a nil"),
		bad(gen.Deferred(func() gen.Generator[int] { return nil }), "given to Deferred returned a nil"),
		bad(gen.Recursive(gen.Bool(), func(gen.Generator[bool]) gen.Generator[bool] { return nil }), "given to Recursive returned a nil"),
		bad(gen.Time().In(gen.Just[*time.Location](nil)), "nil zone"),
		bad(gen.For[selfish](), "goes on drawing from For"),
		bad(gen.For[forgetful](), "Generator method of gen_test.forgetful returned nil"),
		bad(gen.For[shape](gen.Implementations[shape](frame{})), "every implementation"),
		bad(gen.For[tree](gen.EachField(forField("Value", gen.Just(128)))), "made 128, which does not fit in gen_test.tree.Value"),
		bad(gen.For[record](gen.EachField(forField("Heat", gen.Just(1e300)))), "made 1e+300, which does not fit in gen_test.record.Heat"),
	} {
		if usage := usageError(t, m.property); usage.File != m.file || !strings.Contains(usage.Message, m.want) {
			t.Errorf("line %d: got %v, want %q", m.line, usage, m.want)
		}
	}
}

func TestLaterBoundReplacesABadOne(t *testing.T) {
	if got := sample(t, gen.Range(5, 1).Max(5), 2); !slices.Equal(got, []int{5, 5}) {
		t.Errorf("got %v", got)
	}
	if got := sample(t, gen.Rune().Alphabet("").Alphabet("a"), 2); string(got) != "aa" {
		t.Errorf("got %q", got)
	}
}

func TestTooManyDrawsNamesTheLimit(t *testing.T) {
	for _, g := range []gen.Generator[[]bool]{
		gen.SliceOf(gen.Bool()).MinLen(600_000),
		gen.SliceOf(gen.Map(gen.SliceOf(gen.Bool()).MinLen(2000).MaxLen(2000), func(v []bool) bool { return v[0] })).MinLen(2000),
	} {
		if _, err := gen.Sample(g, 2, hegel.Seed(1)); err == nil || !strings.Contains(err.Error(), "1048576") {
			t.Errorf("got %v", err)
		}
	}
}
