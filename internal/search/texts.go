package search

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/purehegel/purehegel/internal/alphabet"
	"github.com/purehegel/purehegel/internal/choice"
)

// texts makes the strings and byte slices of a case. It is the [choice.Parts] of a language.
type texts struct {
	*style
	lengths  *lengths
	integers *integers
	letters  letters
	count    int // how many strings the case has made
	// nesting and earlier belong to the current request.
	nesting int
	earlier []choice.Choice
	buffer  []byte
}

func (g *texts) begin() { g.letters.kind, g.count = unpickedLetters, 0 }

func (g *texts) start(r *choice.Request, earlier []choice.Choice) {
	if g.letters.kind == unpickedLetters {
		g.letters.style = g.style
		g.letters.pickStyle()
	}
	g.nesting, g.earlier = int(r.Nesting), earlier
	g.count++
}

func (g *texts) next(r *choice.Request, earlier []choice.Choice) (choice.Choice, error) {
	g.start(r, earlier)
	// Few strings are in a language by chance, and asking is slow. Its parts get their own tries.
	if r.Language == nil || g.sixteenths(6) {
		if text, ok := g.related(choice.Text, r.Language == nil); ok && utf8.ValidString(text) && r.Allows(choice.OfText(text)) {
			return choice.OfText(text), nil
		}
	}
	var err error
	if r.Language != nil {
		g.buffer, err = r.Language.Compose(g.buffer[:0], g)
	} else {
		lo, hi := r.Lengths()
		g.buffer = g.appendLetters(g.buffer[:0], r.Letters, g.lengths.next(lo, hi, g.nesting, maxCharacters), hi)
	}
	return choice.OfText(string(g.buffer)), err
}

// appendLetters appends n characters of set. To fit in what a sweep asks for, it may append
// more, but no more than most.
func (g *texts) appendLetters(dst []byte, set *alphabet.Set, n, most int) []byte {
	if g.sweep >= 0 && g.retries == 0 {
		wanted := g.letters.accented()
		if i := (g.sweep + g.count - 1) % sweeps; i < len(categories) {
			wanted = string(g.letters.inCategory(categories[i]))
		}
		if length := utf8.RuneCountInString(wanted); length <= most && set.HasAll(wanted) {
			rest := max(n-length, 0)
			before := g.below(rest + 1)
			return g.appendRandom(append(g.appendRandom(dst, set, before), wanted...), set, rest-before)
		}
	}
	return g.appendRandom(dst, set, n)
}

func (g *texts) appendRandom(dst []byte, set *alphabet.Set, n int) []byte {
	kind := g.letters.kind
	if g.retries > 0 {
		kind = mixedLetters
	}
	return g.letters.appendTo(dst, set, kind, n)
}

// related may return a string that is based on an earlier one of the given kind, or on
// constants. It need not be valid for the request. Unless free is true, few strings are, so it
// makes no long mixture.
func (g *texts) related(kind choice.Kind, free bool) (string, bool) {
	if g.sweep >= 0 || g.retries > 0 {
		return "", false
	}
	if g.sixteenths(g.reuse) {
		if c, ok := pickEarlier(g.style, g.earlier, kind); ok {
			return g.changed(c.Data), true
		}
	}
	if !g.sixteenths(g.literal) {
		return "", false
	}
	text := g.constant()
	switch roll := g.below(8); {
	case roll < 3 || !free && roll > 4:
		return text, true
	case roll == 3:
		return g.changed(text), true
	case roll == 4:
		return text + g.constant(), true
	case roll == 5:
		return g.noise() + text + g.noise(), true
	}
	joined := append(make([]byte, 0, 128), text...)
	for left := 1 + g.anyMagnitude(15); left > 0; left-- {
		switch g.below(8) {
		case 0:
			joined = append(joined, g.noise()...)
		case 1:
			joined = append(joined, text...)
		default:
			joined = append(joined, g.constant()...)
		}
	}
	return string(joined), true
}

// commonWords mean something special to many programs.
var commonWords = [...]string{
	"null", "nil", "true", "false", "NaN", "Inf", "-0", "0x1", "1e9", "1.0", "007", "%s", "%00", "\r\n", "..", "../", "//", "\\\"",
	"\\u0000", "&amp;", "--", "/*", "${a}", "{{", "[]", "{}", "''", " ", "\uFEFF", "a",
}

// constant returns a string of the code under test, a number as text, or a common word.
func (g *texts) constant() string {
	set := g.loadLiterals()
	if text, ok := pickLiteral(g.style, set.Strings, set.Own.Strings); ok && !g.oneIn(6) {
		return text
	}
	switch g.below(4) {
	case 0:
		return g.numeral()
	case 1:
		return g.noise()
	case 2:
		return g.letters.accented()
	default:
		return pick(g.style, commonWords[:])
	}
}

// numeral returns a number in decimal digits, which is often at the limit of some type.
func (g *texts) numeral() string {
	set := g.loadLiterals()
	if n, ok := pickLiteral(g.style, set.Integers, set.Own.Integers); ok && g.oneIn(3) {
		return strconv.FormatUint(uint64(max(n+g.nudge(), 0)), 10)
	}
	if g.oneIn(12) {
		return pick(g.style, []string{"18446744073709551615", "18446744073709551616"})
	}
	return strconv.FormatUint(g.integers.landmark(math.MaxUint64)+uint64(g.nudge()), 10)
}

// noise returns up to three characters.
func (g *texts) noise() string {
	var room [3 * utf8.UTFMax]byte
	return string(g.appendRandom(room[:0], alphabet.All, g.below(4)))
}

