package main

import (
	"math"
	"slices"
	"time"
)

func timed(f func()) float64 {
	start := time.Now()
	f()
	return time.Since(start).Seconds()
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

// inTurn times each of the contenders, round after round. It returns the median time of the
// first, and for each the median of its time over the first's in the same round.
func inTurn(rounds int, contenders ...func() float64) (first float64, ratios []float64) {
	var firsts []float64
	all := make([][]float64, len(contenders))
	for range rounds {
		for i, contender := range contenders {
			seconds := contender()
			if i == 0 {
				firsts = append(firsts, seconds)
			}
			all[i] = append(all[i], seconds/firsts[len(firsts)-1])
		}
	}
	for _, each := range all {
		ratios = append(ratios, median(each))
	}
	return median(firsts), ratios
}
