package runner

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"

	"github.com/purehegel/purehegel/internal/backend"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/engine"
	"github.com/purehegel/purehegel/internal/settings"
)

// This file decides whether a run has the engine, and says so when it has not.

var errEngineOff = &engine.Unavailable{Reason: errors.New("it is turned off. To use it, remove HEGEL_ENGINE=off or the option Engine(EngineOff)")}

// loadEngine loads the engine if s wants it. absence says why the run goes without it, or is nil.
// If err is not nil, the run must fail.
func loadEngine(s *settings.Settings, announce func(string)) (absence, err error) {
	err = errEngineOff
	if s.Engine != settings.EngineOff {
		err = backend.Load(announce)
	}
	unavailable, isUnavailable := errors.AsType[*engine.Unavailable](err)
	switch {
	case !isUnavailable:
		return nil, err
	case s.Engine == settings.EngineRequired || s.Engine == settings.EngineOnly:
		return nil, backend.Missing("this setting of HEGEL_ENGINE or the option Engine", err)
	case s.Antithesis:
		return nil, backend.Missing("reporting to Antithesis", err)
	case unavailable.DownloadFailed && settings.OnCI():
		return nil, fmt.Errorf("%w\nOn CI this fails the test, because a commit would get other cases without the engine. "+
			"To run without it, set HEGEL_ENGINE=off", err)
	}
	if s.URandom {
		s.Seed = rand.Uint64()
	}
	return err, nil
}

// notedAbsences holds the text of each absence that this process has told of.
var notedAbsences sync.Map

// noteAbsence tells the user that the run had no engine, in its first report or else under -v.
// A test binary says so only once.
func noteAbsence(r *run) {
	failures := r.verdict.failures
	if r.host.NoEngine == nil || len(failures) == 0 && (!r.verbose() || r.verdict.aborted.Load()) {
		return
	}
	if _, noted := notedAbsences.LoadOrStore(r.host.NoEngine.Error(), true); noted && r.tb != nil {
		return
	}
	note := "the property ran without the engine, libhegel: " + r.host.NoEngine.Error()
	if len(failures) > 0 {
		failures[0].Note = note
	} else {
		r.log.say(note)
	}
}

// sample answers a request that a fuzzer's input of format 1 leaves to the engine.
func sample(r *run, seed uint64, request *choice.Request) (choice.Choice, error) {
	if r.host.NoEngine != nil {
		return choice.Choice{}, backend.Missing("this draw, from bytes given to Add or from a corpus file of an earlier release,", r.host.NoEngine)
	}
	return backend.Sample(seed, request)
}
