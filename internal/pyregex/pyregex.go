// Package pyregex makes the matches of a Go regular expression: in Go, and by translating
// it to the Python dialect that the engine reads.
//
// The two dialects give different meanings to the same text, so the translation uses
// only explicit code points, groups, alternatives and counts. tree.go reads Go's syntax
// tree, and prune.go cuts away what assertions rule out. From the rest, without its
// assertions, python.go writes the translation and compose.go builds matches.
package pyregex

import (
	"fmt"
	"regexp"
	"regexp/syntax"
)

// maxNesting is the deepest nesting of groups that the engine accepts.
const maxNesting = 49

// A Pattern is a regular expression that is matched in full.
type Pattern struct {
	// Python matches every valid UTF-8 string that the Go pattern matches in full.
	Python string
	// Recheck is set if Python may match other strings too, which the caller
	// must then filter out.
	Recheck bool

	root     *part
	compiled *regexp.Regexp
}

// Translate rewrites a Go pattern for the engine. It fails if the pattern is
// malformed, matches no valid UTF-8 string in full, or nests too deeply.
func Translate(pattern string) (Pattern, error) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return Pattern{}, err
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return Pattern{}, err
	}
	compiled.Longest()
	tree := fromSyntax(parsed)
	if !wholeText.admits(tree) {
		return Pattern{}, fmt.Errorf("regexp %#q can match no valid UTF-8 string in full: "+
			"look for an empty class, a surrogate, or an assertion (^ $ \\A \\z \\b \\B) that cannot hold", pattern)
	}
	result, nesting := translate(tree, 0)
	if result.Recheck {
		if peeled, depth := translate(tree, maxPeels); depth <= maxNesting {
			result, nesting = peeled, depth
		}
	}
	if nesting > maxNesting {
		return Pattern{}, fmt.Errorf("regexp %#q nests groups %d deep, and the engine's limit is %d: "+
			"flatten it, or join the draws of several smaller patterns", pattern, nesting, maxNesting)
	}
	result.compiled = compiled
	return result, nil
}

func translate(tree *node, peels int) (p Pattern, nesting int) {
	pruned := prune(tree, wholeText, peels)
	python, nesting := write(pruned)
	return Pattern{Python: python, Recheck: mayViolate(pruned, wholeText), root: newPart(withoutAssertions(pruned))}, nesting
}
