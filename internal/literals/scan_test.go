package literals

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// scanned returns the literals of some declarations, with the compared ones first.
func scanned(declarations string) values {
	var found findings
	new(fileScanner).scan([]byte("package p\nimport (\"a/b\"; c `c/d`)\nimport \"e\"\n"+declarations), &found)
	return values{
		slices.Concat(found.compared.strings, found.other.strings),
		slices.Concat(found.compared.integers, found.other.integers),
		slices.Concat(found.compared.floats, found.other.floats),
	}
}

func TestStrings(t *testing.T) {
	longest := strings.Repeat("x", maxStringBytes)
	for source, want := range map[string][]string{
		`const a, b, c = "a\n", "\x89PNG", "" // "comment"`:                                  {"a\n", "\x89PNG"},
		"var a = `r\\aw\nline`":                                                              {"r\\aw\nline"},
		`var a, b = "` + longest + `", "y` + longest + `"`:                                   {longest},
		"type T struct { A int `a`; B []int \"b\"; C struct{} `c`; D func() `d`; E[F] `e` }": nil,
		`var a, b, c = 'é', '\xff', '\''`:                                                    {"é", "\xff", "'"},

		`func f() { g("last"); if s == "a" || "b" != s || bytes.HasPrefix(s, []byte("c")) {} }`: {"a", "b", "c", "last"},
		`func f() { switch s { case "a", g("b"): h("last"); case "c": } }`:                      {"a", "b", "c", "last"},
		`var m = map[string]string{"a": "last", "b": x}`:                                        {"a", "b", "last"},

		`func f() error { panic("no" + g("no")); fmt.Errorf("no"); errors.New("no"); p.syntaxError("no"); return g("a") }`: {"a"},
		`func f() { l.Infof("no"); l.WarnContext(c, "no"); slog.String("no"); fmt.Println("no"); Login("a"); x.New("b") }`: {"a", "b"},
		`func f() *ParseError { g("a"); return &ParseError{Message: "no"} }`:                                               {"a"},
		`func (e E) Error() string { return "no" }; func (e E) String() string { return "a" }`:                             {"a"},
		`func f() { fmt.Sprintf("%d no", "a"); panic(fmt.Sprintf("no")); g("100%") }`:                                      {"a", "100%"},
		`func f() { checkErr(s == "a", "no"); onError(func() { g("b") }) }`:                                                {"a", "b"},
	} {
		t.Run("", func(t *testing.T) {
			t.Log(source)
			equal(t, scanned(source).strings, want)
		})
	}
}

func TestIntegers(t *testing.T) {
	for expression, want := range map[string][]int64{
		"f(1_000, 0x1F, 0o17, 017, 0b11, 'a', '\\xff')":     {1000, 31, 15, 15, 3, 97, 255},
		"f(-5, x-6, g()-7, x[0]-8, x - -9)":                 {-5, 6, 7, 0, 8, -9},
		"f(0xFFFFFFFFFFFFFFFF, 18446744073709551616, 2i)":   {-1},
		"f(1<<20, 64*1024, 3*2<<4, 24*time.Hour, x*60*100)": {1 << 20, 65536, 96, 24, 6000},
		"f(1<<31 - 1, -1<<63, 1<<64 - 1, 1<<8 + 1)":         {math.MaxInt32, math.MinInt64, -1, 257},
		"f(x/2*3, x-4+5, 6+7*x, 1<<x)":                      {2, 3, 4, 5, 6, 7, 1},
		"f(9, x > -3, 1<<10 <= x)":                          {-3, 1024, 9},
		"f(1e9, -1e3, 1e19, 1e-3, 2.0)":                     {1e9, -1000},
	} {
		t.Run(expression, func(t *testing.T) { equal(t, scanned("var _ = "+expression).integers, want) })
	}
}

func TestFloats(t *testing.T) {
	floats := scanned("var _ = f(-0.0, 1_0.5, -2.5e3, x-.25, 0x1p-2, 1e999, 7, x < 99.9)").floats
	equal(t, floats, []float64{99.9, 0, 10.5, -2500, 0.25, 0.25})
	equal(t, math.Signbit(floats[1]), false)
}

func TestBrokenSourceGivesWhatComesBeforeTheDamage(t *testing.T) {
	for _, damage := range []string{"", "'", "''", `"open`, "`open", "/* open", ")))]}", "0x", "1 <<", "-", "\x00\xff", "'ab'"} {
		equal(t, scanned("var a = \"a\"\n"+damage).strings, []string{"a"})
	}
}
