package gen

import (
	"regexp"
	"sync"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/cache"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/pyregex"
)

// engineStrings generates from an engine-side generator, which it builds at the first
// draw, when the engine is sure to be loaded.
func engineStrings(what string, build func(*ffi.Context) (ffi.StringGenerator, error)) Generator[string] {
	shared := sync.OnceValues(func() (*draw.Strings, error) { return draw.Share(build, (*ffi.Context).StringGeneratorFree) })
	return function[string](func(t *hegel.T) string {
		s := draw.Of(t)
		g, err := shared()
		if err != nil {
			s.Misusef("the engine cannot generate %s: %v", what, err)
		}
		return s.String(g)
	})
}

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

func newRegexp(pattern string) (Generator[string], error) {
	translated, err := pyregex.Translate(pattern)
	if err != nil {
		return nil, err
	}
	g := engineStrings("this Regexp", func(c *ffi.Context) (ffi.StringGenerator, error) {
		return c.StringGeneratorRegex(translated.Python, true, 0) // the pattern spells out its alphabet
	})
	if !translated.Recheck {
		return g, nil
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	re.Longest()
	return Filter(g, func(s string) bool {
		match := re.FindStringIndex(s)
		return match != nil && match[0] == 0 && match[1] == len(s)
	}), nil
}

// A DomainGen generates domain names.
type DomainGen struct {
	maxLen int
	bad    *draw.Misuse
}

// Domain generates domain names of up to 253 characters, in mixed case, with real
// top-level domains. The simplest is "a.AC".
func Domain() DomainGen { return DomainGen{maxLen: 253} }

// MaxLen sets the greatest length, from 4 to 255. Under a short one, some names are a
// top-level domain alone.
func (DomainGen) MaxLen(n int) DomainGen {
	if n < 4 || n > 255 {
		return DomainGen{bad: draw.Misusef("MaxLen(%d) of a domain name must be from 4 to 255", n)}
	}
	return DomainGen{maxLen: n}
}

// Draw returns a value for the case t.
func (g DomainGen) Draw(t *hegel.T) string { return drawn(t, g) }

var domains cache.Map[int, Generator[string]]

func (g DomainGen) draw(t *hegel.T) string {
	draw.Of(t).Misuse(g.bad)
	names, _ := domains.Get(g.maxLen, func(maxLen int) (Generator[string], error) {
		return engineStrings("domain names", func(c *ffi.Context) (ffi.StringGenerator, error) {
			return c.StringGeneratorDomain(uint64(maxLen))
		}), nil
	})
	return names.draw(t)
}

// Email generates addresses that [net/mail] accepts, of up to 254 characters, with every
// symbol that RFC 5322 allows unquoted. The simplest is "0@a.AC".
func Email() Generator[string] {
	// The engine's own generator rejects the whole case on one draw in six.
	const atom = "[0-9A-Za-z!#$%&'*+/=?^_`{|}~-]{1,20}"
	return function[string](func(t *hegel.T) string {
		return within(t, spanParts, func(*draw.Stream) string {
			local := Regexp(atom + `(?:\.` + atom + `){0,2}`).draw(t)
			return local + "@" + Domain().MaxLen(189).draw(t)
		})
	})
}

var urls = sync.OnceValue(func() Generator[string] { return engineStrings("URLs", (*ffi.Context).StringGeneratorURL) })

// URL generates HTTP and HTTPS URLs that [net/url] accepts, with ports, escapes and
// fragments. The simplest is "http://a.AC/".
func URL() Generator[string] { return urls() }
