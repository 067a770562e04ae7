// Package service is a small HTTP service that keeps accounts in bbolt, and a client for it that
// retries. The client has a planted bug, which the test finds with a state machine and injected faults.
package service

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	bolt "go.etcd.io/bbolt"
)

// An Account holds money. The server makes its ID.
type Account struct {
	ID      string `json:"id"`
	Balance int64  `json:"balance"`
}

type deposit struct {
	Amount int64 `json:"amount"`
}

// ErrNotFound is the error for an account that was never opened, or has been closed.
var ErrNotFound = errors.New("no such account")

var errBadAmount = errors.New("the amount must be positive, and the balance must fit in 64 bits")

// keyHeader names a request. The server applies all requests with one name only once.
const keyHeader = "Idempotency-Key"

var (
	accountsBucket = []byte("accounts") // maps an ID to its account
	repliesBucket  = []byte("replies")  // maps an idempotency key to the reply that it got
)

// NewHandler returns the service for the accounts in db.
func NewHandler(db *bolt.DB) (http.Handler, error) {
	err := db.Update(func(tx *bolt.Tx) error {
		_, accountsErr := tx.CreateBucketIfNotExists(accountsBucket)
		_, repliesErr := tx.CreateBucketIfNotExists(repliesBucket)
		return errors.Join(accountsErr, repliesErr)
	})
	if err != nil {
		return nil, fmt.Errorf("creating the buckets: %w", err)
	}
	s, mux := server{db}, http.NewServeMux()
	mux.HandleFunc("POST /accounts", s.open)
	mux.HandleFunc("GET /accounts/{id}", s.get)
	mux.HandleFunc("POST /accounts/{id}/deposits", s.deposit)
	mux.HandleFunc("DELETE /accounts/{id}", s.close)
	return mux, nil
}

type server struct{ db *bolt.DB }

func (s server) open(w http.ResponseWriter, r *http.Request) {
	s.change(w, r, func(accounts *bolt.Bucket) (Account, error) {
		account := Account{ID: rand.Text()}
		return account, store(accounts, account.ID, account)
	})
}

func (s server) get(w http.ResponseWriter, r *http.Request) {
	var account Account
	err := s.db.View(func(tx *bolt.Tx) (err error) {
		account, err = load(tx.Bucket(accountsBucket), r.PathValue("id"))
		return err
	})
	reply(w, account, err)
}

func (s server) deposit(w http.ResponseWriter, r *http.Request) {
	var d deposit
	if err := json.NewDecoder(r.Body).Decode(&d); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.change(w, r, func(accounts *bolt.Bucket) (Account, error) {
		account, err := load(accounts, r.PathValue("id"))
		if err != nil {
			return Account{}, err
		}
		if account.Balance+d.Amount <= account.Balance {
			return Account{}, errBadAmount
		}
		account.Balance += d.Amount
		return account, store(accounts, account.ID, account)
	})
}

func (s server) close(w http.ResponseWriter, r *http.Request) {
	s.change(w, r, func(accounts *bolt.Bucket) (Account, error) {
		account, err := load(accounts, r.PathValue("id"))
		if err != nil {
			return Account{}, err
		}
		return account, accounts.Delete([]byte(account.ID))
	})
}

// change calls apply and replies with its result, unless the request's idempotency key already has a
// reply. One transaction stores both the change and the reply, so neither can exist without the other.
func (s server) change(w http.ResponseWriter, r *http.Request, apply func(accounts *bolt.Bucket) (Account, error)) {
	var account Account
	err := s.db.Update(func(tx *bolt.Tx) (err error) {
		key, replies := r.Header.Get(keyHeader), tx.Bucket(repliesBucket)
		if account, err = load(replies, key); !errors.Is(err, ErrNotFound) {
			return err
		}
		if account, err = apply(tx.Bucket(accountsBucket)); err != nil || key == "" {
			return err
		}
		return store(replies, key, account)
	})
	reply(w, account, err)
}

func load(bucket *bolt.Bucket, key string) (account Account, err error) {
	data := bucket.Get([]byte(key))
	if data == nil {
		return Account{}, ErrNotFound
	}
	err = json.Unmarshal(data, &account)
	return account, err
}

func store(bucket *bolt.Bucket, key string, account Account) error {
	data, err := json.Marshal(account)
	if err != nil {
		return err
	}
	return bucket.Put([]byte(key), data)
}

func reply(w http.ResponseWriter, account Account, err error) {
	switch {
	case errors.Is(err, ErrNotFound):
		http.Error(w, err.Error(), http.StatusNotFound)
	case errors.Is(err, errBadAmount):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(account) // An error means that the client has gone.
	}
}
