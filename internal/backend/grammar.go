package backend

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/cache"
	"github.com/purehegel/purehegel/internal/choice"
)

// A GrammarSpec is a grammar in Lark's syntax, with the rule to start at.
type GrammarSpec struct {
	Text, Start string
	// MaxLen is the most characters in a sentence, or 0 for the engine's default.
	MaxLen int
}

// A Grammar is the [choice.Language] of a grammar's sentences. Only the engine can make or
// recognize them.
type Grammar struct {
	compiled *shared[ffi.Grammar]
	// judged holds the answers of Contains, by the hash of the text. Shrinking asks the same many times.
	judged cache.Map[[sha256.Size]byte, bool]
}

// NewGrammar compiles spec.
func NewGrammar(spec GrammarSpec) (*Grammar, error) {
	compiled, err := share(spec.compile, (*ffi.Context).GrammarFree)
	return &Grammar{compiled: compiled}, err
}

func (spec GrammarSpec) compile(c *ffi.Context) (grammar ffi.Grammar, err error) {
	// Grammars come from files, which editors may save with a byte-order mark and CRLF.
	builder, err := c.GrammarBuilderNew(strings.ReplaceAll(strings.TrimPrefix(spec.Text, "\uFEFF"), "\r\n", "\n"))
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
			err = c.GrammarBuilderProvide(builder, i, nil) // nil selects the engine's own copy.
		}
		if err != nil {
			return 0, fmt.Errorf("importing %s: %w", path, err)
		}
	}
	return c.GrammarNew(builder, ffi.GrammarSpec{Start: &spec.Start, MaxSize: uint64(spec.MaxLen)})
}

func (g *Grammar) draw(s *Source) (string, error) {
	defer runtime.KeepAlive(g.compiled)
	return s.ctx.GenerateGrammar(s.tc, g.compiled.handle, 0) // 0 selects the size that it was built with.
}

// Compose implements [choice.Language]. parts gives only a seed for the engine, of which 0
// stands for the simplest sentence.
func (g *Grammar) Compose(dst []byte, parts choice.Parts) ([]byte, error) {
	r := &choice.Request{Kind: choice.Text, Language: g}
	if seed := parts.Number(math.MaxInt32); seed != 0 {
		c, err := Sample(uint64(seed), r)
		return append(dst, c.Data...), err
	}
	c, err := simplest(r)
	return append(dst, c.Data...), err
}

// Contains implements [choice.Language]. It asks whether the engine can replay text.
func (g *Grammar) Contains(text string) bool {
	contained, err := g.judged.Get(sha256.Sum256([]byte(text)), func([sha256.Size]byte) (bool, error) { return g.replays(text) })
	return contained && err == nil
}

func (g *Grammar) replays(text string) (contained bool, err error) {
	s := quietSession()
	defer s.Close()
	record := choice.Record{Choices: []choice.Choice{choice.OfText(text)}}
	err = s.drive(plan{blob: record.Blob()}, func(source *Source) Status {
		drawn, err := g.draw(source)
		contained = err == nil && drawn == text
		return Stop
	})
	return contained, err
}

// Size implements [choice.Language].
func (*Grammar) Size() float64 { return math.Inf(1) }
