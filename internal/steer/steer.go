// Package steer aims some cases at input that the engine rarely makes: integers in
// the middle of a wide range, values related to earlier ones, and long collections.
//
// Each case starts by drawing a seed, from which its [Plan] follows. A plan only
// narrows the bounds of later draws, and a seed of zeros narrows nothing. So the shrinker
// can always zero the seed and keep every other choice, after which the case
// shrinks as if the engine had found it unaided. The seed has to come from the engine,
// which takes bounds that earlier choices do not determine for nondeterminism.
package steer

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// A Seed is what a case draws first. It is bytes since the engine draws those uniformly,
// and at a quarter of the cost of an integer.
type Seed [4]byte

// PlainSeed changes nothing at all.
var PlainSeed = Seed{0: math.MaxUint8}

type mode uint8

const (
	plain mode = iota
	settled
	spread  // numbers anywhere in their range, and printable text
	related // numbers at or near earlier ones
	crowded // few distinct values, so that they collide
	long    // a long collection or string
)

// modes has an entry for each sixteenth of the cases. The rest are plain.
var modes = [16]mode{settled, spread, spread, spread, spread, spread, related, related, related, crowded, crowded, long, long}

// A Plan steers the draws of one stream. The zero Plan leaves them alone.
type Plan struct {
	mode      mode
	stretches uint8 // how many more collections may be long
	crowd     uint8 // how many values a crowded case has
	seen      uint32
	state     uint64
	recent    [4]uint64 // a ring of the last integers, or floats' bits
}

// New returns the plan of a case.
func New(seed Seed) Plan {
	p := Plan{mode: modes[seed[0]/16], state: uint64(binary.LittleEndian.Uint32(seed[:])), stretches: 2}
	p.crowd = [...]uint8{2, 2, 3, 4}[p.below(4)]
	return p
}

// Fork returns the plan for a new stream of the same case.
func (p *Plan) Fork() Plan { return Plan{mode: p.mode, crowd: p.crowd, state: p.next()} }

// Idle reports whether p will narrow no number.
func (p *Plan) Idle() bool { return p.mode <= settled || p.mode == long }

// Settled reports whether the seed is as small as the shrinker leaves it.
func (p *Plan) Settled() bool { return p.mode == settled }

