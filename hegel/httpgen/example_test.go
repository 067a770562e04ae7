package httpgen_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/httpgen"
)

// A client that simply tries again places its order twice when a response is lost.
func ExampleRoundTripper() {
	var placed atomic.Int32
	shop := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { placed.Add(1) }))
	defer shop.Close()

	err := hegel.Run(func(t *hegel.T) {
		placed.Store(0)
		client := &http.Client{Transport: httpgen.RoundTripper(shop.Client().Transport).Draw(t)}
		for range 3 {
			if response, err := client.Post(shop.URL+"/orders", "text/plain", nil); err == nil {
				response.Body.Close()
				break
			}
		}
		if n := placed.Load(); n > 1 {
			t.Fatalf("the order was placed %d times", n)
		}
	}, hegel.Seed(1))
	if failure, ok := errors.AsType[*hegel.Failure](err); ok {
		fmt.Println(failure.Message)
	}
	// Output: the order was placed 2 times
}
