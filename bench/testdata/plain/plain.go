// Package plain does the same work as the fuzz targets of ours and theirs, but uses no library.
package plain

import (
	"slices"
	"testing"
)

// Sorts is a fuzz function.
func Sorts(t *testing.T, data []byte, n int, text string) {
	data = append(slices.Clone(data), byte(n), byte(len(text)))
	if slices.Sort(data); !slices.IsSorted(data) {
		t.Fatal("not sorted")
	}
}
