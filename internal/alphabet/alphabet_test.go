package alphabet_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/purehegel/purehegel/internal/alphabet"
)

// check compares set with a predicate, which must be false above last.
func check(t *testing.T, set *alphabet.Set, last rune, has func(rune) bool) {
	t.Helper()
	var members []rune
	for r := range last + 2 {
		want := has(r) && utf8.ValidRune(r)
		if set.Has(r) != want || want && set.At(len(members)) != r {
			t.Fatalf("the set is wrong at %U", r)
		}
		if want {
			members = append(members, r)
		}
	}
	if set.Len() != len(members) || set.String() != string(members) {
		t.Fatalf("got %d runes, want %d", set.Len(), len(members))
	}
}

func TestOperationsAgreeWithPredicates(t *testing.T) {
	const last = 24
	random := rand.New(rand.NewPCG(1, 2))
	some := func() (chars string) {
		for range random.IntN(2 * last) {
			chars += string(random.Int32N(last + 1))
		}
		return chars
	}
	for range 500 {
		a, b, lo, hi := some(), some(), random.Int32N(last), random.Int32N(last)
		in := strings.ContainsRune
		check(t, alphabet.Of(a).With(alphabet.Of(b)), last, func(r rune) bool { return in(a, r) || in(b, r) })
		check(t, alphabet.Of(a).Without(alphabet.Of(b)), last, func(r rune) bool { return in(a, r) && !in(b, r) })
		check(t, alphabet.Of(a).Between(lo, hi), last, func(r rune) bool { return in(a, r) && lo <= r && r <= hi })
	}
}

func TestTablesLoseWhatUTF8CannotEncode(t *testing.T) {
	check(t, alphabet.Of("_", unicode.Lu, unicode.Cs), 0x20000, func(r rune) bool { return r == '_' || unicode.IsUpper(r) })
	beyond := &unicode.RangeTable{R32: []unicode.Range32{
		{Lo: unicode.MaxRune - 1, Hi: math.MaxUint32, Stride: 1}, {Lo: math.MaxUint32, Hi: math.MaxUint32, Stride: 1},
	}}
	if got := alphabet.Of("", beyond).String(); got != "\U0010FFFE\U0010FFFF" {
		t.Errorf("got %+q", got)
	}
}
