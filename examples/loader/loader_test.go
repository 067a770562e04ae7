package loader

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/linear"
)

const keys = 2

// A model holds the value of each key. It is an array, so each step of the model gets a copy.
type model [keys]int64

// The cache must behave like the database alone, however the calls overlap.
func TestTheCacheIsNeverStale(t *testing.T) {
	hegel.Test(t, func(t *hegel.T) {
		var database [keys]atomic.Int64
		cache := New(func(key int) int64 { return database[key].Load() })
		history := linear.New(t, model{})

		t.Steps(hegel.Concurrent(3), hegel.MaxSteps(4),
			hegel.Rule("get", func(t *hegel.T) {
				key := gen.Range(0, keys-1).Draw(t)
				linear.Do(t, history, fmt.Sprintf("Get(%d)", key),
					func() int64 { return cache.Get(key) },
					func(m model) (model, int64) { return m, m[key] })
			}),
			hegel.Rule("swap", func(t *hegel.T) {
				key := gen.Range(0, keys-1).Draw(t)
				value := gen.Range[int64](1, 9).Draw(t)
				linear.Do(t, history, fmt.Sprintf("Swap(%d, %d)", key, value),
					func() (old int64) {
						cache.Invalidate(key, func() { old = database[key].Swap(value) })
						return old
					},
					func(m model) (next model, old int64) {
						old, m[key] = m[key], value
						return m, old
					})
			}))
	}, hegel.Synctest())
}
