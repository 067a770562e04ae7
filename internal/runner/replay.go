package runner

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/backend"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/token"
)

// replayClaimed is whether any property has been the one that HEGEL_REPLAY names.
var replayClaimed atomic.Bool

// replayVariable runs the token in HEGEL_REPLAY if that is for this property. It reports whether
// the run is over.
func replayVariable(x *executor) bool {
	r := x.r
	if r.settings.Replay == "" {
		return false
	}
	t, err := token.Read(r.settings.Replay)
	if err != nil {
		r.verdict.fail(fmt.Errorf("HEGEL_REPLAY cannot be used: %w", err))
		return true
	}
	if t.Property != token.Hash(r.key) {
		expectAnotherProperty(r, t)
		return false
	}
	replayClaimed.Store(true)
	doubt := ""
	r.runPhases(x, func(x *executor) (failures []*Failure) {
		failures, doubt = runReplay(x, Replay{Token: t})
		return failures
	})
	switch {
	case interrupted(r):
	case doubt != "":
		r.log.announce("HEGEL_REPLAY did not fail this time, but the bug may still be there: " + doubt + ". Unset it to search again")
	default:
		r.log.announce("the failure is gone: the case in HEGEL_REPLAY passes. Unset it to search again")
	}
	return true
}

// expectAnotherProperty handles a HEGEL_REPLAY that is not for r's property.
func expectAnotherProperty(r *run, t token.Token) {
	switch {
	case r.tb == nil:
	case t.Test != testHash(r):
		r.log.say("HEGEL_REPLAY names another test's property, so this one runs as usual")
	default:
		// A later property of the test may be the one.
		r.tb.Cleanup(func() {
			if !r.tb.Failed() && !replayClaimed.Load() {
				fmt.Fprintf(r.tb.Output(), "%s: HEGEL_REPLAY no longer fits this test: it names a property that did not run\n", r.Site)
				r.tb.Fail()
			}
		})
	}
}

// testHash is how a token names r's test.
func testHash(r *run) uint32 {
	if r.tb == nil {
		return 0
	}
	return token.Hash(testKey(r.tb.Name()))
}

// runReplay runs the case or the search of a token. If nothing fails, doubt says why that does
// not show the bug to be fixed. It is "" if it does.
func runReplay(x *executor, p Replay) (failures []*Failure, doubt string) {
	r := x.r
	if p.Blob == "" {
		return repeatSearch(x, p.Token), "the token holds no case, only a search, and any change to the code can change the cases of that"
	}
	stored := replayStored(x, p.Token, nil)
	if stored.failure != nil {
		stored.failure.Phase, stored.failure.Option, stored.failure.final = report.ReplayVariable, p.Site, true
		if p.Site != nil {
			stored.failure.Phase = report.Replay
		}
		return []*Failure{stored.failure}, ""
	}
	var misfit error
	switch stored.standing {
	case rejected:
		misfit = fmt.Errorf("its case is rejected by %s at %s", stored.last.Message, stored.last.Site)
	case inconclusive:
		r.verdict.fail(fmt.Errorf("checked too little: a replayed case neither passed nor failed. It was given up at %s: %s",
			stored.last.Site, stored.last.Message))
		return nil, ""
	case engineMissing:
		err := backend.Missing("this token, which an earlier release printed,", r.host.NoEngine)
		if p.Site != nil {
			err = usageError(p.Site, err.Error())
		}
		r.verdict.fail(err)
		return nil, ""
	case changed:
		misfit = errors.New("the property's draws have changed since it was made")
		if stored.doubt != "" {
			misfit = errors.New(stored.doubt)
		}
	case damaged:
		misfit = errors.New(stored.doubt)
	default:
		return nil, stored.doubt
	}
	if p.Site == nil {
		r.verdict.fail(fmt.Errorf("HEGEL_REPLAY no longer fits this property: %w. Unset it to search again", misfit))
	} else {
		r.verdict.fail(usageError(p.Site, fmt.Sprintf("this Replay no longer fits the property: %v. Remove it", misfit)))
	}
	return nil, ""
}
