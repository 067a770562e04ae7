package hegel_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

// This file writes properties as Go source, to check that each keep line compiles and fails.

// A valueKind is a generator, and a condition that some of its values v meet.
type valueKind struct {
	setup, generator, condition string
	// plain is whether an Example must be able to give the value.
	plain bool
}

var valueKinds = []valueKind{
	{"", "gen.Int[int64]()", "v < -5", true},
	{"", "gen.Int[uint8]()", "v > 20", true},
	{"", "gen.Float[float32]()", "!(v < 0.5)", true},
	{"", "gen.Rune()", "v > 'z'", true},
	{"", "gen.String()", "len(v) > 1", true},
	{"", "gen.Bytes()", "len(v) > 1", true},
	{"", "gen.Duration()", "v > 1000", true},
	{"", "gen.Time()", "v.Day() > 3", true},
	{"", "gen.BigInt()", "v.Sign() < 0", true},
	{"", "gen.Addr()", "v.Is6()", true},
	{"", "gen.SliceOf(gen.Bool())", "len(v) > 1", true},
	{"", "gen.MapOf(digit, gen.String())", "len(v) > 0", true},
	{"", "gen.PointerTo(digit)", "v != nil && *v > 1", true},
	{"", "gen.For[item]()", "v.N > 0", true},
	{"", "gen.Filter(digit, func(n int) bool { return n%2 == 1 })", "v > 2", true},
	{"", `gen.Named("name", gen.Rune())`, "v > 'z'", true},
	// These pick from pools. The second pool holds identifiers that differ in each case.
	{"p := pool.New[int](t); p.Add(t, 7); p.Add(t, 8)", "p.Pick()", "v == 8", true},
	{"id, p := rand.Text(), pool.New[string](t); p.Add(t, rand.Text()); p.Add(t, id)", "p.Pick()", "v == id", true},
	{"a, p := &item{}, pool.New[*item](t); p.Add(t, &item{}); p.Add(t, a)", `gen.Named("name", p.Take())`, "v == a", true},
	// The identity of these matters.
	{"", "gen.Map(digit, func(n int) error { return []error{nil, errClosed}[n%2] })", "v == errClosed", false},
	{"items := []*item{{}, {}}", "gen.SampledFrom(items)", "v == items[1]", false},
	{"items := []*item{{}, {}}", "gen.Map(digit, func(n int) []*item { return items[n%2:] })", "v[0] == items[1]", false},
	{"m := map[int]int{}", "gen.Just(m)", "func() bool { v[0]++; return m[0] > 0 }()", false},
	{"", "gen.Map(digit, func(n int) [2]*int { return [2]*int{&n, &n} })", "v[0] == v[1] && *v[0] > 1", false},
	// These have effects, spare capacity, or no form as source.
	{"last := 0", "gen.Custom(func(t *hegel.T) int { last = digit.Draw(t); return last })", "v > 2 && last == v", false},
	{"calls := 0", "gen.Filter(digit, func(int) bool { calls++; return true })", "v > 2 && calls > 0", false},
	{"", "gen.Map(digit, func(n int) []int { return make([]int, 1, 1+n) })", "cap(v) > 3", false},
	{"", "gen.Map(digit, func(n int) func() int { return func() int { return n } })", "v() > 2", false},
	{"", "gen.Rand()", "v.IntN(4) > 0", false},
}

// plainPlaces has code around a draw, which stands in it as DRAW. An Example must be able to give
// a draw there. The variable used says whether the draw has been made.
var plainPlaces = []string{
	"DRAW",
	"if t.Chance(0.8) { DRAW }",
	"for i := range t.Loop(0, 3) { if i == 1 { DRAW } }",
	`armed := false; t.Steps(hegel.MaxSteps(4), hegel.Rule("arm", func(*hegel.T) { armed = true }),
		hegel.Rule("use", func(t *hegel.T) { armed = false; DRAW }).When(func() bool { return armed && !used }))`,
}

// otherPlaces has more such code, for which a report may print a Replay.
var otherPlaces = []string{
	`dirty := 0; t.Steps(hegel.MaxSteps(6), hegel.Invariant("flush", func(*hegel.T) { dirty = 0 }).Sampled(),
		hegel.Rule("write", func(t *hegel.T) { if dirty++; dirty > 1 && !used { DRAW } }))`,
	`begun := 0; t.Steps(hegel.MaxSteps(4),
		hegel.Rule("try", func(t *hegel.T) { begun++; t.Assume(t.Chance(0.5)); if begun--; begun > 0 && !used { DRAW } }))`,
	"done := make(chan bool); t.Go(func(t *hegel.T) { defer close(done); DRAW }); <-done",
	"gen.Custom(func(t *hegel.T) bool { DRAW; return true }).Draw(t)",
}

