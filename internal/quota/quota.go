// Package quota shares a limited amount among items of different sizes.
package quota

import "slices"

// Cap returns the greatest size to which the items can be cut so that their sum is at most total.
// It returns total if none needs to be cut.
func Cap(sizes []int, total int) int {
	left := total
	for i, size := range slices.Sorted(slices.Values(sizes)) {
		if even := left / (len(sizes) - i); size > even {
			return even
		}
		left -= size
	}
	return total
}
