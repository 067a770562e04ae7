package main

import (
	"fmt"
	"regexp"
	"slices"

	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/bench/internal/check"
	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func distinct[V comparable](values []V) int {
	set := map[V]bool{}
	for _, v := range values {
		set[v] = true
	}
	return len(set)
}

func wrappingSum(values []int16) (sum int16) {
	for _, v := range values {
		sum += v
	}
	return sum
}

func difference(name string, lo, hi int, smallest string) problem {
	return newProblem(name, twice(gen.Int[int]().Min(1).Draw), twice(one(rapid.IntMin(1))), func(p [2]int) bool {
		d := max(p[0]-p[1], p[1]-p[0])
		return p[0] >= 10 && lo <= d && d <= hi
	}, smallest)
}

type picked struct {
	list []int64
	item int64
}

// An expr is a literal if op is 0, and else a sum or a quotient.
type expr struct {
	op          byte
	value       int64
	left, right *expr
}

func literal(n int64) *expr { return &expr{value: n} }

func (e *expr) String() string {
	if e.op == 0 {
		return fmt.Sprint(e.value)
	}
	return fmt.Sprintf("(%v %c %v)", e.left, e.op, e.right)
}

func (e *expr) dividesByLiteralZero() bool {
	return e.op != 0 && (e.op == '/' && *e.right == expr{} || e.left.dividesByLiteralZero() || e.right.dividesByLiteralZero())
}

func (e *expr) eval() (value int64, ok bool) {
	if e.op == 0 {
		return e.value, true
	}
	a, aOK := e.left.eval()
	b, bOK := e.right.eval()
	switch {
	case !aOK || !bOK || e.op == '/' && b == 0:
		return 0, false
	case e.op == '/':
		return a / b, true
	default:
		return a + b, true
	}
}

var ourExprs = gen.Recursive(gen.Map(gen.Int[int64](), literal), func(child gen.Generator[*expr]) gen.Generator[*expr] {
	return gen.Custom(func(t *hegel.T) *expr {
		return &expr{op: gen.SampledFrom([]byte("+/")).Draw(t), left: child.Draw(t), right: child.Draw(t)}
	})
})

// rapid has no bounded recursion, so its users count the depth.
func theirExprs(depth int) *rapid.Generator[*expr] {
	leaf := rapid.Map(rapid.Int64(), literal)
	if depth == 0 {
		return leaf
	}
	child := theirExprs(depth - 1)
	return rapid.OneOf(leaf, rapid.Custom(func(t *rapid.T) *expr {
		return &expr{op: rapid.SampledFrom([]byte("+/")).Draw(t, "op"), left: child.Draw(t, "left"), right: child.Draw(t, "right")}
	}))
}

// shrinkingProblems are those of github.com/jlink/shrinking-challenge.
func shrinkingProblems() []problem {
	ours, theirs := gen.SliceOf(gen.Int[int64]()), rapid.SliceOf(rapid.Int64())
	bounded := func(values []int16) bool { return wrappingSum(values) < 256 }
	indexes := func(s []int) bool { return len(s) == 0 || slices.Max(s) < len(s) }
	theirTrees := theirExprs(6)
	return []problem{
		newProblem("reverse", ours.Draw, one(theirs), func(s []int64) bool {
			reversed := slices.Clone(s)
			slices.Reverse(reversed)
			return !slices.Equal(s, reversed)
		}, "[0 1]", "[1 0]"),
		newProblem("distinct", ours.Draw, one(theirs), func(s []int64) bool { return distinct(s) >= 3 }, "[0 1 -1]", "[0 1 2]"),
		newProblem("deletion",
			func(t *hegel.T) picked {
				list := ours.MinLen(1).Draw(t)
				return picked{list, gen.SampledFrom(list).Draw(t)}
			},
			func(t *rapid.T) picked {
				list := rapid.SliceOfN(rapid.Int64(), 1, -1).Draw(t, "list")
				return picked{list, rapid.SampledFrom(list).Draw(t, "item")}
			},
			func(p picked) bool { return slices.Contains(p.list[slices.Index(p.list, p.item)+1:], p.item) }, "{[0 0] 0}"),
		newProblem("length list",
			func(t *hegel.T) []int {
				n := gen.Range(1, 100).Draw(t)
				return gen.SliceOf(gen.Range(0, 1000)).MinLen(n).MaxLen(n).Draw(t)
			},
			func(t *rapid.T) []int {
				n := rapid.IntRange(1, 100).Draw(t, "n")
				return rapid.SliceOfN(rapid.IntRange(0, 1000), n, n).Draw(t, "list")
			},
			func(s []int) bool { return slices.Max(s) >= 900 }, "[900]"),
		newProblem("nested lists", gen.SliceOf(ours).Draw, one(rapid.SliceOf(theirs)),
			func(s [][]int64) bool { return len(slices.Concat(s...)) > 10 }, "[[0 0 0 0 0 0 0 0 0 0 0]]"),
		newProblem("large union", gen.SliceOf(ours).Draw, one(rapid.SliceOf(theirs)),
			func(s [][]int64) bool { return distinct(slices.Concat(s...)) >= 5 }, "[[0 1 -1 2 -2]]"),
		newProblem("bound 5",
			func(t *hegel.T) (lists [5][]int16) {
				for i := range lists {
					lists[i] = gen.Filter(gen.SliceOf(gen.Int[int16]()), bounded).Draw(t)
				}
				return lists
			},
			func(t *rapid.T) (lists [5][]int16) {
				for i := range lists {
					lists[i] = rapid.SliceOf(rapid.Int16()).Filter(bounded).Draw(t, "list")
				}
				return lists
			},
			func(lists [5][]int16) bool { return wrappingSum(slices.Concat(lists[:]...)) >= 1280 }, "[[-32768] [-1] [] [] []]"),
		newProblem("coupling",
			func(t *hegel.T) []int {
				s := gen.SliceOf(gen.Range(0, 10)).Draw(t)
				t.Assume(indexes(s))
				return s
			},
			func(t *rapid.T) []int {
				s := rapid.SliceOf(rapid.IntRange(0, 10)).Draw(t, "s")
				if !indexes(s) {
					t.Skip("not indexes")
				}
				return s
			},
			func(s []int) bool {
				for i, j := range s {
					if j != i && s[j] == i {
						return true
					}
				}
				return false
			}, "[1 0]"),
		difference("difference 0", 0, 0, "[10 10]"),
		difference("difference small", 1, 4, "[10 6]"),
		difference("difference 1", 1, 1, "[10 9]"),
		newProblem("calculator",
			func(t *hegel.T) *expr {
				e := ourExprs.Draw(t)
				t.Assume(!e.dividesByLiteralZero())
				return e
			},
			func(t *rapid.T) *expr {
				e := theirTrees.Draw(t, "e")
				if e.dividesByLiteralZero() {
					t.Skip("divides by 0")
				}
				return e
			},
			func(e *expr) bool {
				_, ok := e.eval()
				return !ok
			}, "(0 / (0 + 0))"),
	}
}

// endedOnSmallest reports whether the last run reported a smallest input. The parts of a list may
// come in any order, except in the one problem where that changes their meaning.
func (p problem) endedOnSmallest() bool {
	return slices.ContainsFunc(p.smallest, func(want string) bool {
		got := fmt.Sprint(*p.last)
		return got == want || p.name != "coupling" && slices.Equal(sortedParts(got), sortedParts(want))
	})
}

func sortedParts(text string) []string {
	return slices.Sorted(slices.Values(parts.FindAllString(text, -1)))
}

// parts matches the numbers, brackets and operators of a printed input.
var parts = regexp.MustCompile(`-?\d+|\[\]|\S`)

func benchShrinking() {
	const seeds = 30
	t := newTable("problem|ours, ms|rapid, ms|times as fast|ours smallest|rapid smallest")
	var gains []float64
	var totals [2]int
	problems := shrinkingProblems()
	for _, p := range problems {
		var times [2][]float64
		var smallest [2]int
		for seed := range seeds {
			for i, run := range []func() bool{
				func() bool { return check.Hegel(p.hegel, 1000, seed) },
				func() bool { return check.Rapid(p.rapid, 1000, seed) },
			} {
				found := false
				if times[i] = append(times[i], timed(func() { found = run() })); found && p.endedOnSmallest() {
					smallest[i]++
					totals[i]++
				}
			}
		}
		ours, theirs := median(times[0]), median(times[1])
		gains = append(gains, theirs/ours)
		t.row("%s|%.2f|%.2f|%.2f|%d|%d", p.name, 1e3*ours, 1e3*theirs, theirs/ours, smallest[0], smallest[1])
	}
	share := func(n int) float64 { return 100 * float64(n) / float64(seeds*len(problems)) }
	t.row("all|||%.2f|%.1f%%|%.1f%%", geometricMean(gains), share(totals[0]), share(totals[1]))
	t.end()
}
