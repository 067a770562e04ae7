package choice

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/alphabet"
)

func marked(data string) *Input { return NewInput([]byte(InputMarker+data), nil) }

// These readings give saved corpus files their meaning, so they must never change.
func TestInputKeepsItsFormat(t *testing.T) {
	text := func(letters *alphabet.Set, lo, hi uint64) Request {
		return Request{Kind: Text, Letters: letters, Min: lo, Max: hi}
	}
	for _, c := range []struct {
		data    string
		request Request
		want    Choice
	}{
		{"\x7f", Request{Kind: Boolean, Probability: 0.5}, OfBool(false)},
		{"\x80", Request{Kind: Boolean, Probability: 0.5}, OfBool(true)},
		{"", Request{Kind: Boolean, Forced: true, Value: 1}, OfBool(true)},
		{"\x03", signed(-5, 5), OfInt(3)},
		{"\x06", signed(-5, 5), OfInt(-5)},
		{"\x01\x02", signed(1000, 9000), OfInt(1513)},
		{strings.Repeat("\xff", 8), signed(math.MinInt64, math.MaxInt64), OfInt(-1)},
		{"\x02", bigs(-9, -4), OfInt(-6)},
		{"\x00\x00\x00\x40", floats(FloatRange{Min: -inf, Max: inf, Width: 32}), OfFloat(2)},
		{"\x00\x00\x00\x40", floats(FloatRange{Min: 100, Max: 200, Width: 32}), OfFloat(125)},
		{"\x00\x00\x00\x40", floats(FloatRange{Min: 100, Max: inf, Width: 32}), OfFloat(102)},
		{"\x02ab", Request{Kind: Bytes, Max: NoLimit}, OfBytes([]byte("ab"))},
		{"\xff\x01\x00\x00" + strings.Repeat("a", 256), Request{Kind: Bytes, Max: NoLimit}, OfBytes([]byte(strings.Repeat("a", 256)))},
		{"\x03aé", text(alphabet.All, 0, 9), OfText("aé")},
		{"\x02x\x01", text(alphabet.Of("xyz"), 0, 9), OfText("xy")},
	} {
		// The last byte shows that the request read no more and no less than its own.
		data := c.data + "\x07"
		for _, in := range []*Input{marked(data), NewInput([]byte(data), nil)} {
			equal(t, choose(t, in, c.request), c.want)
			equal(t, choose(t, in, signed(0, 9)), OfInt(7))
		}
		simplest, err := c.request.Simplest()
		equal(t, err, nil)
		equal(t, choose(t, marked(""), c.request), simplest)
	}
}

func TestOnlyInputOfLayout1UsesTheSampler(t *testing.T) {
	date := signed(0, 9999)
	date.Role = Date
	sample := func(seed uint64, _ *Request) (Choice, error) { return OfUint(seed + 1000), nil }
	for data, want := range map[string]struct {
		layout Layout
		days   int64
	}{"\x05\x00\x00\x00": {Layout1, 1005}, InputMarker + "\x05\x00\x00\x00": {Layout2, 5}} {
		in := NewInput([]byte(data), sample)
		equal(t, in.Layout(), want.layout)
		equal(t, choose(t, in, date), OfInt(want.days))
	}
}

func TestForkOfAnInputTakesItsOwnBytes(t *testing.T) {
	in := marked("\x02\x01\x02\x03")
	equal(t, take(t, fork(t, in), 3), []uint64{2, 3, 1})
	equal(t, take(t, in, 2), []uint64{4, 1})
}

func TestInputThatHasEndedStopsRepeatingADiscardedValue(t *testing.T) {
	variesAfter := func(in *Input, discard bool) bool {
		in.StartSpan(2)
		take(t, in, 1)
		in.StopSpan(discard)
		return slices.Max(take(t, in, 20)) > 1
	}
	equal(t, variesAfter(NoInput(), true), true)
	equal(t, variesAfter(NoInput(), false), false)
	equal(t, variesAfter(NewInput(nil, nil), true), false)
}

func TestInputOverrunsAfterTheMostChoices(t *testing.T) {
	in, request, made := NoInput(), signed(0, 1), 0
	var err error
	for ; err == nil && made < 2*MaxChoices; made++ {
		_, err = in.Choose(&request, nil)
	}
	if !errors.Is(err, ErrOverrun) || made <= MaxChoices {
		t.Errorf("got %v at choice %d", err, made)
	}
}
