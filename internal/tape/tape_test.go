package tape_test

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/purehegel/purehegel/internal/alphabet"
	"github.com/purehegel/purehegel/internal/choices"
	"github.com/purehegel/purehegel/internal/tape"
)

func float(width uint32, lo, hi float64) func(*tape.Tape) any {
	return func(t *tape.Tape) any {
		return t.Float(width, lo, hi, hi, func(v float64) bool { return lo <= v && v <= hi })
	}
}

// Saved corpus files depend on every one of these readings.
func TestFormat(t *testing.T) {
	small := func(t *tape.Tape) any { return int64(t.Integer(math.MaxUint64-4, 10, 0, true)) } // from -5 to 5
	text := func(t *tape.Tape) any { return t.Text(alphabet.Of(" 0bé"), 1, 9) }
	for _, c := range []struct {
		data string
		draw func(*tape.Tape) any
		want any
	}{
		{"", small, int64(0)},
		{"\x03", small, int64(3)},
		{"\x06", small, int64(-5)},
		{"\x01\x02", func(t *tape.Tape) any { return t.Integer(0, math.MaxUint64, 0, false) }, uint64(0x0201)},
		{"", func(t *tape.Tape) any { return []bool{t.Boolean(0.99), t.Boolean(1), t.Forced(true)} }, []bool{false, true, true}},
		{"\x7f\x80\xff", func(t *tape.Tape) any { return []bool{t.Boolean(0.5), t.Boolean(0.5), t.Boolean(0)} }, []bool{false, true, false}},
		{"\x00\x00\xc0\x3f", float(32, 0, 10), 1.5},
		{"\x00\x00\x00\x00\x00\x00\x00\x40", float(64, 10, 20), 12.5},
		{"\x00\x00\x00\x00\x00\x00\x00\x40", float(64, 10, math.MaxFloat64), math.MaxFloat64 / 4},
		{"", float(64, math.Inf(-1), -3), -3.0},
		{"\x02abcd", func(t *tape.Tape) any { return t.Bytes(1, 9) }, []byte("abc")},
		{"\x09a", func(t *tape.Tape) any { return t.Bytes(2, 99) }, []byte("a\x00\x00")},
		{"\xff\x01\x00\x00" + string(make([]byte, 300)), func(t *tape.Tape) any { return len(t.Bytes(0, 999)) }, 256},
		{"\x0bébz", text, "ébb"},
		{"", text, "0"},
		{"\x01\x02", func(t *tape.Tape) any { return t.Seed() }, uint64(0x0201)},
		{"\x02abc", func(t *tape.Tape) any { return [][]byte{t.Fork().Raw(3), t.Raw(1)} }, [][]byte{[]byte("ab\x00"), []byte("c")}},
	} {
		for _, record := range []*choices.List{nil, {}} {
			input := tape.New([]byte(c.data))
			input.Record = record
			if got := c.draw(input); fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", c.want) {
				t.Errorf("%.20q reads as %#v, want %#v", c.data, got, c.want)
			}
		}
	}
}

func TestShortTapeRunsOut(t *testing.T) {
	short, draws := tape.Short(10), 0
	for ; !short.Exhausted(); draws++ {
		short.Boolean(0.5)
	}
	if draws != 11 || short.Endless() {
		t.Errorf("it lasted %d draws", draws)
	}
}

func TestNoiseIsFixedAndVaried(t *testing.T) {
	read := func() []byte {
		noise := tape.Noise()
		return append(noise.Bytes(16, 99), noise.Fork().Bytes(16, 99)...)
	}
	if got := read(); !bytes.Equal(got, read()) || bytes.Count(got, got[:1]) > 4 || !tape.Noise().Endless() {
		t.Errorf("got %x", got)
	}
}
