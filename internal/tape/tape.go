// Package tape answers primitive draws from bytes, such as a fuzzer's. Any bytes are
// a valid tape, a small change to them makes a small change to the draws, and past
// their end every draw is its simplest.
//
// How draws read the bytes gives saved corpus files their meaning: it is a data format.
package tape

import (
	"encoding/binary"
	"math"
	"math/bits"
	"math/rand/v2"
	"unicode/utf8"

	"github.com/purehegel/purehegel/internal/alphabet"
	"github.com/purehegel/purehegel/internal/choices"
)

// A draw costs drawCost, and each byte or rune in it costs 1. The budget allows as
// many draws as the engine does.
const (
	drawCost = 64
	budget   = drawCost << 20
)

// A Tape serves one goroutine at a time.
type Tape struct {
	data  []byte
	noise *rand.PCG
	spent int
	// Record, if set, receives each draw as the engine would have recorded it.
	Record *choices.List
}

// New returns a tape over data, which it does not change.
func New(data []byte) *Tape { return &Tape{data: data} }

// Short returns a tape of simplest values that is exhausted after about so many draws.
func Short(draws int) *Tape { return &Tape{spent: budget - draws*drawCost} }

// Noise returns an endless tape of fixed pseudo-random bytes.
func Noise() *Tape { return &Tape{noise: rand.NewPCG(0, 0)} }

// Endless reports whether t is [Noise].
func (t *Tape) Endless() bool { return t.noise != nil }

// Exhausted reports whether the case has drawn too much to go on.
func (t *Tape) Exhausted() bool { return t.spent > budget }

// word reads n bytes, at most 8, as a little-endian number.
func (t *Tape) word(n int) uint64 {
	if t.noise != nil {
		return t.noise.Uint64() >> (64 - 8*n)
	}
	var word [8]byte
	t.data = t.data[copy(word[:n], t.data):]
	return binary.LittleEndian.Uint64(word[:])
}

// Seed reads a seed for a draw that only the engine can make.
func (t *Tape) Seed() uint64 {
	t.spent += 64 * drawCost
	return t.word(4)
}

// Integer returns one of the width+1 numbers from lo up, in wrapping arithmetic,
// counting from simplest.
func (t *Tape) Integer(lo, width, simplest uint64, signed bool) uint64 {
	t.spent += drawCost
	offset := t.word((bits.Len64(width) + 7) / 8)
	if width == math.MaxUint64 {
		offset += simplest - lo
	} else {
		sum, carry := bits.Add64(offset, simplest-lo, 0)
		offset = bits.Rem64(carry, sum, width+1)
	}
	if t.Record != nil {
		encoded := binary.LittleEndian.AppendUint64(nil, lo+offset)
		if !signed {
			encoded = append(encoded, 0)
		}
		t.Record.Integer(encoded)
	}
	return lo + offset
}

// Boolean is true for about the share p of all bytes, and never for 0 unless p is 1.
func (t *Tape) Boolean(p float64) bool {
	b := t.word(1)
	return t.Forced(p == 1 || b > 0 && float64(255-b) < 256*p)
}

// Forced records value and reads nothing.
func (t *Tape) Forced(value bool) bool {
	t.spent += drawCost
	t.Record.Boolean(value)
	return value
}

// Float returns the first reading of the next bytes that allows accepts: as they
// stand, as a share of the way from lo to hi, or as a distance from one of those.
// It must accept last, which is also what zeros read as.
func (t *Tape) Float(width uint32, lo, hi, last float64, allows func(float64) bool) float64 {
	t.spent += drawCost
	word := t.word(int(width / 8))
	raw, share := math.Float64frombits(word), float64(word)/math.Exp2(float64(width))
	if width == 32 {
		raw = float64(math.Float32frombits(uint32(word)))
	}
	// The conversions keep a fused multiply-add from rounding differently on arm64.
	for _, v := range [...]float64{raw, float64(lo*(1-share)) + float64(hi*share), lo + math.Abs(raw), hi - math.Abs(raw)} {
		if width == 32 {
			v = float64(float32(v))
		}
		if word != 0 && allows(v) {
			last = v
			break
		}
	}
	t.Record.Float(last)
	return last
}

// length reads a length from lo to hi that passes lo by no more than the bytes left.
func (t *Tape) length(lo, hi int) int {
	extra := 0
	if lo < hi {
		if extra = int(t.word(1)); extra == math.MaxUint8 {
			extra += int(t.word(3))
		}
		if extra > hi-lo {
			extra %= hi - lo + 1
		}
	}
	n := lo + min(extra, len(t.data))
	if t.noise != nil {
		n += extra % 8
	}
	t.spent += drawCost + n
	return n
}

// Raw reads n bytes and records nothing.
func (t *Tape) Raw(n int) []byte {
	t.spent += drawCost
	value := make([]byte, n)
	t.data = t.data[copy(value, t.data):]
	for i := 0; t.noise != nil && i < n; i++ {
		value[i] = byte(t.word(1))
	}
	return value
}

// Bytes reads a length, then that many bytes.
func (t *Tape) Bytes(lo, hi int) []byte {
	value := t.Raw(t.length(lo, hi))
	t.Record.Bytes(value)
	return value
}

// Text reads a length, then UTF-8 of that many bytes, and three more for each character
// that is required. A character that is not in set picks one that is.
func (t *Tape) Text(set *alphabet.Set, lo, hi int) string {
	// The runtime decodes. It has no coverage counters, whereas each new path through a loop
	// of ours would add an input to the fuzzer's corpus, and thin out the search.
	n := t.length(lo, hi)
	size := n + (utf8.UTFMax-1)*lo
	if t.noise == nil {
		size = min(size, len(t.data))
	}
	runes := []rune(string(t.Raw(size)))
	runes = runes[:min(n, len(runes))]
	simplest := '0' // as in the engine
	if !set.Has(simplest) {
		simplest = set.At(0)
	}
	for len(runes) < lo {
		runes = append(runes, simplest)
	}
	for i := 0; set != alphabet.All && i < len(runes); i++ {
		if !set.Has(runes[i]) {
			runes[i] = set.At(int(runes[i]) % set.Len())
		}
	}
	text := string(runes)
	t.Record.Text(text)
	return text
}

// Fork reads a length, and gives that many bytes to a tape of their own.
func (t *Tape) Fork() *Tape {
	n := t.length(0, math.MaxInt)
	fork := &Tape{Record: t.Record.Clone()}
	if t.noise != nil {
		fork.noise = rand.NewPCG(t.noise.Uint64(), 0)
	} else {
		fork.data, t.data = t.data[:n], t.data[n:]
	}
	return fork
}
