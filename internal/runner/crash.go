package runner

import (
	"github.com/purehegel/purehegel/internal/database"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/settings"
)

// A search brings its marker up to date after this many cases.
const markEvery = 128

// recoverCrashes goes back to wherever a process died in this property, and echoes the cases
// there. If that kills the process again, the last case that was echoed is the cause. It then
// gives x a marker of its own.
func recoverCrashes(x *executor) (failures []*Failure) {
	r := x.r
	if r.settings.Database == "" {
		return nil
	}
	var outsideSearch *database.Marker
	for _, orphan := range database.Orphans(r.settings.Database, r.key) {
		switch {
		case r.shouldStop():
			orphan.Release()
		case orphan.Left.Budget > 0:
			failures = append(failures, returnTo(x, orphan)...)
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

// returnTo repeats a batch as far as the cases around the position of orphan.
func returnTo(x *executor, orphan *database.Marker) []*Failure {
	defer orphan.Remove()
	r, at := x.r, orphan.Left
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