// writeProperty returns a test whose bug needs a value of the given kind in the given place. Another
// draw may come first, which the bug then needs too, and another may follow. plain is whether the
// keep line must be an Example.
func writeProperty(random *rand.Rand, name string, kind valueKind, place string) (source string, plain bool) {
	plain = true
	var body strings.Builder
	add := func(kind valueKind, place, then string) {
		draw := fmt.Sprintf("used = true\nv := %s.Draw(t)\nif %s {\n%s\n}", kind.generator, kind.condition, then)
		fmt.Fprintf(&body, "{\nused = false\n%s\n%s\n}\n", kind.setup, strings.Replace(place, "DRAW", draw, 1))
	}
	anyKind := func() valueKind { return valueKinds[random.IntN(len(valueKinds))] }
	if random.IntN(3) == 0 {
		first, where := anyKind(), plainPlaces[random.IntN(3)]
		body.WriteString("ready = false\n")
		add(first, where, "ready = true")
		plain = first.plain
	}
	fail := []string{"t.Fatal", "t.Error", "panic"}[random.IntN(3)]
	add(kind, place, fmt.Sprintf("if ready { %s(%q) }", fail, "the bug of "+name))
	if random.IntN(3) == 0 {
		last := anyKind()
		add(last, plainPlaces[0], "t.Log()")
		plain = plain && last.plain
	}
	return fmt.Sprintf("func %s(t *testing.T) {\nhegel.Test(t, func(t *hegel.T) {\nready, used := true, false\n_ = used\n%s}, hegel.Cases(5000) /*%[1]s*/)\n}\n",
		name, &body), plain && kind.plain && slices.Contains(plainPlaces, place)
}

// generatedHeader imports crypto/rand, whose name the source of a gen.Rand would need for itself.
const generatedHeader = `package generated

import (
	"crypto/rand"
	"errors"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/pool"
	/*imports*/
)

type item struct{ N int }

var (
	digit     = gen.Range(0, 9)
	errClosed = errors.New("closed")
)
`

// failGenerated runs source as the tests of a module in dir, and returns the report of each that fails.
func failGenerated(t *testing.T, dir, source string, settings ...string) map[string]string {
	t.Helper()
	writeModule(t, dir, source)
	cmd := withGo(dir, exec.Command("go", "test", "-count=1", "-gcflags=-N -l"))
	cmd.Env = append(cmd.Env, settings...)
	reports := map[string]string{}
	for _, report := range strings.Split(wantFailed(t, testenv.Collect(t, cmd), "--- FAIL: "), "--- FAIL: ")[1:] {
		reports[strings.Fields(report)[0]] = report
	}
	return reports
}

func TestKeepLineOfEveryGeneratedPropertyCompilesAndFails(t *testing.T) {
	const seed = 1
	random, dir := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
	source, mustBeExample := generatedHeader, map[string]bool{}
	for i, kind := range valueKinds {
		// Each kind is drawn in one place that an Example must serve, and in one of the others.
		for _, place := range []string{plainPlaces[(i+seed)%len(plainPlaces)], otherPlaces[(i+seed)%len(otherPlaces)]} {
			name := fmt.Sprint("TestNumber", len(mustBeExample))
			property, plain := writeProperty(random, name, kind, place)
			source, mustBeExample[name] = source+property, plain
		}
	}

	found := failGenerated(t, dir, source, fmt.Sprint("HEGEL_SEED=", seed))
	var imports []string
	for name, plain := range mustBeExample {
		wantText(t, found[name], "the bug of "+name)
		keep := lastMatch(t, found[name], `keep:  (.*)`)
		if plain && !strings.HasPrefix(keep, "hegel.Example(") {
			t.Errorf("plain values should be kept by an Example:\n%s", found[name])
		}
		source = strings.Replace(source, " /*"+name+"*/", ", "+keep, 1)
		for _, note := range allMatches(found[name], `which needs import (.*)`) {
			imports = append(imports, strings.Fields(note)...)
		}
	}
	slices.Sort(imports)
	source = strings.Replace(source, "/*imports*/", strings.Join(slices.Compact(imports), "; "), 1)

	kept := failGenerated(t, dir, source, "HEGEL_PHASES=explicit")
	for name := range mustBeExample {
		if !strings.Contains(kept[name], "the bug of "+name) || strings.Contains(kept[name], "usage error") {
			t.Errorf("the keep line of this report:\n%s\ngives:\n%s", found[name], kept[name])
		}
	}
}
