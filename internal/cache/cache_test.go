package cache_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/purehegel/purehegel/internal/cache"
)

func TestBuildsEachValueOnce(t *testing.T) {
	var squares cache.Map[int, int]
	builds := 0
	var running sync.WaitGroup
	for range 8 {
		running.Go(func() {
			for key := range cache.Limit {
				got, err := squares.Get(key, func(key int) (int, error) {
					builds++
					return key * key, nil
				})
				if got != key*key || err != nil {
					t.Errorf("Get(%d) = %d, %v", key, got, err)
				}
			}
		})
	}
	running.Wait()
	if builds != cache.Limit {
		t.Errorf("built %d values for %d keys", builds, cache.Limit)
	}
}

func TestKeepsNoErrorsAndNoMoreThanItsLimit(t *testing.T) {
	var m cache.Map[int, int]
	const keys = 2 * cache.Limit
	missing := errors.New("missing")
	kept := func() (count int) {
		for key := range keys {
			if _, err := m.Get(key, func(int) (int, error) { return 0, missing }); !errors.Is(err, missing) {
				count++
			}
		}
		return count
	}
	if got := kept() + kept(); got != 0 {
		t.Errorf("kept %d errors", got)
	}
	for key := range keys {
		if _, err := m.Get(key, func(key int) (int, error) { return key, nil }); err != nil {
			t.Fatal(err)
		}
	}
	if got := kept(); got != cache.Limit {
		t.Errorf("kept %d values, want %d", got, cache.Limit)
	}
}
