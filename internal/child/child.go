package child

import (
	"encoding/json"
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

// These are taken before a test can replace them.
var stdin, stdout = os.Stdin, os.Stdout

// Requests returns the parent's requests. The channel is closed when the parent has no more.
func Requests[R any]() <-chan R {
	if empty, err := os.Open(os.DevNull); err == nil {
		os.Stdin = empty // The property must not read a request.
	}
	requests := make(chan R)
	go func() {
		for decoder := json.NewDecoder(stdin); ; {
			var request R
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
	return requests
}

// Send sends an event to the parent at once. It is safe from any goroutine.
func Send[E any](event E) {
	encoded, err := json.Marshal(event)
	if err == nil {
		_, _ = stdout.Write(append(append([]byte(marker), encoded...), '\n')) // Without a parent, this process is about to end.
	}
}
