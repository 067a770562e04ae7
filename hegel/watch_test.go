package hegel

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/purehegel/purehegel/internal/stack"
)

func TestLongRunsLogProgress(t *testing.T) {
	// Each case seems to take a second, and the twelfth and all later ones fail.
	progress := func(options ...Option) string {
		var log strings.Builder
		var r *run
		cases := 0
		r = newRun(stack.Locate().Line, nil, func(t *T) {
			r.clock.start = r.clock.start.Add(-time.Second)
			for range 20 {
				t.Chance(0.5)
			}
			if cases++; cases >= 12 {
				t.Fail()
			}
		}, append(options, Seed(1), Output(&log)))
		r.watch(r.check)
		return log.String()
	}
	want := regexp.MustCompile(`^(\d+s: \d+ cases so far\n){1,2}(\w+: found a failure; shrinking it, \d+ tries so far\n)+$`)
	if got := progress(); !want.MatchString(got) {
		t.Errorf("the log is:\n%s", got)
	}
	Equal(t, progress(Verbosity(Quiet)), "")
}
