package quota_test

import (
	"testing"

	"github.com/purehegel/purehegel/internal/quota"
)

func TestCapCutsOnlyTheLargestItems(t *testing.T) {
	for _, c := range []struct {
		sizes       []int
		total, want int
	}{
		{nil, 10, 10},
		{[]int{3, 7}, 10, 10},
		{[]int{50, 2, 50}, 12, 5},
		{[]int{9, 9, 9}, 10, 3},
	} {
		if got := quota.Cap(c.sizes, c.total); got != c.want {
			t.Errorf("Cap(%v, %d) = %d, want %d", c.sizes, c.total, got, c.want)
		}
	}
}
