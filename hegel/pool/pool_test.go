package pool_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/pool"
)

var explicitOnly = hegel.Phases(hegel.PhaseExplicit)

func filled[V any](t *hegel.T, values ...V) *pool.Pool[V] {
	p := pool.New[V](t)
	for _, v := range values {
		p.Add(t, v)
	}
	return p
}

func drained(t *hegel.T, p *pool.Pool[int]) (values []int) {
	for p.Len() > 0 {
		values = append(values, p.Take().Draw(t))
	}
	slices.Sort(values)
	return values
}

func wantError[E error](t *testing.T, err error, wants ...string) {
	t.Helper()
	if _, ok := errors.AsType[E](err); !ok {
		t.Fatalf("got %v, want a %T", err, *new(E))
	}
	for _, want := range wants {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%q is missing from:\n%v", want, err)
		}
	}
}

// As a fuzz target, this checks pools on a fuzzer's bytes as well as in a search.
func FuzzPoolIsABag(f *testing.F) {
	f.Add([]byte(strings.Repeat("\xff\x00\x07\xff\x01\xff\x00\x09\xff\x03\x01\x02\xff\x04\xfe\xff\x00\x03\xff\x02\x05", 5)))
	hegel.Fuzz(f, func(t *hegel.T) {
		p, other := pool.New[int](t), filled(t, -1, -2)
		var model []int
		take := func(t *hegel.T, g gen.Generator[int]) {
			i := slices.Index(model, g.Draw(t))
			model = slices.Delete(model, i, i+1)
		}
		t.Steps(
			hegel.Rule("add", func(t *hegel.T) {
				n := gen.Range(0, 20).Draw(t)
				p.Add(t, n)
				model = append(model, n)
			}).Weight(3),
			hegel.Rule("pick", func(t *hegel.T) { hegel.Equal(t, slices.Contains(model, p.Pick().Draw(t)), true) }),
			hegel.Rule("take", func(t *hegel.T) { take(t, p.Take()) }),
			hegel.Rule("take and reject", func(t *hegel.T) {
				other.Take().Draw(t)
				gen.SliceOf(p.Take()).MinLen(1).Draw(t)
				t.Assume(false)
			}),
			hegel.Rule("take an odd one", func(t *hegel.T) { take(t, gen.Filter(p.Take(), func(n int) bool { return n%2 == 1 })) }),
			hegel.Invariant("lengths", func(t *hegel.T) { hegel.Equal(t, []int{p.Len(), other.Len()}, []int{len(model), 2}) }),
		)
		hegel.Equal(t, drained(t, p), slices.Sorted(slices.Values(model)))
	}, hegel.Seed(1), hegel.Cases(40))
}

func TestPickReachesEveryValue(t *testing.T) {
	seen := map[string]bool{}
	hegel.Test(t, func(t *hegel.T) { seen[filled(t, "a", "b", "c").Pick().Draw(t)] = true }, hegel.Seed(1))
	hegel.Equal(t, seen, map[string]bool{"a": true, "b": true, "c": true})
}

func TestEmptyPoolOutsideAStepRejectsTheCase(t *testing.T) {
	wantError[error](t, hegel.Run(func(t *hegel.T) { pool.New[int](t).Pick().Draw(t) }), "checked nothing", "by an empty pool at pool_test.go:")
}

func TestPickKeepsToItsValueAsEarlierStepsAreDeleted(t *testing.T) {
	for seed := range uint64(3) {
		err := hegel.Run(func(t *hegel.T) {
			p := pool.New[int](t)
			t.Steps(hegel.MaxSteps(15),
				hegel.Rule("add", func(t *hegel.T) { p.Add(t, gen.Range(0, 9).Draw(t)) }),
				hegel.Rule("use", func(t *hegel.T) {
					if p.Pick().Draw(t) == 7 {
						t.FailNow()
					}
				}))
		}, hegel.Seed(seed))
		wantError[*hegel.Failure](t, err, `hegel.Example(hegel.Step("add", 7), hegel.Step("use", 7)`)
	}
}

