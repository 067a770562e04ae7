package runner

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/purehegel/purehegel/internal/backend"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/database"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/settings"
	"github.com/purehegel/purehegel/internal/token"
)

// replaySaved replays the property's saved failures, and deletes those that are of no more use.
func replaySaved(x *executor) (failures []*Failure) {
	r := x.r
	if r.settings.Database == "" || !r.hasPhase(settings.PhaseReuse) {
		return nil
	}
	entries, err := database.Saved(r.settings.Database, r.key)
	if err != nil {
		r.log.announce("a saved failure cannot be read, so it is not checked: " + err.Error())
	}
	// Shrinking another failure could lead to a case that is known to kill the process.
	slices.SortStableFunc(entries, func(a, b database.Entry) int { return cmp.Compare(harmlessness(a), harmlessness(b)) })
	for _, entry := range entries {
		if r.shouldStop() {
			break
		}
		stored := replayEntry(x, entry)
		if stored.failure == nil {
			review(r, entry, stored)
			continue
		}
		stored.failure.savedAs = entry.Path
		failures = append(failures, stored.failure)
	}
	return failures
}

// harmlessness is 0 for an entry whose case has killed a process, and otherwise 1.
func harmlessness(entry database.Entry) int {
	if t, err := token.Parse(string(entry.Contents)); err == nil && t.Deadly {
		return 0
	}
	return 1
}

func replayEntry(x *executor, entry database.Entry) storedResult {
	if !entry.IsToken() {
		// Format 1 does not say whether a failure needs the race detector, so any may.
		t := token.Token{EngineOnly: true, Layout: choice.Layout1, Shrunk: true, Conditions: token.Conditions{Race: true, Long: true}}
		stored := replayStored(x, t, entry.Contents)
		if stored.standing != damaged && stored.doubt != "" {
			stored.doubt = "an earlier release saved it, and only go test -race without -short can tell that it is fixed"
		}
		return stored
	}
	t, err := token.Parse(string(entry.Contents))
	if err != nil {
		return storedResult{standing: damaged, doubt: err.Error()}
	}
	// Replaying it so often is all that can be done to check a flaky failure.
	stored := replayStored(x, t, nil)
	if stored.onlyFlaky {
		stored.doubt = ""
	}
	return stored
}

// review deletes an entry that did not fail, if this run has shown that it never will again.
func review(r *run, entry database.Entry, stored storedResult) {
	var what string
	switch {
	case stored.standing == engineMissing:
		r.verdict.fail(backend.Missing("the saved failure "+entry.Path+", which an earlier release wrote,", r.host.NoEngine))
		return
	case stored.standing == unchecked:
		what = "kept a saved failure that was skipped"
	case stored.standing == rejected:
		what = fmt.Sprintf("kept a saved failure that is rejected by %s at %s", stored.last.Message, stored.last.Site)
	case stored.standing == inconclusive:
		what = fmt.Sprintf("kept a saved failure that was given up at %s: %s", stored.last.Site, stored.last.Message)
	case stored.standing == damaged:
		what = "kept a saved failure that cannot be used: " + stored.doubt
	case stored.doubt != "":
		what = "kept a saved failure that did not fail this time: " + stored.doubt
	default:
		what = "deleted a saved failure that now passes"
		if stored.standing == changed {
			what = "deleted a saved failure that no longer fits the property's draws"
		}
		if err := os.Remove(entry.Path); err != nil && !os.IsNotExist(err) {
			what = "could not delete a saved failure that no longer fails: " + err.Error()
		}
	}
	if r.verbose() {
		r.log.say(what + " (" + entry.Path + ")")
	}
}

// save stores f as it stands, in place of its earlier entry.
func save(r *run, f *Failure) {
	if r.settings.Database == "" || f.stored != nil || f.Phase > report.Saved {
		return
	}
	path, err := database.Save(r.settings.Database, r.key, caseToken(r, f).String())
	if err != nil {
		if r.verbose() && !f.unsaved {
			r.log.say("could not save the failure: " + err.Error())
		}
		f.unsaved = true
		return
	}
	if f.savedAs != "" && f.savedAs != path {
		_ = os.Remove(f.savedAs) // If it stays, the next run replays one more case.
	}
	f.savedAs, f.ownsEntry = path, f.savedAs != path
}
