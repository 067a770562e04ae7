package draw

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"

	"github.com/purehegel/purehegel/hegel/ffi"
)

// Bool draws true with probability p. The simplest is false.
func (s *Stream) Bool(p float64) bool { return With(s, func(l *Locked) bool { return l.Bool(p) }) }

// Bool is [Stream.Bool].
func (l *Locked) Bool(p float64) bool { return l.stream().boolean(p, false, false) }

// Forced records value where a [Stream.Bool] might have stood, which keeps later draws
// in their places as the case shrinks.
func (s *Stream) Forced(p float64, value bool) {
	With(s, func(*Locked) bool { return s.boolean(p, value, true) })
}

func (s *Stream) boolean(p float64, value, forced bool) bool {
	if s.tape == nil {
		if v, err := s.ctx.GenerateBoolean(s.tc, p, value, forced); s.ok(err) {
			return v
		}
	}
	if forced {
		return s.tape.Forced(value)
	}
	return s.tape.Boolean(p)
}

// More is [Stream.Bool] for whether a structure goes on: another element, a child, or a
// pointer's target. If forced, it records value.
//
// Most of the engine's shrinking goes into flipping booleans and trying random choices
// after them, which pays for a branch of the test but not for these. So a settled case
// records one byte or none instead, which those passes leave alone, and shrinks in half the
// executions. Other cases use the boolean, which is cheaper to draw and has a probability.
// When the shrinker settles the seed, the engine converts each choice: simplest to
// simplest, and any other to the next simplest.
func (s *Stream) More(p float64, value, forced bool) bool {
	return With(s, func(*Locked) bool { return s.more(p, value, forced) })
}

func (s *Stream) more(p float64, value, forced bool) bool {
	if s.tape == nil && s.plan.Settled() {
		lo, hi := uint64(0), uint64(1)
		if forced && value {
			lo = 1
		} else if forced {
			hi = 0
		}
		if mark, err := s.ctx.GenerateBytes(s.tc, lo, hi); s.ok(err) {
			return len(mark) > 0
		}
	}
	return s.boolean(p, value, forced)
}

// Int draws from lo to hi. The simplest is nearest 0.
func (s *Stream) Int(lo, hi int64) int64 {
	return With(s, func(l *Locked) int64 { return l.Int(lo, hi) })
}

// Int is [Stream.Int].
func (l *Locked) Int(lo, hi int64) int64 {
	return int64(l.stream().integer(uint64(lo), uint64(hi), uint64(min(max(0, lo), hi)), true, true))
}

// Uint draws from lo to hi. The simplest is lo.
func (l *Locked) Uint(lo, hi uint64) uint64 {
	return l.stream().integer(lo, hi, lo, hi <= math.MaxInt64, true)
}

// Branch picks one of n ways to go on. The simplest is 0. A plan leaves it alone.
func (s *Stream) Branch(n int) int {
	return With(s, func(*Locked) int { return s.branch(n) })
}

func (s *Stream) branch(n int) int { return int(s.integer(0, uint64(n-1), 0, true, false)) }

// integer works in wrapping arithmetic, so that it serves signed and unsigned bounds.
func (s *Stream) integer(lo, hi, simplest uint64, signed, steered bool) uint64 {
	if s.tape == nil {
		from, to := lo, hi
		if steered = steered && !s.plan.Idle(); steered {
			if v, picked := s.plan.Integer(lo, hi-lo, simplest); picked {
				from, to = v, v
			}
		}
		if v, err := s.engineInteger(from, to, signed); s.ok(err) {
			if steered {
				s.plan.Saw(v)
			}
			return v
		}
	}
	return s.tape.Integer(lo, hi-lo, simplest, signed)
}

func (s *Stream) engineInteger(lo, hi uint64, signed bool) (uint64, error) {
	if signed {
		v, err := s.ctx.GenerateInteger(s.tc, int64(lo), int64(hi))
		return uint64(v), err
	}
	return s.ctx.GenerateUnsigned(s.tc, lo, hi)
}

