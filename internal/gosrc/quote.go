package gosrc

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// quote returns a string literal in which every character can be seen.
func quote(s string) string { return escapeHidden(strconv.Quote(s)) }

func escapeHidden(s string) string {
	if !strings.ContainsFunc(s, isHidden) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if isHidden(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// isHidden reports whether r is blank, or merges with the character before it.
func isHidden(r rune) bool {
	const brailleBlank = '\u2800'
	return !strconv.IsPrint(r) || r == brailleBlank ||
		r >= utf8.RuneSelf && unicode.In(r, unicode.Mn, unicode.Me, unicode.Other_Default_Ignorable_Code_Point)
}

// isText reports whether bytes read better as a string than as numbers.
func isText(data []byte) bool {
	s := string(data)
	return s != "" && utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool {
		return unicode.IsControl(r) && !unicode.IsSpace(r)
	})
}

// comment returns a one-line comment that holds the start of s.
func comment(s string) string {
	const longest = 120
	if len(s) > longest {
		s = s[:runeStart(s, longest)] + "..."
	}
	return fmt.Sprintf("/* %s */", strings.ReplaceAll(escapeHidden(strings.ToValidUTF8(s, "\uFFFD")), "*/", `*\/`))
}

// runeStart moves i back to the start of the character that it is in.
func runeStart(s string, i int) int {
	for j := i; j > 0 && j > i-utf8.UTFMax && j < len(s); j-- {
		if utf8.RuneStart(s[j]) {
			return j
		}
	}
	return i
}
