package runner

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/backend"
	"github.com/purehegel/purehegel/internal/child"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/observe"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/settings"
	"github.com/purehegel/purehegel/internal/stack"
)

// A run is one check of a property. Once it has started, only its verdict and its watch change.
type run struct {
	*Property
	tb testing.TB // nil under [Run]
	// key names the property in the database and in tokens.
	key      string
	settings settings.Settings // with the seed chosen, and the database absolute
	log      logger
	host     draw.Host
	// healthy is whether tb had not failed when the run began.
	healthy bool
	// children is whether the test binary could run this property again, in a child process.
	children bool
	// observed is nil unless HEGEL_OBSERVE is set.
	observed *observe.Log
	// interleaved is whether a scheduler controls the goroutines of each case.
	interleaved bool

	verdict verdict
	watch   watch
}

func newRun(p *Property, tb testing.TB, key string) *run {
	r := &run{Property: p, tb: tb, key: key, log: logger{tb, p.Output, p.Site}, healthy: tb != nil && !tb.Failed()}
	r.host = draw.Host{TB: tb, Name: key, Package: p.Site.Package(), Context: p.Context, Late: r.late}
	r.host.Uncontrolled = func() { noteUncontrolled(r) }
	if tb != nil {
		r.host.Name = tb.Name()
	}
	return r
}

// use gives r its settings.
func (r *run) use(s settings.Settings) {
	r.settings, r.interleaved = s, s.Synctest && schedule.Available()
	r.host.Unbounded, r.host.Workers, r.host.InBubble = s.Unbounded, s.Workers, s.Synctest || stack.InBubble()
}

// start resolves the settings, loads the engine, and calls work with an executor. It then
// completes the verdict, even if a case ends the goroutine.
func (r *run) start(work func(*executor)) {
	defer r.verdict.close()
	s, err := resolveSettings(r)
	if err == nil {
		r.host.NoEngine, err = loadEngine(&s, r.log.say)
	}
	if err != nil {
		r.verdict.fail(err)
		return
	}
	r.use(s)
	defer startObserving(r)()
	defer r.watch.start(r)()
	defer r.tellAntithesis()
	defer noteAbsence(r)
	defer completeReports(r)
	x := newExecutor(r)
	defer x.close()
	work(x)
}

func resolveSettings(r *run) (settings.Settings, error) {
	_, isT := r.tb.(*testing.T)
	switch {
	case r.Misuse != nil:
		return settings.Settings{}, r.Misuse
	case r.Synctest && !isT:
		return settings.Settings{}, usageError(r.Site, "Synctest needs a *testing.T: use it with hegel.Test in a test, or with hegel.Fuzz")
	}
	s, err := settings.Resolve(r.Profile, r.Settings)
	s.Synctest = r.Synctest || s.Synctest && isT
	switch {
	case s.HasSeed:
	case s.Derandomize:
		hash := fnv.New64a()
		hash.Write([]byte(r.key))
		s.Seed, s.HasSeed = hash.Sum64(), true
	default:
		s.Seed = rand.Uint64()
	}
	if r.tb == nil && r.Name == "" {
		s.Database = "" // Run stores nothing without a name.
	}
	if child.Key != "" {
		s.Database, s.Observe, s.Replay, s.Echo, s.Antithesis = "", "", "", false, false
	}
	if s.Database != "" {
		// A case may change the working directory. If there is none, there is nowhere to save.
		s.Database, _ = filepath.Abs(s.Database)
	}
	return s, err
}

// check runs the phases of a property in order, and then refines what they found.
func check(x *executor) {
	if !replayVariable(x) {
		x.r.runPhases(x, recoverCrashes, runExplicit, replaySaved, searchAll)
		judge(x.r)
	}
}

// runPhases runs phases until one fails, unless the settings say to go on. It then refines the failures.
func (r *run) runPhases(x *executor, phases ...func(*executor) []*Failure) {
	for _, phase := range phases {
		if r.shouldStop() {
			break
		}
		for _, f := range phase(x) {
			r.verdict.add(f, r.settings.ReportMultiple)
		}
	}
	// Refining one failure may add others.
	for i := 0; i < len(r.verdict.failures); i++ {
		for _, other := range refine(x, r.verdict.failures[i]) {
			r.verdict.add(other, r.settings.ReportMultiple)
		}
	}
}

// shouldStop reports whether to look for no more failures.
func (r *run) shouldStop() bool {
	return r.verdict.aborted.Load() || r.verdict.found.Load() && r.settings.StopOnFirst || r.watch.disturbed() || r.cancelled()
}

func (r *run) cancelled() bool { return r.Context != nil && r.Context.Err() != nil }

func (r *run) hasPhase(phase settings.Phases) bool { return r.settings.Phases&phase != 0 }

// verbose reports whether the user wants to know what the run does.
func (r *run) verbose() bool {
	return r.tb != nil && testIsVerbose() || r.settings.Verbosity >= settings.Verbose
}

// tellAntithesis gives Antithesis the verdict. A test that was skipped has none.
func (r *run) tellAntithesis() {
	if _, skipped := r.verdict.allSkipped(); !r.settings.Antithesis || skipped || r.verdict.outerSkipped.Load() {
		return
	}
	function := r.Name
	if function == "" {
		function = r.key[strings.IndexByte(r.key, ' ')+1:]
	}
	at := backend.Location{File: r.Site.File, Line: r.Site.Line, Package: r.Site.Package(), Function: function}
	r.verdict.fail(backend.TellAntithesis(at, len(r.verdict.all()) == 0))
}

// late fails the property for something that happened after its case had ended.
func (r *run) late(at stack.Spot, what string) {
	err := usageError(at.Line, what)
	switch {
	case r.verdict.fail(err):
	case r.tb != nil:
		// If the test is over too, package testing fails the binary and panics.
		defer func() {
			if recover() != nil {
				r.log.printNow(err.Error())
			}
		}()
		r.tb.Fail()
		fmt.Fprintln(r.tb.Output(), err)
		if at.Primary {
			r.tb.FailNow()
		}
	case at.Primary:
		panic(err)
	}
}

func usageError(site *stack.Frame, message string) *draw.Misuse {
	return &draw.Misuse{Site: site, Message: message}
}

func isUsageError(err error) bool {
	_, ok := errors.AsType[*draw.Misuse](err)
	return ok
}

func (r *run) skipIfAllDid() {
	if message, skipped := r.verdict.allSkipped(); skipped {
		r.log.say(message)
		r.tb.SkipNow()
	}
}

// conclude gives the test the verdict, from a place where package testing could not find the
// user's line. It reports whether the test failed.
func (r *run) conclude() bool {
	errs := r.verdict.all()
	for _, err := range errs {
		r.log.say(err.Error())
		r.tb.Fail()
	}
	r.skipIfAllDid()
	return len(errs) > 0
}

// concludeIfExited runs work, and gives the verdict if a case ends the goroutine, as the outer
// test's Fatal does. Package testing panics unless it has been told of a failure.
func (r *run) concludeIfExited(work func()) {
	returned := false
	defer func() {
		if !returned && r.conclude() {
			r.tb.FailNow()
		}
	}()
	work()
	returned = true
}
