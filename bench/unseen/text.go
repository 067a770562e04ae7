package unseen

import (
	"strconv"
	"strings"
)

// An edit replaces the bytes from start to end with text.
type edit struct {
	start, end int
	text       string
}

func smallestEdit(before, after string) edit {
	if strings.HasPrefix(after, before) {
		return edit{len(before), len(before), after[len(before):]}
	}
	if strings.HasPrefix(before, after) {
		return edit{len(after), len(before), ""}
	}
	shorter, prefix, suffix := min(len(before), len(after)), 0, 0
	for before[prefix] == after[prefix] {
		prefix++
	}
	for suffix < shorter && before[len(before)-1-suffix] == after[len(after)-1-suffix] {
		suffix++
	}
	return edit{prefix, len(before) - suffix, after[prefix : len(after)-suffix]}
}

// writeScalar quotes a string only if a configuration file would not read it back without quotes.
func writeScalar(s string) string {
	switch strings.ToLower(s) {
	case "", "true", "false", "yes", "no", "null":
		return strconv.Quote(s)
	}
	if strings.TrimFunc(s, func(r rune) bool { return 'a' <= r && r <= 'z' }) != "" {
		return strconv.Quote(s)
	}
	return s
}

// readScalar returns a string, a boolean or nil.
func readScalar(text string) any {
	switch strings.ToLower(text) {
	case "true", "yes":
		return true
	case "false", "no", "off":
		return false
	case "", "null":
		return nil
	}
	if s, err := strconv.Unquote(text); err == nil {
		return s
	}
	return text
}
