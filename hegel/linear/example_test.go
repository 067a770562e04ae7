package linear_test

import (
	"fmt"
	"sync/atomic"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/linear"
)

func Example() {
	// In a test, use hegel.Test, and add hegel.Synctest() so that go tool interleave controls the workers.
	err := hegel.Run(func(t *hegel.T) {
		var counter atomic.Int64
		history := linear.New(t, int64(0))
		t.Steps(hegel.Concurrent(3), hegel.MaxSteps(3),
			hegel.Rule("add", func(t *hegel.T) {
				n := gen.Range[int64](1, 9).Draw(t)
				linear.Do(t, history, fmt.Sprintf("Add(%d)", n),
					func() int64 { return counter.Add(n) },
					func(state int64) (next, result int64) { return state + n, state + n })
			}))
	})
	fmt.Println(err)
	// Output: <nil>
}
