package choice

import (
	"bytes"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"unicode/utf8"

	"github.com/purehegel/purehegel/internal/alphabet"
)

// InputMarker starts a fuzzer's input that is to be read in [Layout2]. Any other input is
// read in [Layout1].
const InputMarker = "\xf7hg2"

// A choice costs choiceCost, and each byte or character in it costs 1. An input overruns
// once it has spent its budget, which allows [MaxChoices] small choices.
const (
	choiceCost = 64
	budget     = choiceCost * MaxChoices
)

// An Input is the source that reads choices from bytes, such as a fuzzer's. Any bytes are
// valid, a small change to them makes a small change to the choices, and past their end
// every choice is the simplest.
//
// How it reads the bytes gives saved corpus files their meaning, so that is a data format.
type Input struct {
	data   []byte
	layout Layout
	sample Sampler
	noise  *rand.PCG // if set, it takes the place of data
	spent  int
}

// A Sampler has the engine answer r from a seed. [Layout1] makes some choices that way.
type Sampler func(seed uint64, r *Request) (Choice, error)

// NewInput returns the source for a fuzzer's input, which it does not change.
func NewInput(data []byte, sample Sampler) *Input {
	if rest, marked := bytes.CutPrefix(data, []byte(InputMarker)); marked {
		return &Input{data: rest, layout: Layout2}
	}
	return &Input{data: data, layout: Layout1, sample: sample}
}

// NoInput returns the source for an input of the latest layout that has no bytes. Unlike
// [Simplest], it gets past a filter that turns down the simplest value.
func NoInput() *Input { return &Input{layout: Latest} }

// Noise returns a source of fixed pseudo-random choices.
func Noise() *Input { return &Input{layout: Latest, noise: rand.NewPCG(0, 0)} }

// Layout returns the layout in which the input is to be read.
func (in *Input) Layout() Layout { return in.layout }

// Choose implements [Source].
func (in *Input) Choose(r *Request, _ []Choice) (Choice, error) {
	if in.spent > budget {
		return Choice{}, ErrOverrun
	}
	in.spent += choiceCost
	if in.layout == Layout1 && (r.Language != nil || r.Role >= Date) {
		in.spent += 64 * choiceCost // Starting the engine is slow.
		return in.sample(in.word(4), r)
	}
	switch r.Kind {
	case Boolean:
		return OfBool(in.boolean(r)), nil
	case Integer:
		return r.Integer(in.integer(r.Min, r.Max-r.Min, r.NearestZero())), nil
	case Big:
		return OfBig(r.Bigs.Wrap(new(big.Int).SetBytes(in.raw(r.Bigs.Size())))), nil
	case Float:
		return OfFloat(in.float(&r.Floats)), nil
	case Bytes:
		return OfBytes(in.raw(in.length(r.Lengths()))), nil
	default:
		if r.Language != nil {
			text, err := r.Language.Compose(nil, inputParts{in})
			return OfText(string(text)), err
		}
		return OfText(in.text(r.Letters, int(r.Min), int(r.Max))), nil
	}
}

// StartSpan implements [Source].
func (*Input) StartSpan(uint64) {}

// StopSpan implements [Source]. Past the end of the bytes, a value that was discarded
// would be made again and again, so the input goes on with noise.
func (in *Input) StopSpan(discard bool) {
	if discard && len(in.data) == 0 && in.noise == nil && in.layout != Layout1 {
		in.noise = rand.NewPCG(uint64(in.spent), 0)
	}
}

// Fork implements [Source]. It reads a length, and gives that many bytes to the fork.
func (in *Input) Fork() (Source, error) {
	n := in.length(0, NoLimit)
	fork := &Input{layout: in.layout, sample: in.sample}
	if in.noise != nil {
		fork.noise = rand.NewPCG(in.noise.Uint64(), 0)
	} else {
		fork.data, in.data = in.data[:n], in.data[n:]
	}
	return fork, nil
}

