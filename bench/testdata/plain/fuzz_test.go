package plain

import (
	"slices"
	"testing"
)

func FuzzSort(f *testing.F) {
	f.Fuzz(func(t *testing.T, data []byte, n int, text string) {
		data = append(slices.Clone(data), byte(n), byte(len(text)))
		if slices.Sort(data); !slices.IsSorted(data) {
			t.Fatal("not sorted")
		}
	})
}
