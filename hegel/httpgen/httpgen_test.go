package httpgen_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/httpgen"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	requestLost  = "request lost"
	responseLost = "response lost"
)

// A body counts how often it is closed.
type body struct {
	*strings.Reader
	closes int
}

func (b *body) Close() error {
	b.closes++
	return nil
}

// A server is a transport that answers every request itself.
type server struct {
	handled, idleCloses int
	body                io.ReadCloser
	err                 error
}

func (s *server) RoundTrip(*http.Request) (*http.Response, error) {
	if s.handled++; s.err != nil {
		return nil, s.err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: s.body}, nil
}

func (s *server) CloseIdleConnections() { s.idleCloses++ }

// post sends one request, whose body may be nil.
func post(transport http.RoundTripper, url string, content io.Reader) error {
	response, err := (&http.Client{Transport: transport}).Post(url, "text/plain", content)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// orders is only ever given to a [server].
const orders = "http://shop.invalid/orders?n=1"

// only runs property once, with the given faults and no others.
func only(t *testing.T, property func(*hegel.T), faults ...any) {
	t.Helper()
	hegel.Test(t, property, hegel.Example(faults...), hegel.Phases(hegel.PhaseExplicit))
}

func report(t *testing.T, property func(*hegel.T)) string {
	t.Helper()
	err := hegel.Run(property, hegel.Seed(1))
	if _, ok := errors.AsType[*hegel.Failure](err); !ok {
		t.Fatalf("got %v, want a failure", err)
	}
	return err.Error()
}

func TestALostRequestIsNeverHandledAndItsBodyIsClosed(t *testing.T) {
	only(t, func(t *hegel.T) {
		s, content := new(server), &body{Reader: strings.NewReader("order")}
		hegel.Equal(t, errors.Is(post(httpgen.RoundTripper(s).Draw(t), orders, content), gen.ErrFault), true)
		hegel.Equal(t, s.handled, 0)
		hegel.Equal(t, content.closes, 1)
	}, hegel.Fault{Kind: requestLost})
}

func TestALostResponseIsHandledAndItsBodyIsReadAndClosed(t *testing.T) {
	only(t, func(t *hegel.T) {
		content := &body{Reader: strings.NewReader("receipt")}
		s := &server{body: content}
		hegel.Equal(t, errors.Is(post(httpgen.RoundTripper(s).Draw(t), orders, nil), gen.ErrFault), true)
		hegel.Equal(t, s.handled, 1)
		hegel.Equal(t, content.Len(), 0)
		hegel.Equal(t, content.closes, 1)
	}, hegel.Fault{Kind: responseLost})
}

// An http.Client accepts a response with no body, which hand-written transports often give.
func TestALostResponseMayHaveNoBody(t *testing.T) {
	only(t, func(t *hegel.T) {
		hegel.Equal(t, errors.Is(post(httpgen.RoundTripper(new(server)).Draw(t), orders, nil), gen.ErrFault), true)
	}, hegel.Fault{Kind: responseLost})
}

func TestALostResponseThatNeverEndsIsGivenUp(t *testing.T) {
	hegel.Test(t, func(t *hegel.T) {
		stream, events := io.Pipe()
		hegel.Equal(t, errors.Is(post(httpgen.RoundTripper(&server{body: stream}).Draw(t), orders, nil), gen.ErrFault), true)
		_, err := io.WriteString(events, "event")
		hegel.Equal(t, err, io.ErrClosedPipe)
	}, hegel.Synctest(), hegel.Example(hegel.Fault{Kind: responseLost}), hegel.Phases(hegel.PhaseExplicit))
}

func TestAnErrorOfTheNextTransportIsPassedOn(t *testing.T) {
	only(t, func(t *hegel.T) {
		transport := httpgen.RoundTripper(&server{err: io.ErrClosedPipe}).Draw(t)
		for range 2 {
			hegel.Equal(t, errors.Is(post(transport, orders, nil), io.ErrClosedPipe), true)
		}
	}, hegel.Fault{Kind: responseLost})
}

func TestAnExampleBreaksOnlyTheCallsThatItNames(t *testing.T) {
	var handled atomic.Int32
	listener := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { handled.Add(1) }))
	defer listener.Close()
	only(t, func(t *hegel.T) {
		transport := httpgen.RoundTripper(nil).Draw(t)
		var failed []int
		for call := 1; call <= 6; call++ {
			if post(transport, listener.URL, nil) != nil {
				failed = append(failed, call)
			}
		}
		hegel.Equal(t, failed, []int{2, 5})
		hegel.Equal(t, handled.Load(), 5)
	}, hegel.Fault{Kind: requestLost, Call: 2}, hegel.Fault{Kind: responseLost, Call: 3})
}

func TestAFaultThatATransportCannotHaveIsAUsageError(t *testing.T) {
	err := hegel.Run(func(t *hegel.T) { t.Log(post(httpgen.RoundTripper(new(server)).Draw(t), orders, nil)) },
		hegel.Example(hegel.Fault{Kind: "short"}))
	if usage, ok := errors.AsType[*hegel.UsageError](err); !ok || !strings.Contains(usage.Message, `the fault "short"`) {
		t.Errorf("got %v, want a usage error about the fault", err)
	}
}

