package theirs

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func sorts(t *rapid.T) {
	data := rapid.SliceOf(rapid.Byte()).Draw(t, "data")
	data = append(data, byte(rapid.Int().Draw(t, "n")), byte(len(rapid.String().Draw(t, "text"))))
	if slices.Sort(data); !slices.IsSorted(data) {
		t.Fatal("not sorted")
	}
}

func TestSort(t *testing.T) { rapid.Check(t, sorts) }

func FuzzSort(f *testing.F) { f.Fuzz(rapid.MakeFuzz(sorts)) }
