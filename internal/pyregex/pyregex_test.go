package pyregex

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"strings"
	"testing"
)

func TestTranslation(t *testing.T) {
	for pattern, want := range map[string]string{
		``:               ``,
		`\d+`:            `[0-9]{1,}`,
		`\w`:             `[0-9A-Z_a-z]`,
		`\s`:             `[\U00000009-\U0000000A\U0000000C-\U0000000D\U00000020]`,
		`[[:alpha:]]`:    `[A-Za-z]`,
		`a{,2}`:          `a\U0000007B\U0000002C2\U0000007D`,
		`(?i)k1`:         `[Kk\U0000212A]1`,
		`.`:              `[\U00000000-\U00000009\U0000000B-\U0000D7FF\U0000E000-\U0010FFFF]`,
		`(?s).`:          `[\U00000000-\U0000D7FF\U0000E000-\U0010FFFF]`,
		`[a\x{D800}]`:    `a`,
		`a\x{D800}*`:     `a`,
		`(?U)((a))(b*?)`: `ab{0,}`,
		`((a+)?)*`:       `a{0,}`,
		`(a{2}){3}`:      `a{6,6}`,
		`(a{2}){1,3}`:    `(?:a{2,2}){1,3}`,
		`x(ab|cd)`:       `x(?:ab|cd)`,
		`\bx\b`:          `x`,
		`^a$`:            `a`,
		`^a|b$`:          `a|b`,
		`a^b|cd`:         `cd`,
		`\b\w*\b`:        `[0-9A-Z_a-z]{1,}`,
		`[a-z]*\bx`:      `x`,
		`a+\b[a ]`:       `a{1,}\U00000020`,
		`(?m)^a$\n^b$`:   `a\U0000000Ab`,
		`(a(b|$)){3}`:    `ababa(?:b|)`,
	} {
		if got, err := Translate(pattern); err != nil || got.Python != want || got.Recheck {
			t.Errorf("Translate(%#q) = %+v, %v; want %#q with no recheck", pattern, got, err, want)
		}
	}
}

func TestRecheck(t *testing.T) {
	for pattern, want := range map[string]bool{
		`\w+\b.`:             false,
		`.*\bfoo\b.*`:        false,
		`(?:^a|b)+`:          false,
		`(\b\w+\b\s*){10}`:   false,
		`(?m)(^.+$\n?){5}`:   false,
		`^(\d+(,|$))+`:       false,
		`(^|\s)x(\s|$)`:      false,
		`^(\d{1,3}\.?\b){4}`: false,
		`.\b.`:               true,
		`a?^b`:               false,
		`a?(^b|c)`:           true,
	} {
		if got, err := Translate(pattern); err != nil || got.Recheck != want {
			t.Errorf("Translate(%#q) = %+v, %v; want Recheck %t", pattern, got, err, want)
		}
		checkAgreement(t, pattern)
	}
}

func TestMatchesNothing(t *testing.T) {
	for _, pattern := range []string{
		`[^\x00-\x{10FFFF}]`, `a^b`, `a\bb`, `\x{D800}`, `[\x{D800}-\x{DFFF}]+`, `$a`, `\b`, `a\B`, `(^a){2}`, `(?m)a$b`, `é\b`,
	} {
		if _, err := Translate(pattern); err == nil || !strings.Contains(err.Error(), "can match no") {
			t.Errorf("Translate(%#q): got error %v", pattern, err)
		}
	}
}

func TestSyntaxErrorIsGos(t *testing.T) {
	_, err := Translate(`a(?=b)`)
	if got, ok := errors.AsType[*syntax.Error](err); !ok || got.Code != syntax.ErrInvalidPerlOp {
		t.Errorf("got error %v", err)
	}
}

