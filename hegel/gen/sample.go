package gen

import (
	"context"
	"errors"
	"slices"

	"github.com/purehegel/purehegel/hegel"
)

// Sample returns n values of g, to see what it makes outside a test. The first is
// usually its simplest. Give [hegel.Seed] for the same values each time. Its errors are
// those of [hegel.Run].
func Sample[V any](g Generator[V], n int, options ...hegel.Option) ([]V, error) {
	g = nonNil("Sample", g)
	if n < 1 {
		g = invalid[V]("Sample was asked for %d values: ask for at least 1", n)
	}
	// The context ends a search that HEGEL_DURATION would prolong.
	ctx, enough := context.WithCancel(context.Background())
	defer enough()
	cases := max(n, 2) // A run of one case skips the simplest.
	var values []V
	err := hegel.Run(func(t *hegel.T) {
		values = append(values, g.Draw(t))
		if len(values) == n {
			enough()
		}
	}, append(slices.Clip(options), hegel.Cases(cases), hegel.Workers(1), hegel.Context(ctx))...)
	if err != nil && !errors.Is(err, context.Canceled) {
		return nil, err
	}
	return values, nil
}
