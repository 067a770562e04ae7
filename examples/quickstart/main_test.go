package main

import (
	"errors"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestTheBugShrinksToARunOfTen(t *testing.T) {
	for seed := range uint64(20) {
		failure, found := errors.AsType[*hegel.Failure](hegel.Run(roundTrips, hegel.Cases(1000), hegel.Seed(seed)))
		if !found || failure.Draws[0].Source != `"aaaaaaaaaa"` {
			t.Errorf("seed %d: %v", seed, failure)
		}
	}
}