// changed returns text as it is, or with one small change.
func (g *texts) changed(text string) string {
	start := func() int {
		i := g.below(len(text) + 1)
		for i < len(text) && !utf8.RuneStart(text[i]) {
			i++
		}
		return i
	}
	at := start()
	_, width := utf8.DecodeRuneInString(text[at:])
	const long = 1024 // A string that is already long is not made longer.
	switch roll := g.below(16); {
	case roll == 0:
		return text[:at]
	case roll == 1:
		return text[at:]
	case roll == 2:
		return text[:at] + text[at+width:]
	case roll == 3:
		return strings.ToUpper(text)
	case roll == 4:
		other := start()
		return text[min(at, other):max(at, other)]
	case roll == 5:
		return text[:at] + g.noise() + text[at+width:]
	case roll > 9 || len(text) > long:
		return text
	case roll == 6:
		return text + text
	case roll == 7:
		return g.noise() + text
	default:
		return text + g.noise()
	}
}

// Number implements [choice.Parts].
func (g *texts) Number(n int) int { return g.below(n) }

// Count implements [choice.Parts].
func (g *texts) Count(lo, hi int) int {
	if hi-lo <= 3 {
		return lo + g.below(hi-lo+1)
	}
	g.nesting++ // Each repeat is shorter than the last, so that nested ones stay small.
	return g.lengths.next(lo, hi, g.nesting, maxElements)
}

// AppendText implements [choice.Parts].
func (g *texts) AppendText(dst []byte, set *alphabet.Set, lo, hi int) []byte {
	if hi > 1 {
		text, ok := g.related(choice.Text, set.Len() > smallAlphabet)
		if !ok && g.sweep%2 != 0 && set.Len() < 20 && set.Has('9') && g.oneIn(3) {
			text, ok = g.numeral(), true
		}
		if n := utf8.RuneCountInString(text); ok && lo <= n && n <= hi && utf8.ValidString(text) && set.HasAll(text) {
			return append(dst, text...)
		}
	}
	const short = 8
	n := lo + g.below(min(hi-lo, short)+1)
	if hi-lo > short {
		n = g.lengths.next(lo, hi, g.nesting+1, maxCharacters)
	}
	return g.appendLetters(dst, set, n, hi)
}

// edgeBytes are the bytes that binary formats treat specially. Two uniform bytes would take
// 65,536 tries to give a particular pair of them.
const edgeBytes = "\x00\x00\x00\x01\x01\x02\x03\x04\n \x7f\x80\x80\xfe\xff\xff\xff"

func (g *texts) nextBytes(r *choice.Request, earlier []choice.Choice) choice.Choice {
	g.start(r, earlier)
	lo, hi := r.Lengths()
	data := g.buffer[:0]
	if r.Role == choice.Tuning { // These bytes stand for random numbers.
		return choice.OfBytes(appendUniform(g.style, data, lo))
	}
	text, related := g.related(choice.Bytes, true)
	if related && lo <= len(text) && len(text) <= hi {
		return choice.Choice{Kind: choice.Bytes, Data: text}
	}
	n := g.lengths.next(lo, hi, g.nesting, maxCharacters)
	data = append(data, text...)
	switch kind := g.letters.kind; {
	case g.retries > 0 || kind == printable || kind == anyLetter || kind == mixedLetters && g.oneIn(2):
		data = appendUniform(g.style, data, n)
	case kind == awkward || kind == mixedLetters || kind == syntax && g.oneIn(2):
		for len(data) < n {
			data = g.appendBinary(data)
		}
	default:
		data = g.appendRandom(data, alphabet.All, n)
	}
	g.buffer = data
	return choice.OfBytes(data[:n])
}

// appendBinary appends what binary formats hold: an edge byte, any byte, or a constant.
func (g *texts) appendBinary(dst []byte) []byte {
	if g.sixteenths(g.literal / 2) {
		set := g.loadLiterals()
		if n, ok := pickLiteral(g.style, set.Integers, set.Own.Integers); ok {
			size := 1
			for size < 8 && uint64(n)>>(8*size) != 0 {
				size *= 2
			}
			if g.oneIn(2) {
				return binary.LittleEndian.AppendUint64(dst, uint64(n))[:len(dst)+size]
			}
			return binary.BigEndian.AppendUint64(dst, uint64(n)<<(64-8*size))[:len(dst)+size]
		}
	}
	if g.oneIn(8) {
		return append(dst, byte(g.word()))
	}
	return append(dst, edgeBytes[g.below(len(edgeBytes))])
}

func appendUniform(s *style, dst []byte, n int) []byte {
	end := len(dst) + n
	for len(dst) < end {
		dst = binary.LittleEndian.AppendUint64(dst, s.word())
	}
	return dst[:end]
}

// uniformText answers a request for Text or Bytes that has few answers, in no style.
func uniformText(s *style, r *choice.Request) (choice.Choice, error) {
	parts := uniformParts{s}
	lo, hi := r.Lengths()
	switch {
	case r.Kind == choice.Bytes:
		return choice.OfBytes(appendUniform(s, nil, parts.Count(lo, hi))), nil
	case r.Language != nil:
		text, err := r.Language.Compose(nil, parts)
		return choice.OfText(string(text)), err
	default:
		return choice.OfText(string(parts.AppendText(nil, r.Letters, lo, hi))), nil
	}
}

type uniformParts struct{ *style }

func (p uniformParts) Number(n int) int     { return p.below(n) }
func (p uniformParts) Count(lo, hi int) int { return lo + p.below(hi-lo+1) }

func (p uniformParts) AppendText(dst []byte, set *alphabet.Set, lo, hi int) []byte {
	for range p.Count(lo, hi) {
		dst = utf8.AppendRune(dst, set.At(p.below(set.Len())))
	}
	return dst
}
