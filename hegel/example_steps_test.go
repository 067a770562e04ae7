package hegel_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// A ring buffer is checked against a slice. Its pop forgets to wrap around, which takes three
// pushes and three pops to show.
func ExampleT_Steps() {
	err := hegel.Run(func(t *hegel.T) {
		var ring [2]int
		var head, tail int
		var model []int
		t.Steps(
			hegel.Rule("push", func(t *hegel.T) {
				n := gen.Range(1, 9).Draw(t)
				ring[tail%len(ring)] = n
				tail++
				model = append(model, n)
			}).When(func() bool { return len(model) < len(ring) }),
			hegel.Rule("pop", func(t *hegel.T) {
				if got := ring[head]; got != model[0] { // This is the bug: the index should be head%len(ring).
					t.Fatalf("popped %d, want %d", got, model[0])
				}
				head++
				model = model[1:]
			}).When(func() bool { return len(model) > 0 }),
			hegel.Invariant("length", func(t *hegel.T) { hegel.Equal(t, tail-head, len(model)) }),
		)
	}, hegel.Seed(1))

	if failure, ok := errors.AsType[*hegel.Failure](err); ok {
		fmt.Println(failure.Panic)
		fmt.Println(len(failure.Draws), "pushes")
	}
	// Output:
	// runtime error: index out of range [2] with length 2
	// 3 pushes
}

// Rules run on up to four goroutines, and the invariant runs between their rounds. Without the
// lock, go test -race would report the race along with the steps that led to it.
func ExampleConcurrent() {
	err := hegel.Run(func(t *hegel.T) {
		var mu sync.Mutex
		balances := [2]int{100, 100}
		t.Steps(
			hegel.Concurrent(4),
			hegel.MaxSteps(5),
			hegel.Rule("transfer", func(t *hegel.T) {
				from, amount := gen.Range(0, 1).Draw(t), gen.Range(1, 50).Draw(t)
				mu.Lock()
				defer mu.Unlock()
				balances[from] -= amount
				balances[1-from] += amount
			}),
			hegel.Invariant("no money is lost", func(t *hegel.T) { hegel.Equal(t, balances[0]+balances[1], 200) }),
		)
	})
	fmt.Println(err)
	// Output: <nil>
}

// This property would pass without ever meeting the input that it is about. Cover says so.
func ExampleT_Cover() {
	err := hegel.Run(func(t *hegel.T) {
		name := gen.String().MaxLen(8).Draw(t)
		t.Cover("needs truncating", len(name) > 64, 0.05)
	})
	verdict, _, _ := strings.Cut(err.Error(), " of the cases")
	fmt.Println(verdict)
	// Output: checked too little: Cover "needs truncating" was hit by 0%
}