// Big draws from lo to hi. The simplest is nearest 0.
func (s *Stream) Big(lo, hi *big.Int) *big.Int {
	size := max(lo.BitLen(), hi.BitLen())/8 + 1
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(8*size))
	encode := func(n *big.Int) []byte {
		data := new(big.Int).Mod(n, modulus).FillBytes(make([]byte, size))
		slices.Reverse(data)
		return data
	}
	count := new(big.Int).Sub(hi, lo)
	count.Add(count, big.NewInt(1))
	// Any bytes stand for a number in range, counting from the simplest.
	wrap := func(data []byte) *big.Int {
		n := new(big.Int).SetBytes(data)
		if hi.Sign() < 0 {
			return n.Sub(hi, n.Mod(n, count))
		}
		if lo.Sign() < 0 {
			n.Sub(n, lo)
		}
		return n.Add(n.Mod(n, count), lo)
	}

	s.lock()
	if s.tape == nil {
		from, to := lo, hi
		if data, picked := s.plan.Magnitude(size); picked {
			from = wrap(data)
			to = from
		}
		data := make([]byte, size)
		if _, err := s.ctx.GenerateIntegerBig(s.tc, encode(from), encode(to), data); s.ok(err) {
			s.mu.Unlock()
			slices.Reverse(data)
			n := new(big.Int).SetBytes(data)
			if data[0] >= 0x80 {
				n.Sub(n, modulus)
			}
			return n
		}
	}
	defer s.mu.Unlock()
	n := wrap(s.tape.Raw(size))
	s.tape.Record.Integer(encode(n))
	return n
}

// Float draws a float that spec allows.
func (l *Locked) Float(spec ffi.FloatSpec) float64 {
	s := l.stream()
	if s.tape == nil {
		narrowed := spec
		if !s.plan.Idle() {
			v, picked := s.plan.Float(spec.Min, spec.Max)
			if spec.Width == 32 {
				v = float64(float32(v))
			}
			if picked && v-v == 0 && v != 0 && allows(spec, v) {
				narrowed = ffi.FloatSpec{Width: spec.Width, Min: v, Max: v, Smallest: spec.Smallest}
			}
		}
		if v, err := s.ctx.GenerateFloat(s.tc, narrowed); s.ok(err) {
			s.plan.Saw(math.Float64bits(v))
			return v
		}
	}
	return s.tape.Float(spec.Width, spec.Min, spec.Max, AnyFloat(spec), func(v float64) bool { return allows(spec, v) })
}

// AnyFloat returns a float near 0 that spec allows, or NaN if it allows no number.
func AnyFloat(spec ffi.FloatSpec) float64 {
	nearest := min(max(0, spec.Min), spec.Max)
	for _, v := range [...]float64{0, math.Copysign(0, -1), nearest, spec.Smallest, -spec.Smallest, spec.Min, spec.Max} {
		if !math.IsNaN(v) && allows(spec, v) && (spec.Width == 64 || v == float64(float32(v))) {
			return v
		}
	}
	return math.NaN()
}

// allows reports whether spec allows v. As a bound, -0 is less than +0.
func allows(spec ffi.FloatSpec, v float64) bool {
	if math.IsNaN(v) {
		return spec.NaN
	}
	within := func(lo, hi float64, open bool) bool {
		return lo < hi || lo == hi && !open && (math.Signbit(lo) || !math.Signbit(hi))
	}
	return within(spec.Min, v, spec.ExcludeMin) && within(v, spec.Max, spec.ExcludeMax) &&
		(spec.Infinity || !math.IsInf(v, 0)) && (v == 0 || math.Abs(v) >= spec.Smallest)
}

// Bits draws 64 bits that are about uniform, unlike the engine's integers. The simplest is 0.
func (s *Stream) Bits() uint64 {
	return binary.BigEndian.Uint64(With(s, func(l *Locked) []byte { return l.Bytes(8, 8) }))
}
