package gen

import (
	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/backend"
	"github.com/purehegel/purehegel/internal/cache"
	"github.com/purehegel/purehegel/internal/draw"
)

var regexps cache.Map[string, Generator[string]]

// Regexp generates valid UTF-8 that matches pattern in full, in the dialect of package
// [regexp]. A pattern that can match nothing is a usage error. The simplest is a short match.
func Regexp(pattern string) Generator[string] {
	g, err := regexps.Get(pattern, newRegexp)
	if err != nil {
		return invalid[string]("Regexp(%q): %v", pattern, err)
	}
	return g
}

type matches struct{ language *backend.Regexp }

func (g matches) Draw(t *hegel.T) string { return drawnSingle(t, g) }
func (g matches) draw(t *hegel.T) string { return draw.Of(t).Member(g.language) }

func newRegexp(pattern string) (Generator[string], error) {
	language, err := backend.NewRegexp(pattern)
	if err != nil {
		return nil, err
	}
	g := matches{language}
	if language.Recheck {
		return Filter(g, language.Matches), nil
	}
	return g, nil
}
