package runner

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/purehegel/purehegel/internal/backend"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/database"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/race"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/settings"
)

// An executor runs cases of one property, one after another, on one goroutine.
type executor struct {
	r    *run
	body func(*draw.Stream)
	// result is that of the latest case.
	result draw.Result
	// current is the latest case, for the watch.
	current atomic.Pointer[draw.Case]
	// marker says how far this goroutine has got, in case the process dies. It may be nil.
	marker *database.Marker
	// suspect is whether to echo cases, because the last run died in one like them.
	suspect bool
	// live is whether to tell the parent process of each choice as it is made. Suspect cases then
	// tell it of their entries too, and are not echoed.
	live bool
	// how says where the next cases come from, for HEGEL_OBSERVE. If it is "", they are not observed.
	how string
	// echoNumber is the number of the next case when it is echoed, or 0 outside the search.
	echoNumber int
	engine     *backend.Session // nil until it is needed
}

func newExecutor(r *run) *executor {
	x := new(executor)
	x.use(r)
	r.watch.add(&x.current)
	return x
}

// use has x run the cases of r.
func (x *executor) use(r *run) { x.r, x.body = r, r.NewBody(r.tb) }

func (x *executor) close() {
	x.marker.Remove()
	if x.engine != nil {
		x.engine.Close()
	}
}

// session returns the goroutine's session with the engine.
func (x *executor) session() *backend.Session {
	if x.engine == nil {
		s := &x.r.settings
		x.engine = backend.NewSession(backend.Options{Verbosity: s.Verbosity, Strictness: s.Strictness, URandom: s.URandom, Log: x.r.log.say})
	}
	return x.engine
}

// logging returns the setup for a case that may be the only one to show a failure.
func (x *executor) logging(layout choice.Layout) *draw.Setup {
	return &draw.Setup{Host: &x.r.host, Layout: layout, Logs: true}
}

// capturing returns the setup for a case that is likely to be reported.
func (x *executor) capturing(layout choice.Layout) *draw.Setup {
	return &draw.Setup{Host: &x.r.host, Layout: layout, Logs: true, Capture: true}
}

// execute runs the property once on source. The result is valid until the next call.
//
// A usage error ends the whole run, so execute adds it to the verdict. That cannot be left to the
// caller, because the mistake may be one that ends the goroutine.
func (x *executor) execute(source choice.Source, setup *draw.Setup) *draw.Result {
	var result *draw.Result
	if log := x.r.observed; log != nil && x.how != "" {
		captured, began := *setup, time.Now()
		captured.Logs, captured.Capture = true, true
		result = x.probe(source, &captured, true)
		failToObserve(x.r, log.Add(result, x.how, time.Since(began)))
	} else {
		result = x.probe(source, setup, true)
	}
	if len(result.Observations) > 0 && result.Outcome != draw.Rejected && result.Outcome != draw.Overrun {
		x.r.verdict.noteScores(result.Observations)
	}
	return result
}

// probe is execute, except that unless strict is true, a usage error is only the case's outcome.
func (x *executor) probe(source choice.Source, setup *draw.Setup, strict bool) *draw.Result {
	r, result := x.r, &x.result
	if x.live {
		source, setup = withMirror(x, source, setup)
	} else if r.settings.Echo || x.suspect {
		setup = withEcho(x, setup)
	}
	if r.settings.Echo || x.suspect {
		defer awaitGoroutines(runtime.NumGoroutine())
	}
	c := draw.NewCase(setup, source, result)
	x.current.Store(c)
	defer x.finish(c, watchRaces(), strict)
	if r.settings.CaseTimeout > 0 || r.settings.Synctest {
		runIsolated(x, c)
	} else {
		c.Run(x.body)
	}
	return result
}

// finish closes the case that probe ran, however that ended.
func (x *executor) finish(c *draw.Case, races raceWatch, strict bool) {
	r, result := x.r, &x.result
	c.Close(result)
	races.blame(result, r)
	// The race detector fails every running test, which is no mistake of the property.
	if result.Outcome == draw.Misused || r.healthy && race.Errors() == 0 && r.tb.Failed() {
		if err := misuseOf(r, result); err != nil && (strict || result.Message == draw.Exited) {
			r.verdict.fail(err)
		}
	}
}

// misuseOf returns the usage error of a case that was misused, or during which the outer test
// failed. It makes the latter the case's outcome. It returns nil if the case skipped the outer test.
func misuseOf(r *run, result *draw.Result) error {
	exited := result.Outcome == draw.Misused && result.Message == draw.Exited
	site, message := result.Site, result.Message
	switch {
	case exited && r.tb != nil && r.tb.Skipped():
		r.verdict.outerSkipped.Store(true)
		r.verdict.aborted.Store(true)
		return nil
	case exited && r.tb != nil && r.tb.Failed():
		message = "the property called Fatal or FailNow on the outer test."
	case exited:
		message = "the property's goroutine exited, by runtime.Goexit or through another test."
	case result.Outcome == draw.Misused:
		return usageError(site, message)
	default:
		site, message = r.Site, "the outer test was failed while the property ran."
		result.Outcome, result.Site = draw.Misused, site
	}
	message += " Report to the *hegel.T that the property is given, so that the case can be shrunk. It drew:\n"
	return usageError(site, message+report.Story(result.Entries, r.host.Package))
}

// statusOf returns how a case ended, for the engine.
func statusOf(result *draw.Result) backend.Status {
	return [...]backend.Status{
		draw.Passed: backend.Passed, draw.Rejected: backend.Rejected, draw.Overrun: backend.Overrun, draw.Inconclusive: backend.Rejected,
		draw.Failed: backend.Failed, draw.Misused: backend.Stop,
	}[result.Outcome]
}

// raceOrigin is the origin of every data race.
const raceOrigin = "data race"

// Under the race detector, these count the cases of the whole process that are running, and
// that have started.
var casesRunning, casesStarted atomic.Int64

// A raceWatch tells whether the race detector reported a race during one case.
type raceWatch struct {
	errors  int
	started int64
	alone   bool
}

func watchRaces() raceWatch {
	if !race.Enabled {
		return raceWatch{}
	}
	race.Disable() // The counters must not order the cases of parallel tests.
	defer race.Enable()
	return raceWatch{race.Errors(), casesStarted.Add(1), casesRunning.Add(1) == 1}
}

// blame fails the case if a race was reported while it ran.
func (w raceWatch) blame(result *draw.Result, r *run) {
	if !race.Enabled {
		return
	}
	race.Disable()
	casesRunning.Add(-1)
	alone := w.alone && casesStarted.Load() == w.started
	race.Enable()
	if race.Errors() == w.errors || result.Outcome == draw.Misused {
		return
	}
	message := "the race detector reported a data race during this case; its report is above"
	if !alone {
		message += ".\nAnother property was running at the same time, so check that the race is this one's"
	}
	failByRace(result, r, message)
}

func failByRace(result *draw.Result, r *run, message string) {
	result.Entries = append(result.Entries, journal.Entry{Kind: journal.Failure, Text: message})
	result.Outcome, result.Cause = draw.Failed, draw.Cause{Site: r.Site, Origin: raceOrigin, Message: message, Open: true}
}

// workersOf returns how many cases may run at once. The race detector does not say which
// goroutine it has reported on, so under it cases run one at a time.
func workersOf(s *settings.Settings) int {
	if race.Enabled {
		return 1
	}
	return s.Workers
}
