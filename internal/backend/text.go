package backend

import (
	"errors"
	"math"
	"runtime"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/alphabet"
	"github.com/purehegel/purehegel/internal/cache"
	"github.com/purehegel/purehegel/internal/choice"
)

// A shared holds an engine handle that outlives cases, such as a string generator. Any
// number of goroutines may be using it when its cache drops it, so the collector frees it.
type shared[H any] struct{ handle H }

// share builds a handle, and frees it once the result is unreachable.
func share[H any](build func(*ffi.Context) (H, error), free func(*ffi.Context, H) error) (*shared[H], error) {
	c := ffi.NewContext()
	handle, err := build(c)
	if err = errors.Join(err, c.Free()); err != nil {
		return nil, err
	}
	result := &shared[H]{handle}
	runtime.AddCleanup(result, func(handle H) {
		_ = free(new(ffi.Context), handle) // There is nobody to tell of an error.
	}, handle)
	return result, nil
}

type stringGenerator = shared[ffi.StringGenerator]

func newStringGenerator(build func(*ffi.Context) (ffi.StringGenerator, error)) (*stringGenerator, error) {
	return share(build, (*ffi.Context).StringGeneratorFree)
}

func (s *Source) drawString(g *stringGenerator, buildErr error) (string, error) {
	if buildErr != nil {
		return "", buildErr
	}
	defer runtime.KeepAlive(g)
	return s.ctx.GenerateString(s.tc, g.handle)
}

// engineLength returns the engine's form of an upper bound on a length.
func engineLength(n uint64) uint64 {
	if n == choice.NoLimit {
		return math.MaxUint64
	}
	return n
}

// A drawable is a language that the engine can draw from. Every language is one.
type drawable interface {
	draw(*Source) (string, error)
}

type textKey struct {
	letters *alphabet.Set
	lo, hi  uint64
}

var textGenerators cache.Map[textKey, *stringGenerator]

func (s *Source) text(r *choice.Request) (string, error) {
	if r.Language != nil {
		return r.Language.(drawable).draw(s)
	}
	// Most strings of a case are like the one before, and comparing is quicker than the cache.
	if key := (textKey{r.Letters, r.Min, r.Max}); key != s.lastKey {
		g, err := textGenerators.Get(key, newTextGenerator)
		if err != nil {
			return "", err
		}
		s.lastKey, s.lastText = key, g
	}
	return s.drawString(s.lastText, nil)
}

func newTextGenerator(key textKey) (*stringGenerator, error) {
	set := key.letters
	spec := ffi.TextSpec{
		MinLen: key.lo, MaxLen: engineLength(key.hi),
		MinRune: uint32(set.At(0)), MaxRune: uint32(set.At(set.Len() - 1)),
	}
	// The engine is given the members or the gaps, whichever are fewer.
	if gaps := alphabet.All.Between(rune(spec.MinRune), rune(spec.MaxRune)).Without(set); gaps.Len() < set.Len() {
		spec.Exclude = gaps.String()
	} else {
		spec.Categories, spec.Include = []string{}, set.String()
	}
	return newStringGenerator(func(c *ffi.Context) (ffi.StringGenerator, error) { return c.StringGeneratorText(spec) })
}