func TestReferenceIsReportedByItsNumber(t *testing.T) {
	err := hegel.Run(func(t *hegel.T) {
		cell := filled(t, new(1), new(2), new(3)).Pick().Draw(t)
		hegel.Equal(t, *cell == 2, false)
	}, hegel.Seed(1))
	wantError[*hegel.Failure](t, err, "cell := /* *int number 2 of its pool */", "keep:  hegel.Example(hegel.Picked(2))")
}

func TestTakeInsideAGeneratorIsKeptByToken(t *testing.T) {
	err := hegel.Run(func(t *hegel.T) {
		p := filled(t, 1, 2)
		gen.Custom(p.Take().Draw).Draw(t)
		hegel.Equal(t, p.Len(), 2) // An Example would leave the value in the pool, and so would pass.
	}, hegel.Seed(1))
	wantError[*hegel.Failure](t, err, "keep:  hegel.Replay(")
}

func TestExampleTakesThePoolsOwnValue(t *testing.T) {
	hegel.Test(t, func(t *hegel.T) {
		cell := new(5)
		hegel.Equal(t, filled(t, new(4), cell).Pick().Draw(t) == cell, true)
		floats := filled(t, 1, math.NaN())
		floats.Take().Draw(t)
		hegel.Equal(t, floats.Len(), 1)
	}, hegel.Example(new(5), math.NaN()), explicitOnly)
	err := hegel.Run(func(t *hegel.T) { filled(t, 1).Pick().Draw(t) }, hegel.Example(2))
	wantError[*hegel.UsageError](t, err, "not in the pool")
}

func TestPoolOfAnotherCaseIsAUsageError(t *testing.T) {
	uses := map[string]func(*hegel.T, *pool.Pool[int]){
		"Add":  func(t *hegel.T, p *pool.Pool[int]) { p.Add(t, 1) },
		"Len":  func(_ *hegel.T, p *pool.Pool[int]) { p.Len() },
		"Pick": func(t *hegel.T, p *pool.Pool[int]) { p.Pick().Draw(t) },
		"Take": func(t *hegel.T, p *pool.Pool[int]) { gen.SliceOf(p.Take()).MinLen(1).Draw(t) },
	}
	for name, use := range uses {
		for _, values := range [][]int{nil, {1}} {
			t.Run(name, func(t *testing.T) {
				var first *hegel.T
				var stale *pool.Pool[int]
				for _, withItsOwnT := range []bool{false, true} {
					wantError[*hegel.UsageError](t, hegel.Run(func(t *hegel.T) {
						switch {
						case stale == nil:
							first, stale = t, filled(t, values...)
						case withItsOwnT:
							use(first, stale)
						default:
							t.Go(func(t *hegel.T) { use(t, stale) })
						}
					}), "usage error at pool_test.go:", "pool")
				}
			})
		}
	}
}

func TestPoolOfARunningPropertyIsNotForAnother(t *testing.T) {
	var err error
	hegel.Test(t, func(t *hegel.T) {
		p := filled(t, 1)
		err = hegel.Run(func(t *hegel.T) { p.Take().Draw(t) })
		hegel.Equal(t, p.Len(), 1)
	}, hegel.Cases(1))
	wantError[*hegel.UsageError](t, err, "belongs to another case")
}

func TestGoroutineThatOutlivesItsCaseCannotUseThePool(t *testing.T) {
	late, done := make(chan struct{}), make(chan struct{})
	cases := 0
	err := hegel.Run(func(t *hegel.T) {
		switch cases++; cases {
		case 1:
			p := filled(t, 1)
			go func() {
				defer close(done)
				<-late
				p.Take().Draw(t)
			}()
		case 2:
			close(late)
			<-done
		}
	})
	wantError[*hegel.UsageError](t, err, "after its case had ended")
}
