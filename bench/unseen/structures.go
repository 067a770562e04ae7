package unseen

import (
	"cmp"
	"slices"
)

type minHeap []int

func (h minHeap) up(i int) {
	for ; i > 0 && h[i] < h[(i-1)/2]; i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
}

func (h minHeap) down(i int) {
	for child := 2*i + 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1] < h[child] {
			child++
		}
		if h[i] <= h[child] {
			return
		}
		h[i], h[child] = h[child], h[i]
	}
}

func (h minHeap) push(v int) minHeap {
	h = append(h, v)
	h.up(len(h) - 1)
	return h
}

func (h minHeap) removeAt(i int) minHeap {
	h[i] = h[len(h)-1]
	h = h[:len(h)-1]
	h.down(i)
	return h
}

// A span is the numbers from start up to but not including end.
type span struct{ start, end int }

func mergeSpans(spans []span) []span {
	var merged []span
	for _, s := range slices.SortedFunc(slices.Values(spans), func(a, b span) int { return cmp.Compare(a.start, b.start) }) {
		if last := len(merged) - 1; last >= 0 && s.start <= merged[last].end {
			merged[last].end = s.end
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}