// next is SplitMix64, which needs one word of state and takes any seed.
func (p *Plan) next() uint64 {
	p.state += 0x9E3779B97F4A7C15
	z := (p.state ^ p.state>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

// below takes 0 for 2^64.
func (p *Plan) below(n uint64) uint64 {
	if n == 0 {
		return p.next()
	}
	hi, _ := bits.Mul64(p.next(), n)
	return hi
}

// anyMagnitude returns a number up to limit whose length in bits is uniform.
func (p *Plan) anyMagnitude(limit uint64) uint64 {
	top := uint64(1) << p.below(uint64(bits.Len64(limit)))
	return top + p.below(min(top, limit-top+1))
}

// Saw tells p of a drawn number.
func (p *Plan) Saw(value uint64) {
	p.recent[p.seen%uint32(len(p.recent))] = value
	p.seen++
}

func (p *Plan) earlier() uint64 {
	return p.recent[p.below(uint64(min(p.seen, uint32(len(p.recent)))))]
}

// Integer may pick one of the width+1 numbers from lo up, in wrapping arithmetic.
// simplest is the one nearest 0.
func (p *Plan) Integer(lo, width, simplest uint64) (value uint64, picked bool) {
	const evenWidth = 16 // the engine covers a range this narrow evenly
	roll := p.below(8)
	switch {
	case roll == 0:
		return 0, false
	case p.mode == crowded:
		value = simplest + p.below(uint64(p.crowd))
	case p.mode == related && p.seen > 0 && roll > 1:
		value = p.earlier() + p.nudge()
	case width <= evenWidth:
		return 0, false
	case roll == 7 || roll >= 4 && width > math.MaxUint32:
		// A particular stretch of a range this wide is out of reach, but its landmarks are not.
		if value = p.landmark(); simplest != lo && p.below(3) == 0 {
			value = -value
		}
		if value += p.nudge(); value-lo > width {
			value = lo + p.below(width+1)
		}
	case roll == 1:
		if value = p.anyMagnitude(width); simplest != lo && p.below(2) == 0 {
			value = -value
		}
		value += simplest
	default:
		value = lo + p.below(width+1)
	}
	return value, value-lo <= width
}

// landmark returns a number at which representations change.
func (p *Plan) landmark() uint64 {
	switch p.below(8) {
	case 0:
		return uint64(math.Pow10(int(p.below(19))))
	case 1, 2, 3:
		return 1 << p.below(64)
	default:
		// The limits of integer types, and of the integers that floats hold.
		return 1 << [...]uint8{7, 8, 15, 16, 24, 31, 32, 53}[p.below(8)]
	}
}

// Magnitude may pick a big-endian number of up to size bytes, of any length.
func (p *Plan) Magnitude(size int) (number []byte, picked bool) {
	if p.mode != spread {
		return nil, false
	}
	number = make([]byte, min(size, 1+int(p.below(uint64(2*size)))))
	for i := range number {
		number[i] = byte(p.next())
	}
	return number, true
}

// nudge returns 0 half of the time, else mostly ±1, else a little more.
func (p *Plan) nudge() uint64 {
	nudges := [...]int64{0, 0, 0, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 2, -2}
	if i := p.below(uint64(len(nudges)) + 1); i < uint64(len(nudges)) {
		return uint64(nudges[i])
	}
	return p.below(33) - 16
}

// Float may propose a number, which the caller must check against its bounds.
func (p *Plan) Float(lo, hi float64) (value float64, picked bool) {
	roll := p.below(4)
	switch {
	case roll == 0 || p.mode == crowded:
		return 0, false
	case p.mode == related && p.seen > 0:
		return math.Float64frombits(p.earlier() + p.nudge()), true
	}
	// The conversions keep a fused multiply-add from rounding differently on arm64.
	share := float64(p.next()>>11) / (1 << 53)
	if math.IsInf(lo, 0) || math.IsInf(hi, 0) {
		// Everyday magnitudes, which are a sliver of all floats.
		return math.Ldexp(float64(2*share)-1, int(p.below(48))-8), true
	}
	return float64(lo*(1-share)) + float64(hi*share), true
}

// Unstated is the upper bound of a length for which the user gave none.
const Unstated = math.MaxInt

// Length may pick a length from lo to hi, and no more than limit beyond lo.
func (p *Plan) Length(lo, hi, limit int) (length int, picked bool) {
	const (
		usual    = 8   // lengths this far beyond lo come up anyway
		unstated = 128 // how far to go with no bound to reach
	)
	if p.mode != long || p.stretches == 0 || hi-lo <= usual {
		return 0, false
	}
	room, roll := uint64(min(hi-lo, limit)), p.below(8)
	switch {
	case hi == Unstated && roll == 7:
		length = lo + int(p.below(unstated+1))
	case hi == Unstated || roll < 2:
		return 0, false
	case roll < 4:
		length = lo + int(room)
	case roll < 6:
		length = lo + int(p.below(room+1))
	default:
		length = lo + int(p.anyMagnitude(room))
	}
	p.stretches--
	return length, true
}

// Letters is a part of an alphabet: an index into [Parts], or 0 for all of it.
type Letters uint8

// Parts are what an alphabet may be narrowed to. A token of two or three particular
// characters needs a small one to come up.
var Parts = [...]string{
	1: "ab",
	2: " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~",
	3: "\t\n\r !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~0a",
	// The limits of each encoded width, and characters that are invisible, combine, break
	// lines, or change their width with their case.
	4: "\x00a\x7f\u0080\u0085\u00a0\u00df\u0130\u0131\u017f\u0301\u07ff\u0800\u200b\u2028\u202e\u212a\ud7ff" +
		"\ue000\ufeff\ufffd\uffff\U00010000\U0001f600\U0010ffff",
	// Kinds of syntax.
	"\t\n\r a", "\"'\\`an", "./\\:a", "()[]{},a", "+-.019e_x", "%&=?#/:@2a", "<>/!-&;a", "/*#-\na", "${}%*?[]a",
}

// Letters says which part of its alphabet a string should use.
func (p *Plan) Letters() Letters {
	switch p.mode {
	case spread, related:
		return Letters(2 + p.below(uint64(len(Parts)-2)))
	case crowded:
		return 1
	default:
		return 0
	}
}
