package gen

import (
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/gosrc"
	"github.com/purehegel/purehegel/internal/journal"
)

// Source generates a source of random numbers for code that takes one. Each number is a
// draw of the case and shrinks, though not always to the very least. The source is good
// until the case ends. A report gives the numbers that were used, as a [Playback]. The
// simplest makes IntN return 0.
func Source() Generator[rand.Source] {
	return random[rand.Source]{wrap: func(s rand.Source) rand.Source { return s }}
}

// Rand is [Source] as a [*rand.Rand].
func Rand() Generator[*rand.Rand] { return random[*rand.Rand]{rand.New, "rand.New", "math/rand/v2"} }

type random[V any] struct {
	wrap          func(rand.Source) V
	call, imports string // the name of wrap in source, and its package
}

func (g random[V]) draw(t *hegel.T) V { return g.wrap(newSource(t)) }

func (g random[V]) Draw(t *hegel.T) V {
	var source *source
	look := draw.Look[V]{Show: func(V) *journal.Shown {
		if source == nil {
			return nil // The value came from an example.
		}
		wrap := func(playback any) any { return g.wrap(playback.(rand.Source)) }
		return &journal.Shown{Later: source.playback, Call: g.call, Import: g.imports, Wrap: wrap}
	}}
	return draw.Value(draw.Of(t), &look, func() V {
		source = newSource(t)
		return g.wrap(source)
	})
}

type source struct {
	s *draw.Stream

	mu    sync.Mutex
	used  []uint64 // if the case is captured
	zeros int      // in a row
	spare rand.PCG
}

func newSource(t *hegel.T) *source {
	s := draw.Of(t)
	s.LeaveOpen()
	return &source{s: s}
}

func (r *source) Uint64() uint64 {
	// Bytes are uniform from every source, and integers are not.
	drawn := r.s.Choose(choice.Request{Kind: choice.Bytes, Role: choice.Tuning, Min: 8, Max: 8})
	n := binary.BigEndian.Uint64([]byte(drawn.Data))
	r.mu.Lock()
	defer r.mu.Unlock()
	// Given 0, package rand would draw again for ever, but it turns simplest into 0. The user's own
	// code may also draw until it gets some number, so a long run of zeros is broken off.
	const simplest, patience = 1 << 32, 1000
	r.zeros++
	switch {
	case n != 0:
		r.zeros = 0
	case r.zeros <= patience:
		n = simplest
	default:
		n = r.spare.Uint64()
	}
	if r.s.Case().Capture {
		r.used = append(r.used, n)
	}
	return n
}

func (r *source) playback() any {
	r.mu.Lock()
	defer r.mu.Unlock()
	return &Playback{Numbers: slices.Clone(r.used)}
}

func (*source) Describe(gosrc.Opaque) string { return "gen.Source()" }

// A Playback is a [rand.Source] that gives Numbers, and then fixed pseudo-random ones. It
// is how a report writes a [Source].
type Playback struct {
	Numbers []uint64
	rest    *rand.PCG
}

// Uint64 returns the next number.
func (p *Playback) Uint64() uint64 {
	if len(p.Numbers) > 0 {
		n := p.Numbers[0]
		p.Numbers = p.Numbers[1:]
		return n
	}
	if p.rest == nil {
		p.rest = rand.NewPCG(0, 0)
	}
	return p.rest.Uint64()
}

// ErrRead is the error of a [ShortReader] that fails.
var ErrRead = errors.New("generated read error")

// A ShortReader is an [io.Reader] that does what the interface allows and callers forget.
// [Reader] generates them.
type ShortReader struct {
	// Data is what is left to read.
	Data []byte
	// Sizes limit the reads in turn, over and over. Each must be positive. With none, reads are full.
	Sizes []int
	// Eager is whether the error comes along with the last bytes.
	Eager bool
	// Fails is whether that error is [ErrRead], and not [io.EOF].
	Fails bool

	reads int
}

// Read reads the next part of Data.
func (r *ShortReader) Read(p []byte) (int, error) {
	if len(r.Sizes) > 0 {
		p = p[:min(len(p), r.Sizes[r.reads%len(r.Sizes)])]
		r.reads++
	}
	done := len(r.Data) == 0
	n := copy(p, r.Data)
	r.Data = r.Data[n:]
	switch {
	case !done && (len(r.Data) > 0 || !r.Eager):
		return n, nil
	case r.Fails:
		return n, ErrRead
	default:
		return n, io.EOF
	}
}

// A ReaderGen generates readers.
type ReaderGen struct {
	data    []byte
	mayFail bool
}

// Reader generates readers of data that make short reads, down to one byte, and that may
// return io.EOF along with the last bytes. The simplest behaves like a [bytes.Reader].
func Reader(data []byte) ReaderGen { return ReaderGen{data: data} }

// MayFail makes about half of the readers fail with [ErrRead], at any point in the data.
func (g ReaderGen) MayFail() ReaderGen { return ReaderGen{g.data, true} }

// Draw returns a value for the case t.
func (g ReaderGen) Draw(t *hegel.T) *ShortReader { return drawn(t, g) }

func (g ReaderGen) draw(t *hegel.T) *ShortReader {
	return within(t, spanParts, func(s *draw.Stream) *ShortReader {
		r := &ShortReader{Data: g.data, Eager: s.Bool(0.5)}
		if sizes := SliceOf(Range(1, max(1, len(g.data)))).MaxLen(8).draw(t); len(sizes) > 0 {
			r.Sizes = sizes
		}
		if g.mayFail {
			r.Fails = s.Bool(0.5)
			at := s.Int(0, int64(len(g.data)))
			if r.Fails {
				r.Data = g.data[:at]
			}
		}
		return r
	})
}
