package stats_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/stats"
)

func TestSharesAreNotRoundedToNoneOrAll(t *testing.T) {
	for share, want := range map[float64]string{0: "0%", 0.00004: "0.004%", 0.067: "6.7%", 0.5: "50%", 0.99996: "99.9%", 1: "100%"} {
		if got := stats.Percent(share); got != want {
			t.Errorf("Percent(%v) is %s, want %s", share, got, want)
		}
	}
	for share, want := range map[float64]string{0: "one case", 0.07: "7%", 0.125: "12.5%"} {
		if got := stats.Need(share); got != want {
			t.Errorf("Need(%v) is %s, want %s", share, got, want)
		}
	}
}

func TestShortfallIsCertainOnlyOnceLuckIsRuledOut(t *testing.T) {
	for _, c := range []struct {
		hits, cases int
		required    float64
		want        string
	}{
		{5, 100, 0.05, "met"},
		{1, 100, 0, "met"},
		{100, 100, 1, "met"},
		{0, 100, 0.05, "unsure"},
		{0, 100, 0, "unsure"},
		{450, 1000, 0.5, "unsure"},
		{0, 400, 0.05, "certain"},
		{0, 1000, 0, "certain"},
		{99, 100, 1, "certain"},
		{300, 1000, 0.5, "certain"},
		{9999, 20_000, 0.5, "certain"},
	} {
		var tally stats.Tally
		for i := range c.cases {
			cover := stats.Observation{Kind: stats.Cover, Label: "c", Hit: i < c.hits, Value: c.required}
			tally.AddValid([]stats.Observation{cover, cover, {Kind: stats.Cover, Label: "c"}, {Kind: stats.Event, Label: "e", Hit: true}}, nil)
		}
		got := "met"
		for _, short := range tally.Shortfalls() {
			got = "unsure"
			if short.Certain {
				got = "certain"
			}
		}
		if got != c.want {
			t.Errorf("%+v is %s", c, got)
		}
	}
}

func TestTableAlignsWhateverTheLabels(t *testing.T) {
	var tally stats.Tally
	if table := tally.Table(); table != "" {
		t.Errorf("an empty tally has the table %q", table)
	}
	for _, steps := range []int{0, 1, 10, 10} {
		tally.AddValid([]stats.Observation{
			{Kind: stats.Event, Label: "a\tb\n", Hit: true},
			{Kind: stats.Cover, Label: "short", Hit: steps < 2},
			{Kind: stats.Number, Label: "steps", Value: float64(steps)},
			{Kind: stats.Target, Label: "vast", Value: math.MaxFloat64},
		}, []stats.History{{Rules: []stats.Rule{{Name: "put", Ran: steps}, {Name: "\xff", Rejected: 1}}}})
	}
	const want = `rule            steps
  put           21     100%  ####################
  "\xff"        0      0%                          NEVER RAN, 4 rejected
history length  cases
  0             1      25%   #####
  1-2           1      25%   #####
  9-10          2      50%   ##########
event           cases
  "a\tb\n"      4      100%  ####################
  short         2      50%   ##########            needs one case
number          seen
  steps         4 times: min 0, mean 5.25, max 10
  vast          4 times: min 1.79769e+308, mean 1.79769e+308, max 1.79769e+308`
	if got := tally.Table(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestLabelsMadeFromDrawsAreBoundedButRequirementsAreKept(t *testing.T) {
	table := func(cases int) string {
		var tally stats.Tally
		for i := range cases {
			label := fmt.Sprint(i)
			tally.AddValid([]stats.Observation{{Kind: stats.Event, Label: label, Hit: true}, {Kind: stats.Number, Label: label}},
				[]stats.History{{Rules: []stats.Rule{{Name: label, Ran: 1}}}})
		}
		tally.AddValid([]stats.Observation{{Kind: stats.Cover, Label: "late", Value: 0.5}}, nil)
		if len(tally.Shortfalls()) != 1 {
			t.Error("a late requirement was dropped")
		}
		return tally.Table()
	}
	small, large := table(2000), table(4000)
	if strings.Count(small, "\n") != strings.Count(large, "\n") || !strings.Contains(large, "and 980 rarer") {
		t.Errorf("the table grows with its labels:\n%s", large)
	}
}

func TestBlockedNamesOnlyAMachineThatNeverMoved(t *testing.T) {
	var tally stats.Tally
	history := func(name string, ran int) stats.History {
		return stats.History{Rules: []stats.Rule{{Name: "idle"}, {Name: name, Ran: ran}}}
	}
	tally.AddValid(nil, []stats.History{history("a", 1), history("b", 0)})
	if got := tally.Blocked(); !slices.Equal(got, []string{"idle", "b"}) {
		t.Errorf("got %q", got)
	}
	tally.AddValid(nil, []stats.History{history("a", 0), history("b", 1)})
	if tally.Blocked() != nil {
		t.Errorf("got %q, though each machine has moved", tally.Blocked())
	}
}

func TestCommonestRejectionBreaksATieByPlace(t *testing.T) {
	var tally stats.Tally
	a, b, c := &stack.Frame{Place: "a"}, &stack.Frame{Place: "b"}, &stack.Frame{Place: "c"}
	for _, site := range []*stack.Frame{c, c, a, b, b} {
		tally.AddRejected(stats.Rejection{Site: site})
	}
	if why, count := tally.CommonestRejection(); why.Site != b || count != 2 || tally.Rejected != 5 {
		t.Errorf("got %d of %d at %s", count, tally.Rejected, why.Site.Place)
	}
}
