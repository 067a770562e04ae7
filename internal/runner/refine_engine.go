package runner

import (
	"errors"
	"slices"

	"github.com/purehegel/purehegel/internal/backend"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/shrink"
)

// isSmall reports whether the engine can shrink a record quickly. Its time grows at least with
// the square of the size, and nothing can interrupt it between two candidates.
func isSmall(record *choice.Record) bool {
	const maxChoices, maxBytes = 300, 2000
	return record.Len() <= maxChoices && record.DataLen() <= maxBytes
}

// hasWorkLeft reports whether the engine could improve a record that the edits in Go have finished.
// They try all that it would for up to two integers.
func hasWorkLeft(record *choice.Record) bool {
	integers := 0
	for _, c := range record.Choices {
		switch {
		case c.Least || c.Forced || c.Role == choice.More || c.Bits == 0 && c.Data == "" && c.Kind != choice.Fork:
		case c.Kind == choice.Integer && c.Role == choice.Value:
			integers++
		default:
			return true
		}
	}
	return integers > 2
}

// shrinkInEngine has the engine finish what the edits in Go have left. It reports whether that helped.
func shrinkInEngine(c *refiner) bool {
	// The engine has a few edits that Go lacks, but would take long to repeat all the others.
	// Sentences of a grammar are left wholly to it.
	patience := 150
	if hasSentence(&c.best.Record) {
		patience = 10_000
	}
	before, misses := c.best, 0

	err := backend.Shrink(c.x.session(), &c.best.Record, func(source *backend.Source) backend.Status {
		if misses++; misses > patience || c.mustStop() {
			return backend.Stop
		}
		result, failed := c.run(source, c.setup)
		if !failed {
			if result.Outcome == draw.Failed {
				return backend.Passed // It is another bug.
			}
			return statusOf(result)
		}
		if shrink.Simpler(&result.Record, &c.best.Record) {
			c.accept(result.Clone())
			misses = 0
		}
		return backend.Failed
	})
	if !errors.Is(err, backend.ErrNoFolder) { // Without a folder, the case stays as the edits left it.
		c.x.r.verdict.fail(err)
	}
	return c.best != before
}

func hasSentence(r *choice.Record) bool {
	return slices.ContainsFunc(r.Choices, func(c choice.Choice) bool { return c.Role == choice.Sentence }) || slices.ContainsFunc(r.Forks, hasSentence)
}
