package hegel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// marked returns the names of the draws and fields that a report calls "any value".
func marked(f *hegel.Failure) string {
	names := allMatches(f.Error(), `(?m)^\s*(\w+) := .*// any value$`)
	return strings.Join(append(names, allMatches(f.Error(), `// any value: (.*)`)...), ", ")
}

type (
	postal struct {
		Street string
		Zip    int
	}
	customer struct {
		Name    string
		Age     int
		Member  bool
		Address postal
	}
)

func TestReportMarksWhatDoesNotMatter(t *testing.T) {
	failIf := func(t *hegel.T, fails bool) {
		if fails {
			t.Fail()
		}
	}
	for name, c := range map[string]struct {
		want     string
		property func(*hegel.T)
	}{
		"draws": {"before, after", func(t *hegel.T) {
			before := gen.String().Draw(t)
			n := thousand.Draw(t)
			after := gen.SliceOf(digit).Draw(t)
			_, _ = before, after
			failIf(t, n > 500)
		}},
		"simplest values that matter": {"", func(t *hegel.T) {
			n := thousand.Draw(t)
			flag := gen.Bool().Draw(t)
			xs := gen.SliceOf(digit).Draw(t)
			failIf(t, n == 0 && !flag && len(xs) == 0)
		}},
		"one value that passes": {"", func(t *hegel.T) {
			n := gen.Range(0, 3).Draw(t)
			failIf(t, n != 2)
		}},
		"a bound that passes": {"", func(t *hegel.T) {
			n := thousand.Draw(t)
			failIf(t, n != 1000)
		}},
		"another bug": {"", func(t *hegel.T) {
			if n := thousand.Draw(t); n < 500 {
				t.Fatal("small")
			}
			t.Fatal("large")
		}},
		"only one value": {"", func(t *hegel.T) {
			n := gen.Range(5, 5).Draw(t)
			failIf(t, n == 5)
		}},
		"fields of For": {"c.Name, c.Member, c.Address.Street", func(t *hegel.T) {
			c := gen.For[customer]().Draw(t)
			failIf(t, c.Age > 17 && c.Address.Zip == 0)
		}},
		"fields of Custom": {"p.Street", func(t *hegel.T) {
			p := gen.Custom(func(t *hegel.T) postal { return postal{gen.String().Draw(t), thousand.Draw(t)} }).Draw(t)
			failIf(t, p.Zip > 500)
		}},
		"a field made from one that matters": {"", func(t *hegel.T) {
			p := gen.Custom(func(t *hegel.T) postal {
				zip := thousand.Draw(t)
				return postal{fmt.Sprint(digit.Draw(t), zip), zip}
			}).Draw(t)
			failIf(t, len(p.Street) > 4)
		}},
		"step arguments": {"key", func(t *hegel.T) {
			t.Steps(hegel.Rule("put", func(t *hegel.T) {
				key := gen.String().Draw(t)
				value := thousand.Draw(t)
				_ = key
				failIf(t, value > 500)
			}))
		}},
		"many free draws": {strings.Repeat("free, ", 19) + "free", func(t *hegel.T) {
			for range 20 {
				free := thousand.Draw(t)
				_ = free
			}
			failIf(t, thousand.Draw(t) > 500)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(unlessShort(5, 1)) {
				if f := mustFail(t, c.property, hegel.Seed(seed), hegel.Cases(1000)); marked(f) != c.want {
					t.Fatalf("got marks on %q, want %q:\n%v", marked(f), c.want, f)
				}
			}
		})
	}
}

func TestExplainingIsBoundedAndEndsOnTheReportedCase(t *testing.T) {
	var last []int
	variations, best := 0, 0
	f := mustFail(t, func(t *hegel.T) {
		last = nil
		sum := 0
		for range 5 {
			free := gen.Range(0, 1<<30).Draw(t)
			last, sum = append(last, free), sum+free
		}
		if best = max(best, sum); sum > 0 {
			variations++ // The first case is the simplest and fails, so only explaining makes another.
		}
		t.Target("sum", float64(sum))
		t.Fail()
	})
	hegel.Equal(t, marked(f), "free, free, free, free, free")
	hegel.Equal(t, last, make([]int, 5))
	wantText(t, f, fmt.Sprintf(`Target "sum" in any case was %d`+"\n", best))
	if variations == 0 || variations > 100 {
		t.Errorf("%d variations were run", variations)
	}
}

func TestFlakyFailureIsNotExplained(t *testing.T) {
	executions := 0
	f := mustFail(t, func(t *hegel.T) {
		digit.Draw(t)
		if executions++; executions != 2 {
			t.Fail()
		}
	})
	wantText(t, f, "flaky: ")
	wantNoText(t, f, "any value")
}
