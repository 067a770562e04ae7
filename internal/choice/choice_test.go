package choice

import (
	"math"
	"math/big"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/purehegel/purehegel/internal/alphabet"
)

func equal[V any](t *testing.T, got, want V) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func signed(lo, hi int64) Request {
	return Request{Kind: Integer, Signed: true, Min: uint64(lo), Max: uint64(hi)}
}

func bigs(lo, hi int64) Request {
	return Request{Kind: Big, Bigs: &BigRange{big.NewInt(lo), big.NewInt(hi)}}
}

func floats(f FloatRange) Request { return Request{Kind: Float, Floats: f} }

var (
	inf          = math.Inf(1)
	negativeZero = math.Copysign(0, -1)
)

func TestIntegersHaveOneFormAndKeepTheirValue(t *testing.T) {
	for text, kind := range map[string]Kind{
		"0": Integer, "-1": Integer, "-9223372036854775808": Integer, "18446744073709551615": Integer,
		"-9223372036854775809": Big, "18446744073709551616": Big, "-2361183241434822606848": Big, "2361183241434822606848": Big,
	} {
		n, _ := new(big.Int).SetString(text, 10)
		equal(t, OfBig(n).Kind, kind)
		equal(t, OfBig(n).Big().String(), text)
	}
	equal(t, OfInt(7), OfUint(7))
	equal(t, OfInt(math.MinInt64).Magnitude(), 1<<63)
	equal(t, EncodeBig(big.NewInt(-2), 3), []byte{0xfe, 0xff, 0xff})
}

func TestRequestsAllowOnlyWhatIsInRange(t *testing.T) {
	type choices = []Choice
	for name, c := range map[string]struct {
		request          Request
		simplest         Choice
		size             float64
		allowed, refused choices
	}{
		"boolean": {Request{Kind: Boolean, Probability: 0.9}, OfBool(false), 2, choices{OfBool(true)}, choices{OfInt(0), OneHole()}},
		"certain": {Request{Kind: Boolean, Probability: 1}, OfBool(true), 1, nil, choices{OfBool(false)}},
		"forced":  {Request{Kind: Boolean, Forced: true, Value: 1}, OfBool(true), 1, nil, choices{OfBool(false)}},
		"signed": {
			signed(-2, 3), OfInt(0), 6, choices{OfInt(-2), OfInt(3)}, choices{OfInt(-3), OfInt(4), OfUint(math.MaxUint64)},
		},
		"negative": {signed(-9, -4), OfInt(-4), 6, choices{OfInt(-9)}, choices{OfInt(0)}},
		"unsigned": {
			Request{Kind: Integer, Min: 1, Max: math.MaxUint64}, OfUint(1), 1 << 64, choices{OfUint(math.MaxUint64)}, choices{OfInt(-1), OfInt(0)},
		},
		"big":          {bigs(-5, 5), OfInt(0), 11, choices{OfInt(-5), OfInt(5)}, choices{OfInt(6), OfBool(false)}},
		"negative big": {bigs(-9, -4), OfInt(-4), 6, nil, choices{OfInt(-3)}},
		"positive big": {bigs(4, 9), OfInt(4), 6, nil, choices{OfInt(3)}},
		"float32": {
			floats(FloatRange{Min: 0, Max: inf, Width: 32, Unusual: Unusual{NoSubnormal: true}}), OfFloat(0), inf,
			choices{OfFloat(0.5), OfFloat(0x1p-126)},
			choices{OfFloat(negativeZero), OfFloat(0.1), OfFloat(0x1p-127), OfFloat(inf), OfFloat(math.NaN())},
		},
		"negative float": {
			floats(FloatRange{Min: -inf, Max: negativeZero, Width: 64, Unusual: Unusual{NaN: true, Infinite: true}}), OfFloat(negativeZero), inf,
			choices{OfFloat(-inf), OfFloat(math.NaN()), OfFloat(-math.SmallestNonzeroFloat64)}, choices{OfFloat(0)},
		},
		"float with a subnormal bound": {
			floats(FloatRange{Min: 0x1p-1070, Max: 1, Width: 64, Unusual: Unusual{NoSubnormal: true}}), OfFloat(0x1p-1022), inf, nil, choices{OfFloat(0x1p-1070)},
		},
		"bytes": {
			Request{Kind: Bytes, Min: 1, Max: 2}, OfBytes([]byte{0}), 256 + 65536,
			choices{OfBytes([]byte("ab"))}, choices{OfBytes(nil), OfBytes([]byte("abc")), OfText("a")},
		},
		"text": {
			Request{Kind: Text, Letters: alphabet.Of("!0é"), Min: 1, Max: 2}, OfText("0"), 12, choices{OfText("éé")}, choices{OfText("a"), OfText("000")},
		},
		"text of one letter": {Request{Kind: Text, Letters: alphabet.Of("x"), Min: 2, Max: 4}, OfText("xx"), 3, nil, choices{OfText("x")}},
	} {
		t.Run(name, func(t *testing.T) {
			simplest, err := c.request.Simplest()
			equal(t, err, nil)
			equal(t, simplest, c.simplest)
			equal(t, c.request.Size(), c.size)
			for _, answer := range append(c.allowed, simplest) {
				if !c.request.Allows(answer) {
					t.Errorf("%+v is refused", answer)
				}
			}
			for _, answer := range c.refused {
				if c.request.Allows(answer) {
					t.Errorf("%+v is allowed", answer)
				}
			}
		})
	}
}