// word reads n bytes, at most 8, as a little-endian number.
func (in *Input) word(n int) uint64 {
	if in.noise != nil {
		return in.noise.Uint64() >> (64 - 8*n)
	}
	var word [8]byte
	in.data = in.data[copy(word[:n], in.data):]
	return little.Uint64(word[:])
}

// raw reads n bytes.
func (in *Input) raw(n int) []byte {
	value := make([]byte, n)
	in.data = in.data[copy(value, in.data):]
	for i := 0; in.noise != nil && i < n; i++ {
		value[i] = byte(in.word(1))
	}
	return value
}

// boolean reads one byte unless r is forced. The share of all bytes that give true is
// about r's probability, and 0 gives false unless that is 1.
func (in *Input) boolean(r *Request) bool {
	if r.Forced {
		return r.Value != 0
	}
	b := in.word(1)
	return r.Probability == 1 || b > 0 && float64(255-b) < 256*r.Probability
}

// integer returns one of the width+1 numbers from lo up, counting from simplest. Its
// arithmetic wraps around.
func (in *Input) integer(lo, width, simplest uint64) uint64 {
	offset := in.word((bits.Len64(width) + 7) / 8)
	if width == math.MaxUint64 {
		return simplest + offset
	}
	sum, carry := bits.Add64(offset, simplest-lo, 0)
	return lo + bits.Rem64(carry, sum, width+1)
}

// float returns the first reading of the next bytes that is in the range: as they stand,
// as a fraction of the way between the bounds, or as a distance from a bound.
func (in *Input) float(f *FloatRange) float64 {
	word := in.word(int(f.Width / 8))
	raw, fraction := math.Float64frombits(word), float64(word)/math.Exp2(float64(f.Width))
	if f.Width == 32 {
		raw = float64(math.Float32frombits(uint32(word)))
	}
	for _, x := range [...]float64{raw, f.Between(fraction), f.Min + math.Abs(raw), f.Max - math.Abs(raw)} {
		if word != 0 && f.Contains(f.Round(x)) {
			return f.Round(x)
		}
	}
	return f.NearZero()
}

// length reads a length from lo to hi. It exceeds lo by no more than the bytes that are left.
func (in *Input) length(lo, hi int) int {
	extra := 0
	if lo < hi {
		extra = int(in.word(1))
		if extra == math.MaxUint8 {
			extra += int(in.word(3))
		}
		if extra > hi-lo {
			extra %= hi - lo + 1
		}
	}
	n := lo + min(extra, len(in.data))
	if in.noise != nil {
		n += extra % 8
	}
	in.spent += n
	return n
}

// text reads a length, then that many bytes of UTF-8, and three more for each character
// that is required. A character that is not in letters selects one that is.
func (in *Input) text(letters *alphabet.Set, lo, hi int) string {
	n := in.length(lo, hi)
	size := n + (utf8.UTFMax-1)*lo
	if in.noise == nil {
		size = min(size, len(in.data))
	}
	// The runtime decodes, because it has no coverage counters. Each new path through a loop
	// of ours would add an input to the fuzzer's corpus, and so thin out the search.
	runes := []rune(string(in.raw(size)))
	runes = runes[:min(n, len(runes))]
	for i := 0; letters != alphabet.All && i < len(runes); i++ {
		if !letters.Has(runes[i]) {
			runes[i] = letters.At(int(runes[i]) % letters.Len())
		}
	}
	return string(runes) + simplestText(letters, max(lo-len(runes), 0))
}

type inputParts struct{ in *Input }

func (p inputParts) Number(n int) int { return int(p.in.integer(0, uint64(n-1), 0)) }

// Count keeps repeats short, since their sizes multiply when they nest.
func (p inputParts) Count(lo, hi int) int {
	const mostExtra = 15
	return p.in.length(lo, lo+min(hi-lo, mostExtra))
}

func (p inputParts) AppendText(dst []byte, letters *alphabet.Set, lo, hi int) []byte {
	if letters.Len() == 1 {
		return append(dst, simplestText(letters, p.in.length(lo, hi))...)
	}
	return append(dst, p.in.text(letters, lo, hi)...)
}
