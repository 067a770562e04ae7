package shrink

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/purehegel/purehegel/internal/choice"
)

// A word is the string or the bytes in a slot, as symbols. A symbol is a byte or a letter, given
// by its rank, so that 0 is the simplest.
type word struct {
	slot
	isText  bool
	symbols []rune
}

func (w *word) read() {
	w.symbols = w.symbols[:0]
	if data := w.get().Data; w.isText {
		for _, letter := range data {
			w.symbols = append(w.symbols, letterRank(letter))
		}
	} else {
		for _, b := range []byte(data) {
			w.symbols = append(w.symbols, rune(b))
		}
	}
}

func (w *word) count() int { return len(w.symbols) }

// try tries the symbols of pieces, one after another.
func (w *word) try(pieces ...[]rune) bool {
	var data strings.Builder
	for _, piece := range pieces {
		data.Grow(len(piece))
		for _, symbol := range piece {
			if w.isText {
				data.WriteRune(letterOf(symbol))
			} else {
				data.WriteByte(byte(symbol))
			}
		}
	}
	improved := w.slot.try(choice.Choice{Kind: w.get().Kind, Data: data.String()})
	if improved {
		w.read()
	}
	return improved
}

// longWord is the length past which a word's symbols are first made equal, which spares many tries.
const longWord = 64

// lowerWord deletes runs of the symbols of a string or of bytes, and then lowers the rest.
func lowerWord(p slot) {
	w := &word{slot: p, isText: p.get().Kind == choice.Text}
	w.read()
	w.truncate()
	// Where only the size in bytes matters, plain letters read better than fewer wide ones.
	if size := len(w.get().Data); w.count() > 0 && !w.try(make([]rune, size)) && w.count() > longWord {
		if last, widest := w.symbols[w.count()-1], slices.Max(w.symbols); w.fill(last) || w.fill(widest) {
			w.truncate()
		}
		w.simplifyRuns()
	}
	w.s.inRuns(w.count, true, func(start, end int) bool {
		// Deleting one of several equal symbols in a row is the same as deleting the first.
		repeated := end == start+1 && start > 0 && w.symbols[start] == w.symbols[start-1]
		return !repeated && w.try(w.symbols[:start], w.symbols[end:])
	})
	w.simplifyRuns()
	if w.count() <= longWord {
		w.try(renamed(w.symbols))
	}
	w.lowerSymbols()
}

// truncate deletes from the end, which finds a least length in few tries.
func (w *word) truncate() {
	leastAccepted(uint64(w.count()), func(n uint64) bool { return int(n) >= w.count() || w.try(w.symbols[:n]) })
}

// fill tries a word of one symbol that is a little shorter.
func (w *word) fill(symbol rune) bool {
	width := 1
	if w.isText {
		width = utf8.RuneLen(letterOf(symbol))
	}
	return w.try(slices.Repeat([]rune{symbol}, min((len(w.get().Data)-1)/width, w.count())))
}

func (w *word) simplifyRuns() {
	w.s.inRuns(w.count, false, func(start, end int) bool {
		return slices.Max(w.symbols[start:end]) == 0 || w.try(w.symbols[:start], make([]rune, end-start), w.symbols[end:])
	})
}

// lowerSymbols lowers each symbol together with its equals, and then alone.
func (w *word) lowerSymbols() {
	seen := map[rune]bool{}
	w.s.each(w.count, func(i int) {
		i = w.count() - 1 - i // The last one makes up a size in bytes.
		if symbol := w.symbols[i]; !seen[symbol] {
			seen[symbol] = true
			w.lowerSymbol(i, func(j int) bool { return w.symbols[j] == w.symbols[i] })
		}
		if w.count() <= longWord || i == w.count()-1 {
			w.lowerSymbol(i, func(j int) bool { return j == i })
		}
	})
}

// lowerSymbol lowers the symbol at index i, and gives the same value to those that are with it.
func (w *word) lowerSymbol(i int, with func(j int) bool) {
	try := func(rank uint64) bool {
		if i >= w.count() || rune(rank) >= w.symbols[i] {
			return true
		}
		edited := slices.Clone(w.symbols)
		for j := range edited {
			if with(j) {
				edited[j] = rune(rank)
			}
		}
		return w.try(edited)
	}
	// A class of letters is seldom all those above some rank, so the first of each is tried.
	for _, first := range "0Aa\n \u0080\u0800\U00010000" {
		if w.isText && try(uint64(letterRank(first))) {
			break
		}
	}
	if i < w.count() {
		leastAccepted(uint64(w.symbols[i]), try)
	}
}

// renamed numbers the distinct symbols in the order in which they appear. That keeps a failure
// that depends only on which symbols are equal.
func renamed(symbols []rune) []rune {
	var distinct, result []rune
	for _, symbol := range symbols {
		if !slices.Contains(distinct, symbol) {
			distinct = append(distinct, symbol)
		}
		result = append(result, rune(slices.Index(distinct, symbol)))
	}
	return result
}
