package draw

import (
	"errors"
	"math"
	"math/bits"
	"runtime"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/alphabet"
	"github.com/purehegel/purehegel/internal/cache"
	"github.com/purehegel/purehegel/internal/steer"
)

// MaxTextLen is the most bytes or characters that one draw may be required to have.
// The engine would abort the process over an allocation that it cannot make.
const MaxTextLen = 1 << 24

// A plan makes bytes or text no more than this much longer than their minimum.
const maxTextStretch = 1 << 20

// A Shared holds an engine handle that outlives cases, such as a string generator. Any
// number of goroutines may be using it when its cache drops it, so the collector frees it.
type Shared[H any] struct{ handle H }

// Share builds a handle, and frees it once the result is unreachable.
func Share[H any](build func(*ffi.Context) (H, error), free func(*ffi.Context, H) error) (*Shared[H], error) {
	c := ffi.NewContext()
	handle, err := build(c)
	if err = errors.Join(err, c.Free()); err != nil {
		return nil, err
	}
	shared := &Shared[H]{handle}
	runtime.AddCleanup(shared, func(handle H) {
		_ = free(new(ffi.Context), handle) // a NULL context, as nobody could read a message
	}, handle)
	return shared, nil
}

// Strings is an engine-side generator of strings.
type Strings = Shared[ffi.StringGenerator]

// String draws from g.
func (s *Stream) String(g *Strings) string {
	defer runtime.KeepAlive(g)
	return Unguided(s, func(c *ffi.Context, tc ffi.TestCase) (string, error) { return c.GenerateString(tc, g.handle) })
}

// Sentence draws from a grammar.
func (s *Stream) Sentence(g *Shared[ffi.Grammar]) string {
	defer runtime.KeepAlive(g)
	return Unguided(s, func(c *ffi.Context, tc ffi.TestCase) (string, error) {
		return c.GenerateGrammar(tc, g.handle, 0) // 0 is the size that g was built with
	})
}

// stretchText narrows the bounds of a length as the plan says, to one of a few ranges
// so that the generators for them stay cached.
func (s *Stream) stretchText(lo, hi int) (int, int) {
	if s.stretched {
		return lo, hi
	}
	length, picked := s.plan.Length(lo, hi, maxTextStretch)
	if !picked {
		return lo, hi
	}
	if length == hi {
		return hi, hi
	}
	grain := 1 << max(0, bits.Len(uint(length))-3)
	return max(lo, length/grain*grain), min(hi, length/grain*grain+grain-1)
}

// engineLength gives the engine's value for an unbounded length.
func engineLength(n int) uint64 {
	if n == steer.Unstated {
		return math.MaxUint64
	}
	return uint64(n)
}

// Bytes draws from lo to hi bytes. The simplest are few and zero.
func (l *Locked) Bytes(lo, hi int) []byte {
	s := l.stream()
	if s.tape == nil {
		from, to := s.stretchText(lo, hi)
		if v, err := s.ctx.GenerateBytes(s.tc, uint64(from), engineLength(to)); s.ok(err) {
			return v
		}
	}
	return s.tape.Bytes(lo, hi)
}

type textKey struct {
	set     *alphabet.Set
	letters steer.Letters
	lo, hi  int
}

var texts cache.Map[textKey, *Strings]

// Text draws from lo to hi characters of set, which is not empty.
func (l *Locked) Text(set *alphabet.Set, lo, hi int) string {
	s := l.stream()
	if s.tape == nil {
		key := textKey{set: set, letters: s.plan.Letters()}
		key.lo, key.hi = s.stretchText(lo, hi)
		var v string
		g, err := texts.Get(key, buildText)
		if err == nil {
			v, err = s.ctx.GenerateString(s.tc, g.handle)
			runtime.KeepAlive(g)
		}
		if s.ok(err) {
			return v
		}
	}
	return s.tape.Text(set, lo, hi)
}

func buildText(key textKey) (*Strings, error) {
	set := narrow(key.set, key.letters)
	spec := ffi.TextSpec{
		MinLen: uint64(key.lo), MaxLen: engineLength(key.hi),
		MinRune: uint32(set.At(0)), MaxRune: uint32(set.At(set.Len() - 1)),
	}
	// Spell out the members or the gaps, whichever are fewer.
	if gaps := alphabet.All.Between(rune(spec.MinRune), rune(spec.MaxRune)).Without(set); gaps.Len() < set.Len() {
		spec.Exclude = gaps.String()
	} else {
		spec.Categories, spec.Include = []string{}, set.String()
	}
	return Share(func(c *ffi.Context) (ffi.StringGenerator, error) { return c.StringGeneratorText(spec) },
		(*ffi.Context).StringGeneratorFree)
}

// narrow returns the part of set that letters names, or all of it if that is too little.
func narrow(set *alphabet.Set, letters steer.Letters) *alphabet.Set {
	if part := set.Without(alphabet.All.Without(alphabet.Of(steer.Parts[letters]))); part.Len() >= 2 {
		return part
	}
	return set
}

// Edgy draws whether n bytes are to be made of edge values, or if there are none, whether
// they are empty and not nil. Such bytes may not shrink to the very least, so a search makes
// none until it has had the time to find what needs no such help.
func (l *Locked) Edgy(n int) bool {
	const patience = 24
	s := l.stream()
	if n == 0 {
		return s.boolean(0.5, false, false)
	}
	return s.boolean(0.3, false, 0 < s.c.Age && s.c.Age < patience)
}
