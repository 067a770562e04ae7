package cache_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/examples/cache"
	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// With few keys, steps often meet at the same one.
var keys = gen.SampledFrom([]string{"a", "b", "c"})

// actsLikeAMap is the property: whatever is done to a cache, it answers as a map would.
func actsLikeAMap(rename func(c *cache.Cache, from, to string)) func(*hegel.T) {
	return func(t *hegel.T) {
		size := gen.Range(1, 3).Draw(t)
		c, model := cache.New(size), map[string]int{}
		t.Steps(
			hegel.Rule("put", func(t *hegel.T) {
				key, value := keys.Draw(t), gen.Int[int]().Draw(t)
				c.Put(key, value)
				model[key] = value
			}),
			hegel.Rule("get", func(t *hegel.T) {
				key := keys.Draw(t)
				got, ok := c.Get(key)
				if want, wantOK := model[key]; got != want || ok != wantOK {
					t.Fatalf("Get(%q) = %d, %v; want %d, %v", key, got, ok, want, wantOK)
				}
			}).Weight(2),
			hegel.Rule("delete", func(t *hegel.T) {
				key := keys.Draw(t)
				c.Delete(key)
				delete(model, key)
			}),
			hegel.Rule("rename", func(t *hegel.T) {
				from, to := keys.Draw(t), keys.Draw(t)
				rename(c, from, to)
				if value, ok := model[from]; ok {
					delete(model, from)
					model[to] = value
				}
			}),
			hegel.Invariant("bounded", func(t *hegel.T) {
				if c.Len() > size {
					t.Fatalf("%d entries in a cache of %d", c.Len(), size)
				}
			}),
		)
	}
}

// Run this with -v to read the report.
func TestStaleReadIsFound(t *testing.T) {
	err := hegel.Run(actsLikeAMap((*cache.Cache).StaleRename), hegel.Seed(1), hegel.Cases(2000))
	failure, ok := errors.AsType[*hegel.Failure](err)
	if !ok {
		t.Fatalf("got %v, want the planted bug", err)
	}
	t.Log(failure)
	// Two puts, a get to cache one of them, a rename over it, and the stale get.
	if report := failure.Error(); !strings.Contains(report, "step 5: get") || strings.Contains(report, "step 6") {
		t.Error("the history is not the shortest")
	}
}

// The Example is that history, kept so that every run tries it first.
func TestFixedCacheActsLikeAMap(t *testing.T) {
	hegel.Test(t, actsLikeAMap((*cache.Cache).Rename), hegel.Seed(1),
		hegel.Example(1, hegel.Step("put", "a", 0), hegel.Step("get", "a"), hegel.Step("put", "b", 1),
			hegel.Step("rename", "b", "a"), hegel.Step("get", "a")))
}
