package gen

import (
	"unicode"
	"unicode/utf8"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/gosrc"
	"github.com/purehegel/purehegel/internal/journal"
)

// A StringGen generates strings. Alphabet, Categories and In each add to the characters
// that are allowed; with none of them, all are. Except and ExceptIn always win.
type StringGen struct {
	lengths lengths
	letters letters
	invalid bool
}

// String generates valid UTF-8, with lengths in runes as for [SliceOf]. The empty string,
// NUL, newlines and characters of every encoded width turn up. The simplest is "", or
// MinLen of the simplest character, which is '0' if that is allowed.
func String() StringGen { return StringGen{lengths: anyLength} }

// MinLen sets the least number of runes.
func (g StringGen) MinLen(n int) StringGen {
	g.lengths = g.lengths.min(n)
	return g
}

// MaxLen sets the greatest number of runes.
func (g StringGen) MaxLen(n int) StringGen {
	g.lengths = g.lengths.max(n)
	return g
}

func (g StringGen) with(l letters) StringGen {
	g.letters = l
	return g
}

// Alphabet allows the characters of chars.
func (g StringGen) Alphabet(chars string) StringGen { return g.with(g.letters.chars(chars, false)) }

// Categories allows Unicode categories, such as "L" or "Nd".
func (g StringGen) Categories(names ...string) StringGen { return g.with(g.letters.categories(names)) }

// In allows the characters of tables, such as [unicode.Greek] or [ASCII]. A table is known
// by its address, so keep your own in a variable.
func (g StringGen) In(tables ...*unicode.RangeTable) StringGen {
	return g.with(g.letters.tables(tables, false))
}

// Except rules out the characters of chars.
func (g StringGen) Except(chars string) StringGen { return g.with(g.letters.chars(chars, true)) }

// ExceptIn rules out the characters of tables, such as [unicode.Cc].
func (g StringGen) ExceptIn(tables ...*unicode.RangeTable) StringGen {
	return g.with(g.letters.tables(tables, true))
}

// ASCII is the table of the first 128 characters, for In.
var ASCII = &unicode.RangeTable{R16: []unicode.Range16{{Lo: 0, Hi: unicode.MaxASCII, Stride: 1}}, LatinOffset: 1}

// InvalidUTF8 makes about half of the strings ill-formed: by a stray byte, or a sequence
// that is cut short, overlong or a surrogate. Each bad byte counts as a rune.
func (g StringGen) InvalidUTF8() StringGen {
	g.invalid = true
	return g
}

// Draw returns a value for the case t.
func (g StringGen) Draw(t *hegel.T) string {
	if s := draw.Of(t); s.IsPlain() && !g.invalid && g.lengths.bad == nil && g.letters.bad == nil {
		return s.TextAs(journal.ScalarOf[string](), g.letters.set(), g.lengths.lo, g.lengths.hi)
	}
	return drawn(t, g)
}

func (g StringGen) isSingle() bool { return !g.invalid }

func (g StringGen) draw(t *hegel.T) string {
	s := draw.Of(t)
	s.Misuse(g.lengths.bad)
	s.Misuse(g.letters.bad)
	text := s.Text(g.letters.set(), g.lengths.lo, g.lengths.hi)
	if g.invalid {
		return spoil(s, text)
	}
	return text
}

// illFormed holds byte sequences that are invalid between any two whole characters.
var illFormed = [...]string{"\x80", "\xff", "\xc2", "\xc0\x80", "\xe2\x82", "\xed\xa0\x80", "\xf0\x9f\x98", "\xf4\x90\x80\x80"}

// spoil may replace some characters of text with as many bad bytes.
func spoil(s *draw.Stream, text string) string {
	runes := []rune(text)
	spoiled, bad := s.Bool(0.6), illFormed[s.Index(choice.Branch, len(illFormed))]
	bad = bad[:min(len(bad), len(runes))]
	at := s.Index(choice.Value, len(runes)-len(bad)+1)
	if !spoiled {
		return text
	}
	return string(runes[:at]) + bad + string(runes[at+len(bad):])
}

// A RuneGen generates characters. Its methods are those of [StringGen].
type RuneGen struct{ letters letters }

// Rune generates any character but a surrogate. The simplest is '0', if that is allowed.
func Rune() RuneGen { return RuneGen{} }

// Alphabet allows the characters of chars.
func (g RuneGen) Alphabet(chars string) RuneGen { return RuneGen{g.letters.chars(chars, false)} }

// Categories allows Unicode categories, such as "L" or "Nd".
func (g RuneGen) Categories(names ...string) RuneGen { return RuneGen{g.letters.categories(names)} }

// In allows the characters of tables.
func (g RuneGen) In(tables ...*unicode.RangeTable) RuneGen {
	return RuneGen{g.letters.tables(tables, false)}
}

// Except rules out the characters of chars.
func (g RuneGen) Except(chars string) RuneGen { return RuneGen{g.letters.chars(chars, true)} }

// ExceptIn rules out the characters of tables.
func (g RuneGen) ExceptIn(tables ...*unicode.RangeTable) RuneGen {
	return RuneGen{g.letters.tables(tables, true)}
}

// Draw returns a value for the case t.
func (g RuneGen) Draw(t *hegel.T) rune {
	return draw.Value(draw.Of(t), &asCharacter, func() rune { return g.draw(t) })
}

// asCharacter tells a report what the type cannot, since a rune is an int32.
var asCharacter = draw.Look[rune]{Show: func(r rune) *journal.Shown { return &journal.Shown{Source: gosrc.OfRune(r), Copy: r} }}

func (RuneGen) isSingle() bool { return true }

func (g RuneGen) draw(t *hegel.T) rune {
	s := draw.Of(t)
	s.Misuse(g.letters.bad)
	r, _ := utf8.DecodeRuneInString(s.Text(g.letters.set(), 1, 1))
	return r
}

// A BytesGen generates byte slices.
type BytesGen struct{ lengths lengths }

// Bytes generates any bytes, with lengths and nils as for [SliceOf], but as one draw
// however many there are. Runs of 0x00, 0x80, 0xFF and small numbers turn up. The
// simplest is nil, or MinLen zeros.
func Bytes() BytesGen { return BytesGen{anyLength} }

// MinLen sets the least number of bytes.
func (g BytesGen) MinLen(n int) BytesGen { return BytesGen{g.lengths.min(n)} }

// MaxLen sets the greatest number of bytes.
func (g BytesGen) MaxLen(n int) BytesGen { return BytesGen{g.lengths.max(n)} }

// Draw returns a value for the case t.
func (g BytesGen) Draw(t *hegel.T) []byte {
	if s := draw.Of(t); s.IsPlain() && g.lengths.bad == nil {
		return s.ByteSliceAs(journal.ScalarOf[[]byte](), g.lengths.lo, g.lengths.hi)
	}
	return drawn(t, g)
}

func (g BytesGen) draw(t *hegel.T) []byte {
	s := draw.Of(t)
	s.Misuse(g.lengths.bad)
	return s.ByteSliceAs(nil, g.lengths.lo, g.lengths.hi)
}
