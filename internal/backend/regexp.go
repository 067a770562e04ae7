package backend

import (
	"sync"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/pyregex"
)

// A Regexp is the [choice.Language] of a regular expression's matches. Go composes them for
// every source but the engine.
type Regexp struct {
	pyregex.Pattern
	generator func() (*stringGenerator, error)
}

// NewRegexp returns the language of a pattern in Go's dialect. It does not need the engine
// to be loaded.
func NewRegexp(pattern string) (*Regexp, error) {
	translated, err := pyregex.Translate(pattern)
	if err != nil {
		return nil, err
	}
	return &Regexp{translated, sync.OnceValues(func() (*stringGenerator, error) {
		return newStringGenerator(func(c *ffi.Context) (ffi.StringGenerator, error) {
			return c.StringGeneratorRegex(translated.Python, true, 0) // The pattern spells out its alphabet.
		})
	})}, nil
}

func (r *Regexp) draw(s *Source) (string, error) { return s.drawString(r.generator()) }
