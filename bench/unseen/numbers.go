package unseen

import (
	"math"
	"strconv"
)

// apportion divides an amount by weights. The first shares get the cents that are left over.
func apportion(cents int, weights []int) []int {
	total, left := 0, cents
	for _, weight := range weights {
		total += weight
	}
	shares := make([]int, len(weights))
	for i, weight := range weights {
		shares[i] = cents * weight / total
		left -= shares[i]
	}
	for i := range min(left, len(shares)) {
		shares[i]++
	}
	return shares
}

func floorSqrt(n uint64) uint64 {
	root := uint64(math.Sqrt(float64(n)))
	return root
}

// bucketOf returns which of count equal parts of [lo, hi) holds x.
func bucketOf(x, lo, hi float64, count int) int {
	return int((x - lo) / (hi - lo) * float64(count))
}

func formatSize(bytes int) string {
	size, units := float64(bytes), []string{"B", "kB", "MB", "GB", "TB"}
	for size >= 1000 {
		size, units = size/1000, units[1:]
	}
	return strconv.FormatFloat(size, 'f', 1, 64) + " " + units[0]
}
