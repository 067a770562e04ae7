// Package plain is the work of the other fuzz targets, with no library.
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