func TestNesting(t *testing.T) {
	nested := func(open, inner, end string, depth int) string {
		return strings.Repeat(open, depth) + inner + strings.Repeat(end, depth)
	}
	var prefixes []string
	for n := range 200 {
		prefixes = append(prefixes, strings.Repeat("a", n))
	}
	for _, pattern := range []string{
		nested("(a", "b", ")?", maxNesting),
		nested("(a", `.\b.`, ")*", maxNesting),
		nested("(", "a", ")", 400),
		nested("(", "a", ")*", 400),
		strings.Join(prefixes, "|"),
	} {
		if _, err := Translate(pattern); err != nil {
			t.Error(err)
		}
		checkAgreement(t, pattern)
	}
	for _, pattern := range []string{nested("(a", "b", ")?", maxNesting+1), nested("(x|", "b", "(c|dd))", 100)} {
		if _, err := Translate(pattern); err == nil || !strings.Contains(err.Error(), "limit is 49") {
			t.Errorf("Translate(%#q): got error %v", pattern, err)
		}
	}
}

func TestRandomPatternsAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		checkAgreement(t, randomPattern(random, 4))
	}
}

func FuzzTranslate(f *testing.F) {
	for _, seed := range []string{`\pL+`, `(?i)[^k]\b.`, `(?m)(^a$\n?)*`, `\Qa`, `(`, `a{2,}|\B`, `[^\x00-\x{10FFFF}]`} {
		f.Add(seed)
	}
	f.Fuzz(checkAgreement)
}

func randomPattern(random *rand.Rand, depth int) string {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	if depth == 0 {
		return pick(`a`, `a`, ` `, `\n`, `.`, `(?s:.)`, `\w`, `\W`, `[a ]`, ``, `^`, `$`, `(?m:^)`, `(?m:$)`, `\b`, `\b`, `\B`)
	}
	part := func() string { return randomPattern(random, random.IntN(depth)) }
	switch random.IntN(4) {
	case 0:
		return "(" + part() + "|" + part() + ")"
	case 1:
		return "(?:" + part() + ")" + pick("*", "+", "?", "{2}", "{0,2}", "{1,2}", "{2,3}", "{3,}", "{0}")
	}
	return part() + randomPattern(random, depth-1) + part()
}

// shortTexts holds every short arrangement of the kinds of character.
var shortTexts = func() []string {
	texts := []string{""}
	for i := 0; len(texts[i]) < 4; i++ {
		texts = append(texts, texts[i]+"a", texts[i]+" ", texts[i]+"\n")
	}
	return append(texts, "b", "K", "é", "\U0001F600", "a foo", "1,2", "1.2.3.4", "1.2.3.4.", strings.Repeat("a", 150))
}()

var codePoint = regexp.MustCompile(`\\U([0-9A-F]{8})`)

// checkAgreement compares what a pattern and its translation match.
func checkAgreement(t *testing.T, pattern string) {
	got, err := Translate(pattern)
	original, syntaxErr := regexp.Compile(pattern)
	if syntaxErr != nil {
		if fmt.Sprint(err) != syntaxErr.Error() {
			t.Fatalf("Translate(%#q): got error %v, want %v", pattern, err, syntaxErr)
		}
		return
	}
	if err != nil && strings.Contains(err.Error(), "limit is 49") {
		return
	}
	// Apart from its escapes, the translation means the same in both dialects.
	translated, compileErr := regexp.Compile(codePoint.ReplaceAllString(got.Python, `\x{$1}`))
	if tooBig, ok := errors.AsType[*syntax.Error](compileErr); ok &&
		(tooBig.Code == syntax.ErrLarge || tooBig.Code == syntax.ErrInvalidRepeatSize) {
		return // These limits are Go's, and the engine does not have them.
	}
	if compileErr != nil {
		t.Fatalf("Translate(%#q) = %#q: %v", pattern, got.Python, compileErr)
	}
	original.Longest()
	translated.Longest()
	for _, text := range shortTexts {
		want, generated := matchesInFull(original, text), err == nil && matchesInFull(translated, text)
		if want && !generated || generated && !want && !got.Recheck {
			t.Fatalf("Translate(%#q) = %+v, %v: on %q it gives %t, and Go %t", pattern, got, err, text, generated, want)
		}
	}
}

func matchesInFull(longest *regexp.Regexp, text string) bool {
	at := longest.FindStringIndex(text)
	return at != nil && at[1]-at[0] == len(text)
}