func TestTheReportSaysThatAResponseWasNotLostIfItsRequestFailed(t *testing.T) {
	err := hegel.Run(func(t *hegel.T) {
		t.Fatal(post(httpgen.RoundTripper(&server{err: io.ErrClosedPipe}).Draw(t), orders, nil))
	}, hegel.Example(hegel.Fault{Kind: responseLost}))
	if err == nil || !strings.Contains(err.Error(), "that fault did not happen") {
		t.Errorf("got %v", err)
	}
}

func TestTheReportHasOnlyTheFaultThatMatters(t *testing.T) {
	for kind, sentence := range map[string]string{
		requestLost:  "fault: POST /orders?n=1 is lost before it reaches the server",
		responseLost: "fault: the server handles POST /orders?n=1, but its response is lost",
	} {
		got := report(t, func(t *hegel.T) {
			s := new(server)
			transport := httpgen.RoundTripper(s).Draw(t)
			for call := 1; call <= 20; call++ {
				before := s.handled
				if post(transport, orders, nil) != nil && call == 20 && (s.handled > before) == (kind == responseLost) {
					t.Fatal("the last call failed")
				}
			}
		})
		keep := `hegel.Example(hegel.Fault{Kind: "` + kind + `", Call: 20})`
		if strings.Count(got, "fault:") != 1 || !strings.Contains(got, sentence) || !strings.Contains(got, keep) {
			t.Errorf("want one fault, with %q and %s:\n%s", sentence, keep, got)
		}
	}
}

func TestADrawBesideATransportKeepsItsName(t *testing.T) {
	got := report(t, func(t *hegel.T) {
		transport, retries := httpgen.RoundTripper(new(server)).Draw(t), gen.Range(3, 9).Draw(t)
		t.Fatal(transport != nil, retries)
	})
	if !strings.Contains(got, "retries := 3") {
		t.Error(got)
	}
}

func TestFaultsThatDoNotMatterShrinkAway(t *testing.T) {
	faults := 0
	got := report(t, func(t *hegel.T) {
		transport := httpgen.RoundTripper(new(server)).Draw(t)
		n := gen.Range(0, 1000).Draw(t)
		for range 200 {
			if post(transport, orders, nil) != nil && n > 10 {
				faults++
			}
		}
		hegel.Equal(t, n > 10, false)
	})
	if faults == 0 || strings.Contains(got, "fault") || !strings.Contains(got, "hegel.Example(11)") {
		t.Errorf("failing cases had %d faults, want some, and none in the report:\n%s", faults, got)
	}
}

func TestAReportDoesNotShowTheInsideOfATransport(t *testing.T) {
	clients := gen.Map(httpgen.RoundTripper(new(server)), func(transport http.RoundTripper) *http.Client {
		return &http.Client{Transport: transport}
	})
	got := report(t, func(t *hegel.T) { hegel.Equal(t, post(clients.Draw(t).Transport, orders, nil) == nil, true) })
	if !strings.Contains(got, "&http.Client{Transport: httpgen.RoundTripper(...)}") || strings.Count(got, "fault:") != 1 {
		t.Errorf("want a short client and one fault:\n%s", got)
	}
}

func TestCloseIdleConnectionsReachesTheNextTransport(t *testing.T) {
	only(t, func(t *hegel.T) {
		s := new(server)
		(&http.Client{Transport: httpgen.RoundTripper(s).Draw(t)}).CloseIdleConnections()
		hegel.Equal(t, s.idleCloses, 1)
	})
}

// plantBug is a variable that makes FuzzRetries claim that a retry is never handled twice.
const plantBug = "PUREHEGEL_TEST_PLANT_BUG"

func FuzzRetries(f *testing.F) {
	hegel.Fuzz(f, func(t *hegel.T) {
		s, attempts := new(server), 1
		transport := httpgen.RoundTripper(s).Draw(t)
		for post(transport, orders, nil) != nil {
			attempts++
			t.Assume(attempts < 10)
		}
		if s.handled < 1 || s.handled > attempts || s.handled > 1 && os.Getenv(plantBug) != "" {
			t.Fatalf("%d attempts were handled %d times", attempts, s.handled)
		}
	}, hegel.Seed(1))
}

func TestTheFuzzerFindsAndShrinksAFault(t *testing.T) {
	if r := testenv.FuzzSelf(t, "FuzzRetries", 10000, plantBug+"=1"); r.Passed || !strings.Contains(r.Output, `hegel.Example(hegel.Fault{Kind: "response lost", Call: 1})`) {
		t.Errorf("the fuzzer did not report one lost response:\n%s", r.Output)
	}
}

// One operation is a case with the given number of requests.
func BenchmarkRoundTripper(b *testing.B) {
	for _, requests := range []int{1, 1000} {
		b.Run(strconv.Itoa(requests), func(b *testing.B) {
			transports := httpgen.RoundTripper(&server{body: http.NoBody})
			request := httptest.NewRequest(http.MethodGet, orders, nil)
			b.ReportAllocs()
			hegel.Test(b, func(t *hegel.T) {
				gen.Int[int64]().Draw(t) // Without this draw, the search would run out of distinct cases.
				transport := transports.Draw(t)
				for range requests {
					if response, err := transport.RoundTrip(request); err == nil {
						response.Body.Close()
					}
				}
			}, hegel.Seed(1), hegel.Cases(b.N))
		})
	}
}
