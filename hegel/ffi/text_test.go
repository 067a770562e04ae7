package ffi

import (
	"errors"
	"math"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unicode"
)

func (r *rig) stringsOf(g StringGenerator, err error) func(TestCase) (string, error) {
	g = owned(r.t, r.StringGeneratorFree)(g, err)
	return func(tc TestCase) (string, error) { return r.GenerateString(tc, g) }
}

func (r *rig) allMatch(pattern string, draw func(TestCase) (string, error)) {
	r.t.Helper()
	re := regexp.MustCompile(pattern)
	for _, s := range sample(r, draw) {
		if !re.MatchString(s) {
			r.t.Errorf("%q does not match %s", s, pattern)
		}
	}
}

func TestText(t *testing.T) {
	r := newRig(t)
	// The range is 8 9 : ; < = > ? @ A B.
	drawsExactly(r, r.stringsOf(r.StringGeneratorText(TextSpec{
		MinLen: 1, MaxLen: 1, MinRune: '8', MaxRune: 'B',
		Categories: []string{"Nd", "Lu"}, Include: "\x00é😀", Exclude: "9A",
	})), "8", "B", "\x00", "é", "😀")
	drawsExactly(r, r.stringsOf(r.StringGeneratorText(TextSpec{
		MinLen: 1, MaxLen: 1, MinRune: '8', MaxRune: 'B', ExcludedCategories: []string{"Nd", "Po", "Lu"},
	})), "<", "=", ">")
	drawsExactly(r, r.stringsOf(r.StringGeneratorText(TextSpec{MaxLen: 2, MaxRune: math.MaxUint32, Categories: []string{}, Include: "x"})),
		"", "x", "xx")
	drawsExactly(r, r.stringsOf(r.StringGeneratorText(TextSpec{MinLen: 1, MaxLen: 1, Codec: new("ascii"), MinRune: '~', MaxRune: 0xff})),
		"~", "\x7f")
	if r.owned != (foreign{}) {
		t.Errorf("the last result was not freed: %+v", r.owned)
	}
	refused(t, errorOf(r.StringGeneratorText(TextSpec{Codec: new("morse")})), CodeInvalidArg, "morse")
	refused(t, errorOf(r.GenerateString(r.openCase(), 0)), CodeInvalidHandle)
}

func TestUnicodeVersion(t *testing.T) {
	r := newRig(t)
	const garayCapitalA = 0x10D50 // This letter is new in Unicode 16.
	isUpper := func() bool {
		g, err := r.StringGeneratorText(TextSpec{MinLen: 1, MaxLen: 1, MinRune: garayCapitalA, MaxRune: garayCapitalA, Categories: []string{"Lu"}})
		check(r.StringGeneratorFree(g))
		return err == nil
	}
	equal(t, isUpper(), unicode.IsUpper(garayCapitalA))
	defer func() { check(r.SetUnicodeVersion(unicode.Version)) }()
	for version, want := range map[string]bool{"15.1.0": false, "16.0.0": true} {
		check(r.SetUnicodeVersion(version))
		equal(t, isUpper(), want)
	}
	refused(t, r.SetUnicodeVersion("9.1.2"), CodeInvalidArg, "9.1.2")
}

func TestPatterns(t *testing.T) {
	r := newRig(t)
	dash := owned(t, r.StringGeneratorFree)(r.StringGeneratorText(TextSpec{MaxLen: 1, Categories: []string{}, Include: "-é"}))
	drawsExactly(r, r.stringsOf(r.StringGeneratorRegex("ü(a|bc)", true, 0)), "üa", "übc")
	drawsExactly(r, r.stringsOf(r.StringGeneratorRegex("é.", true, dash)), "é-", "éé")
	padded := func(s string) string { return map[bool]string{true: "bare", false: "padded"}[s == "é"] }
	equal(t, kinds(r, padded, r.stringsOf(r.StringGeneratorRegex("é", false, dash))), setOf("bare", "padded"))

	r.allMatch(`^.+@[^@]+\.[^@]+$`, r.stringsOf(r.StringGeneratorEmail()))
	r.allMatch(`^[a-zA-Z][a-zA-Z0-9.-]{1,8}$`, r.stringsOf(r.StringGeneratorDomain(9)))
	scheme := func(s string) string { return must(url.Parse(s)).Scheme }
	equal(t, kinds(r, scheme, r.stringsOf(r.StringGeneratorURL())), setOf("http", "https"))
}

func TestGrammar(t *testing.T) {
	r := newRig(t)
	b := owned(t, r.GrammarBuilderFree)(r.GrammarBuilderNew(`
start: "unused"
pair: WORD "→" DIGIT ANY
ANY: /./
%import common.DIGIT
%import words.WORD
`))
	provided := map[string]*string{"common.lark": nil, "words.lark": new(`WORD: "ä" | "b"`)}
	for i := range len(provided) {
		path := must(r.GrammarBuilderFile(b, i))
		text, ok := provided[path]
		if !ok {
			t.Fatalf("the engine asks for %q", path)
		}
		check(r.GrammarBuilderProvide(b, i, text))
	}
	refused(t, errorOf(r.GrammarBuilderFile(b, len(provided))), CodeNotFound)

	alphabet := owned(t, r.StringGeneratorFree)(r.StringGeneratorText(TextSpec{MaxLen: 1, Categories: []string{}, Include: "äb→7"}))
	g := owned(t, r.GrammarFree)(r.GrammarNew(b, GrammarSpec{Start: new("pair"), MaxSize: 100, MaxDepth: 10, Alphabet: alphabet}))
	r.allMatch(`^[äb]→7[äb→7]$`, func(tc TestCase) (string, error) { return r.GenerateGrammar(tc, g, 0) })
	refused(t, errorOf(r.GrammarNew(b, GrammarSpec{MaxSize: 7_654_321})), CodeInvalidArg, "7654321")
	refused(t, errorOf(r.GrammarNew(b, GrammarSpec{MaxDepth: 4321})), CodeInvalidArg, "4321")
}

func TestExplicitTerminals(t *testing.T) {
	r := newRig(t)
	b := owned(t, r.GrammarBuilderFree)(r.GrammarBuilderNew("start: VALUE \"=\" KEY\n%declare KEY VALUE\n"))
	terminals := []string{"KEY", "VALUE"}
	g := owned(t, r.GrammarFree)(r.GrammarNew(b, GrammarSpec{Explicit: terminals}))
	tc := r.openCase()
	key, value := must(r.GrammarPlaceholder(g, "KEY")), must(r.GrammarPlaceholder(g, "VALUE"))
	if key == value {
		t.Errorf("both placeholders are %q", key)
	}
	equal(t, must(r.GenerateGrammar(tc, g, 50)), value+"="+key)

	d := owned(t, r.GrammarDrawFree)(r.GrammarDrawNew(g, 50))
	for {
		i, err := r.GrammarDrawNext(tc, d)
		if errors.Is(err, ErrNotFound) {
			break
		}
		check(r.GrammarDrawProvide(d, "«"+strings.ToLower(terminals[must(i, err)])+"»"))
	}
	equal(t, must(r.GrammarDrawResult(d)), "«value»=«key»")
}
