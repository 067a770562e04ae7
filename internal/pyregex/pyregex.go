// Package pyregex translates Go regular expressions to the engine's dialect.
package pyregex

import "regexp/syntax"

// A Pattern is a regular expression in Python's dialect.
type Pattern struct {
	Python  string
	Recheck bool
}

// Translate rewrites a Go pattern for the engine.
func Translate(pattern string) (Pattern, error) {
	_, err := syntax.Parse(pattern, syntax.Perl)
	return Pattern{Python: pattern, Recheck: true}, err
}
