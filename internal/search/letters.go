package search

import (
	"unicode"
	"unicode/utf8"

	"github.com/purehegel/purehegel/internal/alphabet"
)

// A letterStyle is a way to pick characters.
type letterStyle uint8

const (
	unpickedLetters letterStyle = iota
	printable                   // ASCII
	wordLetters                 // lower-case ASCII
	syntax                      // the characters of one kind of syntax
	awkward
	anyCategory // a Unicode category, and then a character of it
	anyLetter   // uniformly from the alphabet
	fewLetters  // the same two to four throughout the case, so that they repeat and strings collide
	mixedLetters
)

var letterStyles = [...]letterStyle{
	printable, printable, wordLetters, syntax, syntax, syntax, syntax, awkward, anyCategory, anyLetter,
	fewLetters, fewLetters, mixedLetters, mixedLetters, mixedLetters, mixedLetters,
}

// syntaxes are small alphabets. A token of two or three particular characters comes up only in one.
var syntaxes = [...]string{
	"\t\n\r !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~0a", "\t\n\r a", "\"'\\`an", "./\\:a", "()[]{},a", "+-.019e_x", "%&=?#/:@2a",
	"<>/!-&;a", "/*#-\na", "${}%*?[]a", "\",\n\r; a", ":=-# \na1", "aAzZ_- 0", "0123456789",
}

// awkwardLetters are the limits of each encoded width, and characters that are invisible,
// combine, break lines, or change their width with their case.
var awkwardLetters = []rune("\x00a\x7f\u0080\u0085\u00a0\u00df\u00e9\u00ff\u0130\u0131\u017f\u01c5\u023a\u0301\u03a3\u07ff\u0800\u1e9e" +
	"\u200b\u200d\u2028\u202e\u212a\u3000\ud7ff\ue000\ufb01\ufeff\ufffd\uffff\U00010000\U0001f600\U0010ffff")

// categories are the Unicode categories that valid UTF-8 can hold.
var categories = [...]*unicode.RangeTable{
	unicode.Lu, unicode.Ll, unicode.Lt, unicode.Lm, unicode.Lo, unicode.Mn, unicode.Mc, unicode.Me, unicode.Nd, unicode.Nl,
	unicode.No, unicode.Pc, unicode.Pd, unicode.Ps, unicode.Pe, unicode.Pi, unicode.Pf, unicode.Po, unicode.Sm, unicode.Sc,
	unicode.Sk, unicode.So, unicode.Zs, unicode.Zl, unicode.Zp, unicode.Cc, unicode.Cf, unicode.Co, unicode.Cn,
}

// letters picks the characters of a case.
type letters struct {
	*style
	kind   letterStyle
	syntax string
	// few holds the characters of the style fewLetters, and fewSeed picks those of an alphabet
	// that lacks them.
	few     [4]rune
	fewSeed uint64
	fewLen  int
}

func (g *letters) pickStyle() {
	g.kind, g.syntax = pick(g.style, letterStyles[:]), pick(g.style, syntaxes[:])
	if g.kind == fewLetters {
		g.fewSeed, g.fewLen = g.word(), 2+g.below(len(g.few)-1)
		for i := range g.fewLen {
			g.few[i] = g.next(alphabet.All, pick(g.style, []letterStyle{wordLetters, mixedLetters}))
		}
	}
}

var (
	printableLetters = alphabet.All.Between(' ', '~').String()
	lowerCaseLetters = alphabet.All.Between('a', 'z').String()
)

// ascii returns the characters of a style that picks evenly among some of ASCII, or else "".
func (g *letters) ascii(kind letterStyle) string {
	switch kind {
	case printable:
		return printableLetters
	case wordLetters:
		return lowerCaseLetters
	case syntax:
		return g.syntax
	default:
		return ""
	}
}

// An alphabet this small needs no help to show all its characters.
const smallAlphabet = 64

// appendTo appends n characters of set in the given style.
func (g *letters) appendTo(dst []byte, set *alphabet.Set, kind letterStyle, n int) []byte {
	if set.Len() <= smallAlphabet && kind != fewLetters {
		for range n {
			dst = utf8.AppendRune(dst, set.At(g.below(set.Len())))
		}
		return dst
	}
	for n > 0 {
		// A mixed style changes after a few characters, and now and then repeats one.
		run, runKind, repeated := n, kind, false
		if kind == mixedLetters {
			word := g.word()
			run, runKind, repeated = min(n, 1+int(word%4)+n/16), letterStyles[word>>8%10], word>>2%8 == 0
		}
		n -= run
		switch chars := g.ascii(runKind); {
		case repeated:
			for r := g.next(set, runKind); run > 0; run-- {
				dst = utf8.AppendRune(dst, r)
			}
		case chars != "" && set == alphabet.All:
			for range run {
				dst = append(dst, chars[g.below(len(chars))])
			}
		case runKind == anyCategory && set == alphabet.All:
			// A few characters in a row have one category, as the letters of a word do.
			const word = 4
			for ; run > 0; run -= word {
				category := pick(g.style, categories[:])
				for range min(run, word) {
					dst = utf8.AppendRune(dst, g.inCategory(category))
				}
			}
		default:
			for range run {
				dst = utf8.AppendRune(dst, g.next(set, runKind))
			}
		}
	}
	return dst
}

// next returns a character of set in the given style.
func (g *letters) next(set *alphabet.Set, kind letterStyle) rune {
	if kind == fewLetters {
		i := g.below(g.fewLen)
		if set == alphabet.All || set.Has(g.few[i]) {
			return g.few[i]
		}
		return set.At(int(g.fewSeed >> (8 * i) % uint64(set.Len())))
	}
	if set.Len() > smallAlphabet {
		if r := g.inStyle(kind); r >= 0 && (set == alphabet.All || set.Has(r)) {
			return r
		}
	}
	return set.At(g.below(set.Len()))
}

// inStyle returns a character that is no surrogate, or -1 for any character at all.
func (g *letters) inStyle(kind letterStyle) rune {
	if kind == mixedLetters {
		kind = pick(g.style, letterStyles[:10])
	}
	if chars := g.ascii(kind); chars != "" {
		return rune(chars[g.below(len(chars))])
	}
	switch kind {
	case awkward:
		return pick(g.style, awkwardLetters)
	case anyCategory:
		return g.inCategory(pick(g.style, categories[:]))
	default:
		return -1
	}
}

func (g *letters) inCategory(table *unicode.RangeTable) rune {
	var r unicode.Range32
	if i := g.below(len(table.R16) + len(table.R32)); i < len(table.R16) {
		r = unicode.Range32{Lo: uint32(table.R16[i].Lo), Hi: uint32(table.R16[i].Hi), Stride: uint32(table.R16[i].Stride)}
	} else {
		r = table.R32[i-len(table.R16)]
	}
	return rune(r.Lo + r.Stride*uint32(g.upTo(uint64((r.Hi-r.Lo)/r.Stride))))
}

// accented returns a letter and a common accent that combines with it.
func (g *letters) accented() string {
	return pick(g.style, []string{"e\u0301", "a\u0300", "o\u0302", "n\u0303", "u\u0308", "A\u030a", "c\u0327", "E\u0301"})
}
