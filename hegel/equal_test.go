package hegel_test

import (
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestEqualComparesByValue(t *testing.T) {
	type hidden struct {
		ratio float32
		n     *big.Int
	}
	nan, now := math.NaN(), time.Now()
	zero := new(big.Int).Sub(big.NewInt(5), big.NewInt(5))
	near := cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) < 0.1 })
	for name, c := range map[string]struct {
		got, want any
		equal     bool
		options   []cmp.Option
	}{
		"NaN":                   {[]float64{nan}, []float64{nan}, true, nil},
		"NaN and a number":      {nan, 1.0, false, nil},
		"complex NaN":           {complex(nan, 1), complex(nan, 1), true, nil},
		"complex NaN, differs":  {complex(nan, 1), complex(nan, 2), false, nil},
		"unexported":            {hidden{float32(nan), zero}, hidden{float32(nan), new(big.Int)}, true, nil},
		"unexported, differs":   {hidden{1, nil}, hidden{2, nil}, false, nil},
		"big integers differ":   {big.NewInt(1), big.NewInt(-1), false, nil},
		"big integer and nil":   {zero, (*big.Int)(nil), false, nil},
		"Equal method":          {now, now.UTC(), true, nil},
		"types differ":          {1, 1.0, false, nil},
		"nil and empty":         {[]int(nil), []int{}, false, nil},
		"missing key":           {map[int]float64{1: nan}, map[int]float64{}, false, nil},
		"user's comparer":       {[]float64{1, nan}, []float64{1.01, nan}, true, []cmp.Option{near}},
		"user's comparer fails": {1.0, 2.0, false, []cmp.Option{near}},
	} {
		wentOn := false
		err := seeded(func(t *hegel.T) {
			hegel.Equal(t, c.got, c.want, c.options...)
			wentOn = true
		}, hegel.Cases(1))
		if wentOn != c.equal || c.equal != (err == nil) || err != nil && !strings.Contains(err.Error(), "not equal (-want +got)") {
			t.Errorf("%s: went on: %t, and gave %v", name, wentOn, err)
		}
	}
}

func TestEqualAndForHandleProtobufMessages(t *testing.T) {
	wantPassed(t, testenv.Build(t, "protobuf").Run(t, "Test.*"))
}
