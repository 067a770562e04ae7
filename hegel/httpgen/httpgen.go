// Package httpgen injects faults into HTTP clients. It is apart from package gen so that other tests
// need not link net/http.
package httpgen

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/gosrc"
)

// RoundTripper generates transports that send requests through next, but of which any may fail. Either
// the request is lost, so that the server never sees it, or the server handles it and the response is
// lost. The client gets the same error for both, as it would from a network, and that wraps
// [gen.ErrFault]. The simplest has no faults. A nil next means [http.DefaultTransport].
// A lost response is first read to its end, for at most a second, so that the handler can finish.
//
// Each fault is a draw of the case that is made during the request, and is a sentence in the report. The
// transport is good until the case ends. For faults that repeat, give each goroutine one that it has drawn itself.
func RoundTripper(next http.RoundTripper) gen.Generator[http.RoundTripper] {
	if next == nil {
		next = http.DefaultTransport
	}
	build := func(t *hegel.T) http.RoundTripper { return &transport{next, draw.NewInjector(draw.Of(t))} }
	return transports{gen.Custom(build), build}
}

// transports is a Custom generator whose values a report does not list.
type transports struct {
	gen.Generator[http.RoundTripper]
	build func(*hegel.T) http.RoundTripper
}

func (g transports) Draw(t *hegel.T) http.RoundTripper {
	draw.Of(t).Unlisted()
	return g.build(t)
}

// The names of the kinds of fault stand in users' examples, and must not change.
const (
	requestLost  = "request lost"
	responseLost = "response lost"
)

var errConnection = fmt.Errorf("the connection was lost: %w", gen.ErrFault)

type transport struct {
	next http.RoundTripper
	in   draw.Injector
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	fault := t.in.Next(func(f draw.Fault) string {
		what := cmp.Or(request.Method, http.MethodGet) + " " + request.URL.RequestURI()
		if f.Kind == requestLost {
			return what + " is lost before it reaches the server"
		}
		return "the server handles " + what + ", but its response is lost"
	}, draw.FaultKind{Name: requestLost}, draw.FaultKind{Name: responseLost})

	// The errors of a body that is thrown away are of no use to the client.
	if fault.Kind == requestLost {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, errConnection
	}
	response, err := t.next.RoundTrip(request)
	if fault.Kind == "" {
		return response, err
	}
	if err != nil {
		t.in.Logf("that fault did not happen, and the server may not have seen the request, because it failed by itself: %v", err)
		return response, err
	}
	if response.Body != nil {
		discard(response.Body)
	}
	return nil, errConnection
}

// discard reads and closes the body of a response, since the handler has finished once that has ended.
// A handler that streams without end is taken to have had its effect after a megabyte or a second.
func discard(body io.ReadCloser) {
	closeBody := sync.OnceFunc(func() { _ = body.Close() })
	defer closeBody()
	defer time.AfterFunc(time.Second, closeBody).Stop()
	_, _ = io.CopyN(io.Discard, body, 1<<20)
}

// Describe stands for the transport in a report of a value that holds it, such as a client.
func (*transport) Describe(gosrc.Opaque) string { return "httpgen.RoundTripper(...)" }

// CloseIdleConnections lets [http.Client.CloseIdleConnections] reach the next transport.
func (t *transport) CloseIdleConnections() {
	(&http.Client{Transport: t.next}).CloseIdleConnections()
}
