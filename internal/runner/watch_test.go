package runner

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/settings"
	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func always[V any](v V) func(testing.TB) V { return func(testing.TB) V { return v } }

// progressOf returns the lines of progress of a run in which each execution seems to take a second.
func progressOf(cases int, verbosity settings.Verbosity, body func(*draw.Stream)) []string {
	var output strings.Builder
	p := &Property{Site: stack.Line(), Output: &output, Settings: []func(*settings.Settings){
		func(s *settings.Settings) { s.Cases, s.Verbosity, s.Seed, s.HasSeed = cases, verbosity, 1, true },
	}}
	r := newRun(p, nil, "progress")
	p.NewBody = always(func(s *draw.Stream) {
		r.watch.began = r.watch.began.Add(-time.Second)
		body(s)
	})
	r.start(check)
	return regexp.MustCompile(`(?m)\w+: [^:\n]*so far$`).FindAllString(output.String(), -1)
}

func TestLongSearchLogsItsProgressLessAndLessOften(t *testing.T) {
	passes := func(*draw.Stream) {}
	var counts []string
	for _, line := range progressOf(1000, settings.Normal, passes) {
		counts = append(counts, strings.Fields(line)[1])
	}
	// The real time that the cases take can move a line by a case or two, and the next by twice that.
	if len(counts) != 9 || !slices.Contains([]string{"4", "5"}, counts[0]) {
		t.Errorf("progress came after %v cases, want about 5, 10, 20, 40, 80, 160, 320, 620 and 920", counts)
	}
	if lines := append(progressOf(1000, settings.Quiet, passes), progressOf(2, settings.Normal, passes)...); lines != nil {
		t.Errorf("a quiet or short run logged %q", lines)
	}
}

func TestLongShrinkLogsItsProgress(t *testing.T) {
	lines := progressOf(1, settings.Normal, func(s *draw.Stream) {
		s.Bool(0.5)
		s.Fail(true, func() string { return "bad" })
	})
	if len(lines) == 0 || !strings.Contains(lines[0], "found a failure; shrinking it") {
		t.Errorf("the progress is %q", lines)
	}
}

// A case that its source has stopped cannot fail, even if it then spins past its CaseTimeout.
func TestRunThatIsDisturbedWithoutAFailureDoesNotPass(t *testing.T) {
	p := &Property{Site: stack.Line()}
	r := newRun(p, nil, "disturbed")
	p.NewBody = always(func(*draw.Stream) { r.watch.spinning.Store(true) })
	r.start(check)
	if errs := r.verdict.all(); len(errs) != 1 || !strings.Contains(errs[0].Error(), "stopped after 1 case") {
		t.Errorf("the verdict is %v", errs)
	}
}
