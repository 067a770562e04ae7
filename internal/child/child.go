package child

import (
	"encoding/json"
	"iter"
	"os"
	"time"
)

// Key is the key of the property that this process is to serve, or "" if it is no child. The
// variable is removed, so that a program which the test starts does not take itself for a child.
var Key = func() string {
	key := os.Getenv(variable)
	if key != "" {
		_ = os.Unsetenv(variable) // It fails only for a bad name.
	}
	return key
}()

// stdout is taken before a test can replace it.
var stdout = os.Stdout

// requests holds what the parent has sent, and is closed when that has no more.
var requests = make(chan json.RawMessage, 1)

// A child listens from its start, because the parent may die while the child is stuck in its set-up.
func init() {
	if Key == "" {
		return
	}
	decoder := json.NewDecoder(os.Stdin)
	if empty, err := os.Open(os.DevNull); err == nil {
		os.Stdin = empty // The test must not read a request, or wait for one.
	}
	go func() {
		for {
			var request json.RawMessage
			if decoder.Decode(&request) != nil {
				break
			}
			requests <- request
		}
		close(requests)
		// A parent that has died cannot kill a child that hangs.
		time.Sleep(3 * time.Second)
		killOwnGroup()
		os.Exit(1)
	}()
}

// Requests returns the parent's requests, until that has no more.
func Requests[R any]() iter.Seq[R] {
	return func(yield func(R) bool) {
		for encoded := range requests {
			var request R
			if json.Unmarshal(encoded, &request) != nil || !yield(request) {
				return
			}
		}
	}
}

// Send sends an event to the parent at once. It is safe from any goroutine.
func Send[E any](event E) {
	encoded, err := json.Marshal(event)
	if err == nil {
		_, _ = stdout.Write(append(append([]byte(marker), encoded...), '\n')) // Without a parent, this process is about to end.
	}
}
