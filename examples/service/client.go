package service

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

// ErrNoReply is wrapped by the error of a call for which no attempt got a reply. The call may or may
// not have taken effect.
var ErrNoReply = errors.New("no reply")

// attempts is how many times a client sends a request before it gives up.
const attempts = 3

// A Client calls the service at URL. It sends a request again if it gets no reply.
type Client struct {
	URL  string
	HTTP *http.Client
}

// Open makes an empty account.
func (c Client) Open(ctx context.Context) (Account, error) {
	return c.call(ctx, http.MethodPost, "/accounts", rand.Text(), nil)
}

// Get returns the account with the given ID.
func (c Client) Get(ctx context.Context, id string) (Account, error) {
	return c.call(ctx, http.MethodGet, accountPath(id), "", nil)
}

// Deposit adds amount to an account.
func (c Client) Deposit(ctx context.Context, id string, amount int64) (Account, error) {
	return c.deposit(ctx, id, amount, rand.Text())
}

// DepositWithoutKey is [Client.Deposit] with the planted bug: it sends no idempotency key, so the
// server cannot tell a retry from a second deposit.
func (c Client) DepositWithoutKey(ctx context.Context, id string, amount int64) (Account, error) {
	return c.deposit(ctx, id, amount, "")
}

// Close removes an account, and returns it as it last was.
func (c Client) Close(ctx context.Context, id string) (Account, error) {
	return c.call(ctx, http.MethodDelete, accountPath(id), rand.Text(), nil)
}

func accountPath(id string) string { return "/accounts/" + url.PathEscape(id) }

func (c Client) deposit(ctx context.Context, id string, amount int64, key string) (Account, error) {
	body, err := json.Marshal(deposit{amount})
	if err != nil {
		return Account{}, err
	}
	return c.call(ctx, http.MethodPost, accountPath(id)+"/deposits", key, body)
}

// call sends a request until it gets a reply. Each attempt has the same idempotency key, if there is one.
func (c Client) call(ctx context.Context, method, path, key string, body []byte) (Account, error) {
	for attempt := 1; ; attempt++ {
		request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(body))
		if err != nil {
			return Account{}, err
		}
		if key != "" {
			request.Header.Set(keyHeader, key)
		}
		response, err := c.HTTP.Do(request)
		if err == nil {
			return readReply(response)
		}
		if attempt == attempts {
			return Account{}, fmt.Errorf("%w in %d attempts: %w", ErrNoReply, attempts, err)
		}
	}
}

func readReply(response *http.Response) (account Account, err error) {
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return Account{}, fmt.Errorf("%w: %w", ErrNoReply, err)
	case response.StatusCode == http.StatusNotFound:
		return Account{}, ErrNotFound
	case response.StatusCode != http.StatusOK:
		return Account{}, fmt.Errorf("%s: %s", response.Status, bytes.TrimSpace(body))
	}
	err = json.Unmarshal(body, &account)
	return account, err
}
