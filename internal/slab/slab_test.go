package slab_test

import (
	"testing"

	"github.com/purehegel/purehegel/internal/slab"
)

func TestEachValueIsNew(t *testing.T) {
	var numbers slab.Of[int]
	for i := range 1000 {
		n := numbers.New()
		if *n != 0 {
			t.Fatalf("value %d is value %d again", i, *n-1)
		}
		*n = i + 1
	}
}

func TestManyValuesTakeFewAllocations(t *testing.T) {
	got := testing.AllocsPerRun(1, func() {
		var numbers slab.Of[int64]
		for range 1000 {
			numbers.New()
		}
	})
	if got > 10 {
		t.Errorf("1,000 values took %v allocations", got)
	}
}
