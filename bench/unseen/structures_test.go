package unseen

import (
	"slices"

	"github.com/purehegel/purehegel/bench/internal/both"
)

func structureBugs() []bug {
	lists := both.SliceOfN(both.Int(), 1, 100)
	listAndIndex := func(t both.T) two[[]int, int] {
		list := lists.Draw(t)
		return two[[]int, int]{list, both.Range(0, len(list)-1).Draw(t)}
	}
	starts, lengths := both.Range(0, 86400), both.Range(1, 3600)
	spans := both.Custom(func(t both.T) span {
		start := starts.Draw(t)
		return span{start, start + lengths.Draw(t)}
	})
	return []bug{
		newBug("removal does not sift up", listAndIndex,
			func(v two[[]int, int]) bool {
				var h minHeap
				for _, n := range v.a {
					h = h.push(n)
				}
				h = h.removeAt(v.b)
				for i := 1; i < len(h); i++ {
					if h[i] < h[(i-1)/2] {
						return false
					}
				}
				return true
			},
			two[[]int, int]{[]int{0, 10, 1, 11, 12, 2}, 3}, fix{"\th.down(i)\n", "if h.down(i); i < len(h) {\nh.up(i)\n}\n"}),
		newBug("nested span shortens the merged one", both.SliceOf(spans).Draw,
			func(all []span) bool {
				merged := mergeSpans(all)
				return !slices.ContainsFunc(all, func(s span) bool {
					return !slices.ContainsFunc(merged, func(m span) bool { return m.start <= s.start && s.end <= m.end })
				})
			},
			[]span{{0, 10}, {2, 3}}, fix{"merged[last].end = s.end", "merged[last].end = max(merged[last].end, s.end)"}),
	}
}
