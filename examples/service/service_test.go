package service_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/purehegel/purehegel/examples/service"
	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/httpgen"
	"github.com/purehegel/purehegel/hegel/pool"
)

// start runs a server with an empty database until the case ends. It returns a client of which any
// request or response may be lost.
func start(t *hegel.T) service.Client {
	db, err := bolt.Open(filepath.Join(t.TempDir(), "accounts.db"), 0o600, &bolt.Options{NoSync: true, NoGrowSync: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { hegel.Equal(t, db.Close(), nil) })
	handler, err := service.NewHandler(db)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	transport := httpgen.RoundTripper(server.Client().Transport).Draw(t)
	return service.Client{URL: server.URL, HTTP: &http.Client{Transport: transport}}
}

// replied reports whether a call got its reply. Any error but the lack of one fails the case.
func replied(t *hegel.T, err error) bool {
	t.Helper()
	if err != nil && !errors.Is(err, service.ErrNoReply) {
		t.Fatal(err)
	}
	return err == nil
}

// A balance is the model of an account. It is a range, since a deposit that got no reply may or may
// not have been made.
type balance struct{ least, most int64 }

type depositFunc func(c service.Client, ctx context.Context, id string, amount int64) (service.Account, error)

// countsEachDepositOnce is the property: whatever the network loses, an account holds what was paid in.
func countsEachDepositOnce(deposit depositFunc) func(*hegel.T) {
	return func(t *hegel.T) {
		client := start(t)
		// The IDs differ in every run. A pool lets a step name one by the order in which they were made.
		ids, model := pool.New[string](t), map[string]*balance{}
		t.Steps(
			hegel.Rule("open", func(t *hegel.T) {
				if account, err := client.Open(t.Context()); replied(t, err) {
					ids.Add(t, account.ID)
					model[account.ID] = new(balance)
				}
			}),
			hegel.Rule("deposit", func(t *hegel.T) {
				id, amount := ids.Pick().Draw(t), gen.Range[int64](1, 1000).Draw(t)
				model[id].most += amount
				if _, err := deposit(client, t.Context(), id, amount); replied(t, err) {
					model[id].least += amount
				}
			}).Weight(2),
			hegel.Rule("get", func(t *hegel.T) {
				id := ids.Pick().Draw(t)
				account, err := client.Get(t.Context(), id)
				if want := model[id]; replied(t, err) && (account.Balance < want.least || account.Balance > want.most) {
					t.Fatalf("the balance is %d, want from %d to %d", account.Balance, want.least, want.most)
				}
			}).Weight(2),
			hegel.Rule("close", func(t *hegel.T) {
				id := ids.Take().Draw(t)
				if _, err := client.Close(t.Context(), id); !replied(t, err) {
					return
				}
				if _, err := client.Get(t.Context(), id); !errors.Is(err, service.ErrNotFound) && replied(t, err) {
					t.Fatal("the account is still open")
				}
			}),
		)
	}
}

var (
	withTheBug = countsEachDepositOnce(service.Client.DepositWithoutKey)
	withTheFix = countsEachDepositOnce(service.Client.Deposit)
)

// kept is the keep: line of the planted bug's report, pasted as it was printed.
var kept = hegel.Example(hegel.Step("open"),
	hegel.Step("deposit", hegel.Picked(1), int64(1), hegel.Fault{Kind: "response lost", Call: 1}),
	hegel.Step("get", hegel.Picked(1)))

func findTheBug(t *testing.T, options ...hegel.Option) (report string) {
	t.Helper()
	err := hegel.Run(withTheBug, options...)
	failure, ok := errors.AsType[*hegel.Failure](err)
	if !ok {
		t.Fatalf("got %v, want the planted bug", err)
	}
	return failure.Error()
}

// Run this with -v to read the report.
func TestDoubleDepositIsFound(t *testing.T) {
	report := findTheBug(t, hegel.Seed(1))
	t.Log(report)
	source, err := os.ReadFile("service_test.go")
	if err != nil {
		t.Fatal(err)
	}
	withoutSpace := func(text string) string { return strings.Join(strings.Fields(text), "") }
	_, keep, found := strings.Cut(report, "keep:")
	keep, _, _ = strings.Cut(keep, "rerun:")
	if !found || !strings.Contains(withoutSpace(string(source)), "varkept="+withoutSpace(keep)) {
		t.Error("the variable kept is not the report's keep: line")
	}
}

func TestKeptHistoryFailsWithTheBug(t *testing.T) {
	if report := findTheBug(t, kept, hegel.Phases(hegel.PhaseExplicit)); !strings.Contains(report, "the balance is 2, want from 1 to 1") {
		t.Errorf("the deposit was not made twice:\n%s", report)
	}
}

// Every run tries the kept history first.
func TestFixedClientCountsEachDepositOnce(t *testing.T) {
	hegel.Test(t, withTheFix, hegel.Seed(1), kept)
}

func TestNearlyEverySeedFindsTheShortestHistory(t *testing.T) {
	found := 0
	for seed := range uint64(20) {
		err := hegel.Run(withTheBug, hegel.Seed(seed))
		if err == nil {
			continue
		}
		found++
		// The shortest opens an account, makes a deposit whose response is lost, and gets the account.
		if report := err.Error(); !strings.Contains(report, "/deposits, but its response is lost") || strings.Contains(report, "step 4") {
			t.Errorf("seed %d did not give the shortest history:\n%s", seed, report)
		}
	}
	if found < 19 {
		t.Errorf("%d of 20 seeds found the bug, want at least 19", found)
	}
}
