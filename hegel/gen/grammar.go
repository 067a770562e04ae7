package gen

import (
	"errors"
	"fmt"
	"strings"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/cache"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/stack"
)

// A GrammarGen generates the strings of a grammar.
type GrammarGen struct {
	spec grammarSpec
	site *stack.Frame // to blame if the engine, once it is loaded, turns down spec
	bad  *draw.Misuse
}

type grammarSpec struct {
	text, start string
	maxLen      int // 0 for the engine's default
}

// Grammar generates strings from a grammar in the syntax of the Lark parser, starting at
// the rule "start". It may import Lark's own files, such as common. The simplest is a
// short string. The text may have CRLF line ends and a byte-order mark.
func Grammar(lark string) GrammarGen {
	return GrammarGen{spec: grammarSpec{text: lark, start: "start"}, site: stack.Locate().Line}
}

// Start names the rule to start at.
func (g GrammarGen) Start(rule string) GrammarGen {
	g.spec.start, g.site = rule, stack.Locate().Line
	return g
}

// MaxLen sets the greatest number of characters. The default is 8,192.
func (g GrammarGen) MaxLen(n int) GrammarGen {
	const limit = 1 << 20
	if g.spec.maxLen, g.bad = n, nil; n < 1 || n > limit {
		g.bad = draw.Misusef("MaxLen(%d) of a grammar must be from 1 to the engine's limit of %d", n, limit)
	}
	return g
}

// Draw returns a value for the case t.
func (g GrammarGen) Draw(t *hegel.T) string { return drawn(t, g) }

var grammars cache.Map[grammarSpec, *draw.Shared[ffi.Grammar]]

func (g GrammarGen) draw(t *hegel.T) string {
	s := draw.Of(t)
	s.Misuse(g.bad)
	grammar, err := grammars.Get(g.spec, func(spec grammarSpec) (*draw.Shared[ffi.Grammar], error) {
		return draw.Share(spec.compile, (*ffi.Context).GrammarFree)
	})
	if err != nil {
		s.Misuse(&draw.Misuse{Site: g.site, Message: "this Grammar cannot be used: " + err.Error()})
	}
	return s.Sentence(grammar)
}

func (spec grammarSpec) compile(c *ffi.Context) (grammar ffi.Grammar, err error) {
	// Grammars come from files, as editors save them.
	builder, err := c.GrammarBuilderNew(strings.ReplaceAll(strings.TrimPrefix(spec.text, "\uFEFF"), "\r\n", "\n"))
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, c.GrammarBuilderFree(builder)) }()
	for i := 0; ; i++ {
		path, err := c.GrammarBuilderFile(builder, i)
		if errors.Is(err, ffi.ErrNotFound) {
			break
		}
		if err == nil {
			err = c.GrammarBuilderProvide(builder, i, nil) // nil is the engine's own copy
		}
		if err != nil {
			return 0, fmt.Errorf("importing %s: %w", path, err)
		}
	}
	return c.GrammarNew(builder, ffi.GrammarSpec{Start: &spec.start, MaxSize: uint64(spec.maxLen)})
}
