package runner

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/purehegel/purehegel/internal/child"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/source"
	"github.com/purehegel/purehegel/internal/stack"
)

// A remote runs cases of one property in a child process. It starts another whenever one is spent.
type remote struct {
	r       *run
	process *child.Process[request, event] // nil between children
	// deadline is when to stop waiting for a child, as a time since the run began.
	deadline time.Duration
	// longestPause is the longest that a case has gone without an event, and has then gone on.
	longestPause time.Duration
	// broken is why no child can be used, or nil.
	broken error
}

// A remoteResult is what a case did in a child.
type remoteResult struct {
	*draw.Result
	// example is the place of the Example that the case is, or nil.
	example *stack.Frame
	// silent is whether the case was killed because it sent no event for too long.
	silent             bool
	interleaving, keep string
}

// mayStartChild reports whether r may run its test binary again.
func (r *run) mayStartChild() bool {
	return r.children && r.settings.ChildProcesses && !r.watch.virtual
}

// close ends the child, if there is one, once that has run its test's cleanups.
func (m *remote) close() { m.stop(2 * time.Second) }

func (m *remote) stop(grace time.Duration) (status, stderr string) {
	if m.process != nil {
		status, stderr = m.process.Stop(grace)
		m.process = nil
	}
	return status, stderr
}

// start makes sure that a child is waiting for a request.
func (m *remote) start() error {
	if m.process != nil || m.broken != nil {
		return m.broken
	}
	r := m.r
	m.process, m.broken = child.Start[request, event](source.StartDir, report.RunPattern(r.tb.Name()), r.key)
	if m.broken != nil {
		return m.broken
	}
	// The child has to repeat at most what this process did before the property.
	switch _, ok, died := m.next(20*time.Second + 2*r.watch.began.Sub(processStart)); {
	case died:
		status, stderr := m.stop(0)
		m.broken = errors.New("it did not reach the property, and ended with " + withLastLines(status, stderr))
	case !ok:
		m.stop(0)
		m.broken = errors.New("it did not reach the property in time. Its TestMain or set-up may be waiting for something that this process holds")
	}
	return m.broken
}

// withLastLines returns how a child ended, followed by the end of its standard error.
func withLastLines(status, stderr string) string {
	const most = 10
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	return strings.TrimSpace(status + "\n" + strings.Join(lines[max(len(lines)-most, 0):], "\n"))
}

// next waits for the child's next event. If there is none, died says whether the child has ended.
func (m *remote) next(patience time.Duration) (e event, ok, died bool) {
	select {
	case e, ok = <-m.process.Events:
		return e, ok, !ok
	default:
	}
	timer := time.NewTimer(min(patience, m.deadline-m.r.watch.elapsed()))
	defer timer.Stop()
	var cancelled <-chan struct{}
	if m.r.Context != nil {
		cancelled = m.r.Context.Done()
	}
	select {
	case e, ok = <-m.process.Events:
		return e, ok, !ok
	case <-timer.C:
	case <-cancelled:
	}
	return e, false, false
}

// execute sends a request, and waits until the child has answered it, has died, or has sent
// nothing for the time patience. The outcome is Inconclusive unless it answered or died.
func (m *remote) execute(q request, patience time.Duration) remoteResult {
	r, c := m.r, newReplica()
	answer := remoteResult{}
	finish := func(outcome draw.Outcome) *draw.Result {
		answer.Result, answer.example = c.result(cmp.Or(q.Layout, choice.Latest), r.interleaved), c.example
		answer.Outcome, answer.Site = outcome, r.Site
		return answer.Result
	}
	// The child shares the processors with any goroutines that spin in this process.
	q.CaseTimeout = r.settings.CaseTimeout * time.Duration(1+spinners.count()/runtime.NumCPU())
	if m.start() != nil || m.process.Send(q) != nil {
		m.stop(0)
		finish(draw.Inconclusive)
		return answer
	}
	for last := time.Now(); ; last = time.Now() {
		e, ok, died := m.next(patience)
		pause := time.Since(last)
		switch {
		case died:
			m.longestPause = max(m.longestPause, pause)
			status, stderr := m.stop(0)
			if q.Live {
				failWith(finish(draw.Failed), crashCause(r.Site, status, stderr))
			} else {
				finish(draw.Inconclusive)
			}
			return answer
		case !ok:
			m.stop(0)
			finish(draw.Inconclusive)
			answer.silent = pause >= patience
			return answer
		case e.Kind == ended:
			result, w := finish(draw.Passed), e.Result
			if w == nil {
				return answer
			}
			result.Outcome, result.Message, result.Origin = w.Outcome, w.Message, w.Origin
			result.Site, result.Record, result.Schedule = cmp.Or(w.Site.frame(), r.Site), *w.Record.record(), w.Schedule
			answer.interleaving, answer.keep = w.Interleaving, w.Keep
			if w.Spent {
				m.stop(0)
			} else {
				m.longestPause = max(m.longestPause, pause)
			}
			return answer
		case e.Entry == nil || e.Entry.Kind != journal.Failure: // A timeout is entered after a pause that did not end.
			m.longestPause = max(m.longestPause, pause)
		}
		c.apply(e)
	}
}

// failWith gives result a failure that the case itself did not report.
func failWith(result *draw.Result, cause draw.Cause) {
	cause.Open = true
	result.Outcome, result.Cause = draw.Failed, cause
	result.Entries = append(result.Entries, journal.Entry{Kind: journal.Failure, Site: cause.Site, Text: cause.Message})
}

// The origin of a case that killed its process is crashOrigin and then a place, or is overflowOrigin.
const (
	crashOrigin    = "crash at "
	overflowOrigin = crashOrigin + "the end of the stack"
)

func isCrash(origin string) bool { return strings.HasPrefix(origin, crashOrigin) }

// crashCause describes the death of a child. site is the place of the property.
func crashCause(site *stack.Frame, status, stderr string) draw.Cause {
	headline, g, ok := stack.ParseCrash(stderr)
	if !ok {
		return draw.Cause{Site: site, Origin: crashOrigin + site.Place, Message: "the case ended the process, with " + withLastLines(status, stderr)}
	}
	cause := draw.Cause{Site: cmp.Or(g.Line, site), Message: "the case killed the process: " + headline}
	cause.Origin = crashOrigin + cause.Site.Place
	if strings.Contains(headline, "stack overflow") {
		cause.Origin = overflowOrigin // Any of the functions that call each other may be the last.
	}
	if calls := slices.CompactFunc(g.Calls, func(a, b *stack.Frame) bool { return a.Place == b.Place }); len(calls) > 1 {
		cause.Message += "\n" + strings.Join(stack.Describe(calls), "\n")
	}
	return cause
}
