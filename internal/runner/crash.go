package runner

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/purehegel/purehegel/internal/backend"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/database"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/settings"
	"github.com/purehegel/purehegel/internal/token"
)

// A search brings its marker up to date after this many cases.
const markEvery = 128

// recoverCrashes goes back to wherever a process died in this property. It does so in a child
// first, and a case that kills the child is a failure. Otherwise it runs the cases there itself,
// and echoes them, so that if the process dies again, the last one that was echoed is the cause.
// It then gives x a marker of its own.
func recoverCrashes(x *executor) (failures []*Failure) {
	r := x.r
	if r.settings.Database == "" {
		return nil
	}
	orphans := slices.DeleteFunc(database.Orphans(r.settings.Database, r.key), func(orphan *database.Marker) bool {
		if !lacksEngineFor(r, orphan.Left.Batch) {
			return false
		}
		r.log.announce(backend.Missing("an earlier run died in this property. Going back to its cases", r.host.NoEngine).Error())
		orphan.Release()
		return true
	})
	for i, orphan := range orphans {
		f := findCrash(r, orphan.Left)
		if f == nil {
			continue
		}
		if f.final {
			orphan.Release() // Nothing is saved, so the next run needs the marker too.
		} else {
			save(r, f)
			orphan.Remove()
		}
		// Each worker leaves a marker, although only one of them killed the process.
		for _, other := range slices.Delete(orphans, i, i+1) {
			other.Remove()
		}
		failures, orphans = []*Failure{f}, nil
		break
	}
	var outsideSearch *database.Marker
	for _, orphan := range orphans {
		switch {
		case r.shouldStop():
			orphan.Release()
		case orphan.Left.Budget > 0:
			failures = append(failures, returnTo(x, orphan.Left)...)
			orphan.Remove()
		case outsideSearch == nil:
			outsideSearch = orphan
		default:
			orphan.Remove()
		}
	}
	// A process that died outside its search was running an example or a saved failure, or was
	// shrinking one. A failure is saved before it is shrunk, so all of those come again.
	x.marker, x.suspect = outsideSearch, outsideSearch != nil
	if x.marker == nil {
		x.marker = database.NewMarker(r.settings.Database, r.key)
	}
	return failures
}

// returnTo repeats a batch as far as the cases around a position.
func returnTo(x *executor, at database.Position) []*Failure {
	r := x.r
	// The cases stand in for as many of the search, unless the user has asked for another search.
	phase := report.Search
	if at.Budget > r.settings.Cases || r.settings.HasSeed && at.Seed != r.settings.Seed {
		phase = report.RepeatedSearch
	}
	s := newSearcher(r, phase, at.Budget, r.hasPhase(settings.PhaseTarget))
	s.runBatch(x, at.Batch, max(at.Budget-r.verdict.progress().valid, 0), func(done int) bool {
		// While a small input space is being covered, the order of its cases may differ from last time.
		enumerating := s.random.Enumerating() && (at.Workers > 1 || at.Round > 0)
		x.suspect = done >= at.Done || enumerating
		return done < at.Done+2*markEvery || enumerating
	})
	return s.failures
}

// longestSilence is how long a child may take for one step of a case that is not known to hang.
const longestSilence = 30 * time.Second

// findCrash has a child go back to a position. It returns the case that kills the child, or nil.
func findCrash(r *run, at database.Position) *Failure {
	if !r.mayStartChild() || r.shouldStop() {
		return nil
	}
	m := &remote{r: r, deadline: r.watch.timeLeft()}
	defer m.close()
	if m.start() != nil {
		return nil
	}
	copied := filepath.Join(m.process.Folder, "database")
	entries, _ := database.Saved(r.settings.Database, r.key) // The phase of saved failures tells of any that cannot be read.
	for _, entry := range entries {
		if entry.IsToken() {
			_, _ = database.Save(copied, r.key, string(entry.Contents)) // Without it, the child may only survive.
		}
	}
	found := m.execute(request{Resume: &at, Database: copied, Live: true}, max(longestSilence, 2*r.settings.CaseTimeout))
	if !isCrash(found.Origin) {
		return nil
	}
	f := failureInChild(r, report.Crash, found.Result)
	if found.example != nil {
		f.Phase, f.Option, f.final = report.Example, found.example, true
		return f
	}
	again := replayInChild(m, &found.Record, found.Layout, planOf(found.Result))
	if !isCrash(again.Origin) {
		f.Shrinking, f.final = report.Unrepeatable, true
		f.Caveat = "the process died during this case or just after it, but not when the case ran alone"
		f.Result.Entries = again.Entries
		failWith(f.Result, found.Cause)
	}
	return f
}

func replayInChild(m *remote, record *choice.Record, layout choice.Layout, plan schedule.Plan) *draw.Result {
	q := request{Record: recordToWire(record), Layout: layout, Plan: plan, Live: true}
	return m.execute(q, max(longestSilence, 2*m.r.settings.CaseTimeout)).Result
}

// replayDeadly replays a stored case that has killed a process, in a child. It returns nil unless
// the case does so again.
func replayDeadly(r *run, t token.Token) *Failure {
	record, err := choice.ParseBlob([]byte(t.Blob))
	if err != nil || !r.mayStartChild() {
		return nil
	}
	plan, _ := schedule.DecodePlan(t.Schedule) // A token that has none gets the simplest.
	m := &remote{r: r, deadline: r.watch.timeLeft()}
	defer m.close()
	replays := plainReplays
	if t.Flaky {
		replays = uncertainReplays
	}
	for misses := range replays {
		if result := replayInChild(m, record, t.Layout, plan); isCrash(result.Origin) {
			f := failureInChild(r, report.Saved, result)
			f.flaky = t.Flaky || misses > 0
			f.fromToken(t, misses)
			return f
		}
	}
	return nil
}
