package gen

import (
	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/backend"
	"github.com/purehegel/purehegel/internal/cache"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/stack"
)

// A GrammarGen generates the strings of a grammar.
type GrammarGen struct {
	spec backend.GrammarSpec
	site *stack.Frame // to blame if the engine, once it is loaded, turns down spec
	bad  *draw.Misuse
}

// Grammar generates strings from a grammar in the syntax of the Lark parser, starting at
// the rule "start". It may import Lark's own files, such as common. The simplest is a
// short string. The text may have CRLF line ends and a byte-order mark.
// It is the only generator that needs the engine.
func Grammar(lark string) GrammarGen {
	return GrammarGen{spec: backend.GrammarSpec{Text: lark, Start: "start"}, site: stack.Line()}
}

// Start names the rule to start at.
func (g GrammarGen) Start(rule string) GrammarGen {
	g.spec.Start, g.site = rule, stack.Line()
	return g
}

// MaxLen sets the greatest number of characters. The default is 8,192.
func (g GrammarGen) MaxLen(n int) GrammarGen {
	const limit = 1 << 20
	g.spec.MaxLen, g.bad = n, nil
	if n < 1 || n > limit {
		g.bad = draw.Misusef("MaxLen(%d) of a grammar must be from 1 to the engine's limit of %d", n, limit)
	}
	return g
}

// Draw returns a value for the case t.
func (g GrammarGen) Draw(t *hegel.T) string { return drawn(t, g) }

var grammars cache.Map[backend.GrammarSpec, *backend.Grammar]

func (g GrammarGen) draw(t *hegel.T) string {
	s := draw.Of(t)
	s.Misuse(g.bad)
	if absence := s.NoEngine(); absence != nil {
		s.Misuse(&draw.Misuse{Site: g.site, Message: backend.Missing("Grammar", absence).Error()})
	}
	grammar, err := grammars.Get(g.spec, backend.NewGrammar)
	if err != nil {
		s.Misuse(&draw.Misuse{Site: g.site, Message: "this Grammar cannot be used: " + err.Error()})
	}
	return s.Choose(choice.Request{Kind: choice.Text, Role: choice.Sentence, Language: grammar}).Data
}
