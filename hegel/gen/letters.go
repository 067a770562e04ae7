package gen

import (
	"cmp"
	"unicode"
	"unicode/utf8"

	"github.com/purehegel/purehegel/internal/alphabet"
	"github.com/purehegel/purehegel/internal/cache"
	"github.com/purehegel/purehegel/internal/draw"
)

// letters is an alphabet that is being put together. Its zero value is every character.
type letters struct {
	sets *letterSets
	bad  *draw.Misuse
}

type letterSets struct {
	allowed *alphabet.Set // nil until something is allowed by name
	denied  *alphabet.Set
	result  *alphabet.Set
}

// A change adds characters to an alphabet, or rules them out.
type change struct {
	from  *letterSets
	chars string
	table *unicode.RangeTable
	deny  bool
}

var (
	everyLetter = &letterSets{denied: alphabet.Of(""), result: alphabet.All}
	// changes makes equal chains of calls give the same *alphabet.Set, by which the
	// engine's generators are cached in turn.
	changes cache.Map[change, *letterSets]
)

func (c change) apply() (*letterSets, error) {
	named := alphabet.Of(c.chars)
	if c.table != nil {
		named = alphabet.Of("", c.table)
	}
	to := *c.from
	switch {
	case c.deny:
		to.denied = to.denied.With(named)
	case to.allowed == nil:
		to.allowed = named
	default:
		to.allowed = to.allowed.With(named)
	}
	to.result = cmp.Or(to.allowed, alphabet.All).Without(to.denied)
	return &to, nil
}

func (l letters) change(c change) letters {
	if l.bad != nil && (l.sets == nil || l.sets.result.Len() > 0) {
		return l // An argument was bad, which no later change can mend.
	}
	c.from = cmp.Or(l.sets, everyLetter)
	l.sets, _ = changes.Get(c, change.apply) // apply has no errors.
	l.bad = nil
	if l.sets.result.Len() == 0 {
		l.bad = draw.Misusef("the alphabet is empty: allow a character that is not excluded")
	}
	return l
}

func (l letters) chars(chars string, deny bool) letters {
	if !utf8.ValidString(chars) {
		return letters{bad: draw.Misusef("the characters %q are not valid UTF-8: for ill-formed strings, use InvalidUTF8", chars)}
	}
	return l.change(change{chars: chars, deny: deny})
}

func (l letters) tables(tables []*unicode.RangeTable, deny bool) letters {
	if len(tables) == 0 {
		return l.chars("", deny)
	}
	for _, table := range tables {
		if table == nil {
			return letters{bad: draw.Misusef("a RangeTable is nil")}
		}
		l = l.change(change{table: table, deny: deny})
	}
	return l
}

func (l letters) categories(names []string) letters {
	if len(names) == 0 {
		return l.chars("", false)
	}
	for _, name := range names {
		table := unicode.Categories[name]
		if table == nil {
			return letters{bad: draw.Misusef("%q is no Unicode category: give one such as \"L\" or \"Nd\"", name)}
		}
		l = l.change(change{table: table})
	}
	return l
}

func (l letters) set() *alphabet.Set {
	if l.sets == nil {
		return alphabet.All
	}
	return l.sets.result
}
