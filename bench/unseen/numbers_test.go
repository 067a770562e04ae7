package unseen

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/bench/internal/both"
	"github.com/purehegel/purehegel/hegel/gen"
)

func numberBugs() []bug {
	floats := both.Pair(gen.Float[float64]().Min(-1e6).Max(1e6), rapid.Float64Range(-1e6, 1e6))
	ascending := both.Custom(func(t both.T) []float64 {
		return slices.Sorted(slices.Values([]float64{floats.Draw(t), floats.Draw(t), floats.Draw(t)}))
	})
	return []bug{
		newBug2("share overflows", both.Range(0, 1e15), both.SliceOfN(both.Range(1, 10000), 1, 10),
			func(cents int, weights []int) bool {
				for _, share := range apportion(cents, weights) {
					cents -= share
				}
				return cents == 0
			},
			1e15, []int{10000}, fix{"cents * weight / total", "cents/total*weight + cents%total*weight/total"}),
		newBug("square root rounds up", both.Pair(gen.Int[uint64]().Max(math.MaxInt64), rapid.Uint64Max(math.MaxInt64)).Draw,
			func(n uint64) bool {
				root := floorSqrt(n)
				return root*root <= n && n < (root+1)*(root+1)
			},
			1<<62-1, fix{"\treturn root\n", "if root*root > n {\nroot--\n}\nreturn root\n"}),
		newBug2("bucket past the last", ascending, both.Range(1, 100),
			func(v []float64, count int) bool { return v[1] == v[2] || bucketOf(v[1], v[0], v[2], count) < count },
			[]float64{-1, 0, 1e-20}, 10, fix{"int((x - lo) / (hi - lo) * float64(count))", "min(count-1, int((x-lo)/(hi-lo)*float64(count)))"}),
		newBug("size rounds up to a thousand", both.Range(0, 5e12).Draw,
			func(n int) bool {
				digits, _, _ := strings.Cut(formatSize(n), " ")
				size, err := strconv.ParseFloat(digits, 64)
				return err == nil && size < 1000
			},
			999_999, fix{"size >= 1000", "size >= 999.95"}),
	}
}
