package shrink

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/purehegel/purehegel/internal/choice"
)

// Simpler reports whether a is simpler than b: it has fewer choices, or as many and a simpler
// one where they first differ. Calls that go right are counted last, since otherwise a needless
// fault would be kept for making the code return early.
func Simpler(a, b *choice.Record) bool {
	if order := cmp.Or(cmp.Compare(a.Len()-countCalls(a, false), b.Len()-countCalls(b, false)), cmp.Compare(a.Len(), b.Len())); order != 0 {
		return order < 0
	}
	return compareRecords(a, b) < 0
}

func compareRecords(a, b *choice.Record) int {
	return slices.CompareFunc(a.Choices, b.Choices, func(x, y choice.Choice) int {
		switch {
		case x.Kind != y.Kind:
			return cmp.Compare(x.Kind, y.Kind)
		case x.Kind == choice.Fork:
			return compareRecords(a.Forks[x.Bits], b.Forks[y.Bits])
		case x.Same(y):
			return 0
		default:
			return compareChoices(x, y)
		}
	})
}

// compareChoices compares two choices of one kind.
func compareChoices(x, y choice.Choice) int {
	switch x.Kind {
	case choice.Boolean, choice.Integer:
		return cmp.Or(cmp.Compare(x.Magnitude(), y.Magnitude()), compareBools(x.Negative, y.Negative))
	case choice.Big:
		return cmp.Or(x.Big().CmpAbs(y.Big()), compareBools(x.Big().Sign() < 0, y.Big().Sign() < 0))
	case choice.Float:
		a, b := x.Float(), y.Float()
		return cmp.Or(cmp.Compare(floatRank(a), floatRank(b)), cmp.Compare(decimals(a), decimals(b)), cmp.Compare(math.Abs(a), math.Abs(b)),
			compareBools(math.Signbit(a), math.Signbit(b)))
	case choice.Bytes:
		return cmp.Or(cmp.Compare(len(x.Data), len(y.Data)), cmp.Compare(x.Data, y.Data))
	default:
		return cmp.Or(cmp.Compare(len(x.Data), len(y.Data)), compareLetters(x.Data, y.Data))
	}
}

func compareLetters(a, b string) int {
	for i, x := range a {
		if y, _ := utf8.DecodeRuneInString(b[min(i, len(b)):]); x != y {
			return cmp.Compare(letterRank(x), letterRank(y))
		}
	}
	return 0
}

// decimals returns how many digits x has after the point.
func decimals(x float64) int {
	_, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
	return len(fraction)
}

func compareBools(a, b bool) int { return cmp.Compare(choice.OfBool(a).Bits, choice.OfBool(b).Bits) }

// floatRank puts whole numbers first, then halves, then other fractions, then infinities, and then NaN.
func floatRank(x float64) int {
	switch {
	case math.IsNaN(x):
		return 4
	case math.IsInf(x, 0):
		return 3
	case 2*x != math.Trunc(2*x):
		return 2
	case x != math.Trunc(x):
		return 1
	default:
		return 0
	}
}

// letterOf is the inverse of letterRank.
func letterOf(rank rune) rune {
	if rank < 128 {
		return (rank + '0') & 127
	}
	return rank
}

// letterRank puts '0' first, then the rest of ASCII, and then all other characters.
func letterRank(r rune) rune {
	if r < 128 {
		return (r - '0') & 127
	}
	return r
}
