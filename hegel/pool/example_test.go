package pool_test

import (
	"fmt"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/pool"
)

// Only a key that was stored can be deleted, so one rule puts keys in a pool and another
// takes them out. While the pool is empty, the second rule is passed over.
func Example() {
	err := hegel.Run(func(t *hegel.T) {
		store, keys := map[string]bool{}, pool.New[string](t)
		t.Steps(
			hegel.Rule("put", func(t *hegel.T) {
				key := gen.String().Draw(t)
				t.Assume(!store[key])
				store[key] = true
				keys.Add(t, key)
			}),
			hegel.Rule("delete", func(t *hegel.T) { delete(store, keys.Take().Draw(t)) }),
			hegel.Invariant("same size", func(t *hegel.T) { hegel.Equal(t, len(store), keys.Len()) }),
		)
	})
	fmt.Println(err)
	// Output: <nil>
}
