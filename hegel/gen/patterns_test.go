package gen_test

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func inFull(pattern string) *regexp.Regexp { return regexp.MustCompile(`\A(?:` + pattern + `)\z`) }

func checkMatches(t *testing.T, pattern string, values []string) {
	t.Helper()
	re := inFull(pattern)
	for _, v := range values {
		if !re.MatchString(v) || !utf8.ValidString(v) {
			t.Fatalf("Regexp(%#q) made %q", pattern, v)
		}
	}
}

func TestRegexpSpeaksGosDialect(t *testing.T) {
	for _, pattern := range []string{
		``, `\d+`, `\w+`, `\s+`, `\pL+`, `\PL`, `\p{Greek}{2}`, `[[:alpha:]]+`, `(?i)[a-z]+`, `a(?i)ß`, `a{,2}`, `.+`, `(?s).`,
		`\Q.*\E`, `\x{41}`, `(?<name>a)`, `(?U)a+`, `^a$`, `[^a]`, `\bx\b`, `a{1000}`,
	} {
		checkMatches(t, pattern, sample(t, gen.Regexp(pattern), scaled(200)))
	}
}

func randomPattern(random *rand.Rand, depth int) string {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	switch {
	case depth == 0 && random.IntN(8) == 0:
		return pick(`^`, `$`, `(?m:^)`, `(?m:$)`, `\b`, `\B`, `\A`, `\z`)
	case depth == 0:
		return pick(`a`, `k`, ` `, `é`, `\n`, `\.`, `\x00`, `\x{1F600}`, `.`, `(?s:.)`, `\d`, `\D`, `\w`, `\W`, `\s`, `\S`,
			`[a-c ]`, `[^a\n]`, `[[:punct:]]`, `[\]\-^]`, `\p{Greek}`, `\pZ`, `a{,2}`, ``)
	}
	part := func() string { return randomPattern(random, random.IntN(depth)) }
	switch random.IntN(4) {
	case 0:
		return "(" + part() + "|" + part() + ")"
	case 1:
		return pick("(", "(?:", "(?i:", "(?U:") + part() + ")" + pick("", "*", "+", "?", "*?", "{2}", "{0,2}", "{2,}", "{0}")
	default:
		return part() + randomPattern(random, depth-1)
	}
}

func TestRegexpAgreesWithGoOnGeneratedPatterns(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	count, impossible := scaled(2000), 0
	for range count {
		pattern := randomPattern(random, 4)
		values, err := gen.Sample(gen.Regexp(pattern), 4, hegel.Seed(random.Uint64()))
		if usage, ok := errors.AsType[*hegel.UsageError](err); ok && strings.Contains(usage.Message, "can match no") {
			impossible++
		} else if err != nil {
			t.Errorf("Regexp(%#q): %v", pattern, err)
		}
		checkMatches(t, pattern, values)
	}
	if impossible == 0 || impossible > count/4 {
		t.Errorf("%d of %d patterns were said to match nothing", impossible, count)
	}
}

func TestGrammarReadsFilesAsEditorsSaveThem(t *testing.T) {
	want := sample(t, gen.Grammar(sums).MaxLen(40), 30)
	crlf := strings.ReplaceAll(sums, "\n", "\r\n")
	for _, text := range []string{crlf, "\uFEFF" + sums, "\uFEFF" + crlf, strings.TrimSpace(sums)} {
		if got := sample(t, gen.Grammar(text).MaxLen(40), 30); !slices.Equal(got, want) {
			t.Errorf("the grammar %q gives %q, want %q", text, got, want)
		}
	}
}
