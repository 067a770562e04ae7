package gen_test

import (
	"errors"
	"strings"
	"testing"
	_ "time/tzdata" // for platforms with no zone database

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// examplesOnly leaves out the search.
var examplesOnly = hegel.Phases(hegel.PhaseExplicit)

// scaled returns n, or a quarter of it under -short.
func scaled(n int) int {
	if testing.Short() {
		return max(n/4, 1)
	}
	return n
}

func sample[V any](t *testing.T, g gen.Generator[V], n int) []V {
	t.Helper()
	values, err := gen.Sample(g, n, hegel.Seed(1))
	if err != nil || len(values) != n {
		t.Fatalf("got %d of %d values: %v", len(values), n, err)
	}
	return values
}

// failure runs a property that must fail.
func failure(t *testing.T, property func(*hegel.T), options ...hegel.Option) *hegel.Failure {
	t.Helper()
	err := hegel.Run(property, append([]hegel.Option{hegel.Seed(1), hegel.Cases(5000)}, options...)...)
	f, ok := errors.AsType[*hegel.Failure](err)
	if !ok {
		t.Fatalf("got %v, want a failure", err)
	}
	return f
}

func usageError(t *testing.T, property func(*hegel.T), options ...hegel.Option) *hegel.UsageError {
	t.Helper()
	err := hegel.Run(property, append(options, hegel.Seed(1))...)
	usage, ok := errors.AsType[*hegel.UsageError](err)
	if !ok {
		t.Fatalf("got %v, want a usage error", err)
	}
	return usage
}

// trees are of any depth, with from lo to hi children in each branch.
func trees(lo, hi int) gen.RecursiveGen[tree] {
	leaf := gen.Map(gen.Int[level](), func(v level) tree { return tree{Value: v} })
	return gen.Recursive(leaf, func(child gen.Generator[tree]) gen.Generator[tree] {
		return gen.Map(gen.SliceOf(child).MinLen(lo).MaxLen(hi), func(children []tree) tree { return tree{Children: children} })
	})
}

// chains are trees in which each branch has one child, by way of Deferred.
func chains(maxDepth int) gen.Generator[tree] {
	var g gen.Generator[tree]
	g = gen.Deferred(func() gen.Generator[tree] {
		return gen.OneOf(gen.Just(tree{}), gen.Map(g, func(child tree) tree { return tree{Children: []tree{child}} }))
	}).MaxDepth(maxDepth)
	return g
}

const sums = `start: sum
sum: atom | sum "+" atom
atom: DIGIT | "(" sum ")"
%import common.DIGIT
`

// wantInReport checks that the report has each of the parts, in order.
func wantInReport(t *testing.T, f *hegel.Failure, parts ...string) {
	t.Helper()
	rest := f.Error()
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%v", part, f)
		}
	}
}
