package hegel

import (
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/runner"
	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/token"
)

// Example runs one explicit case before the search. values are those of its outermost
// draws, in order, counting [T.Chance] and the number of iterations of each [T.Loop]. A
// constant converts as Go would convert it, so 3 serves for an int64. The generators'
// bounds do not apply. A wrong type or number of values is a usage error, and so is an
// example that the property rejects.
//
// A failure's report has the call that keeps it, ready to paste.
func Example(values ...any) Option {
	e := runner.Example{Site: stack.Line(), Values: values}
	if last := len(values) - 1; last >= 0 {
		if _, open := values[last].(andMore); open {
			e.Values, e.Open = values[:last], true
		}
	}
	return Option{func(p *runner.Property) { p.Examples = append(p.Examples, e) }}
}

type andMore bool

// AndMore, as the last value of an [Example], lets the property make more draws. They take their
// simplest values or, if the property rejects those, others. A report adds it where the failure
// came before other draws.
const AndMore andMore = true

// Step is a value for [Example]: one step of [T.Steps], with the values of its rule's draws.
func Step(rule string, values ...any) any { return draw.Step{Rule: rule, Values: values} }

// Picked is a value for [Example] or [Step], where the property picks from a pool. It stands
// for the n-th value that was added to that pool, counting from 1. That holds even if the value
// is different in each run, as an identifier that a server makes is.
func Picked(n int) any { return draw.Picked(n) }

// Replay runs the case of a report's token before the search. "@" and a path reads the
// token from a file. A token holds the generators' raw choices, so once the property draws
// differently it no longer fits, and the test fails to say so. Prefer [Example].
func Replay(text string) Option {
	t, err := token.Read(text)
	if err != nil {
		return invalid("Replay cannot use its token: %v", err)
	}
	r := runner.Replay{Token: t, Site: stack.Line()}
	return Option{func(p *runner.Property) { p.Replays = append(p.Replays, r) }}
}

// A Fault is a value for [Example] or [Step] that makes one call go wrong, of a writer, a file system or a
// transport from package gen or httpgen. In an example, no other call does.
//
// Kind is "error" or "short", or for a transport "request lost" or "response lost". Call is 1 for the first
// call that could go wrong after the value before it in the example, 2 for the second, and so on. Bytes is how
// many bytes a short read or write still moves.
type Fault = draw.Fault
