package draw

import (
	"errors"
	"sync"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/choices"
)

// Unguided makes a draw that only the engine knows how to make. A tape gives it no more
// than a seed, so a fuzzer cannot work its way toward a particular value.
func Unguided[V any](s *Stream, generate func(*ffi.Context, ffi.TestCase) (V, error)) V {
	s.lock()
	if s.tape == nil {
		if v, err := generate(s.ctx, s.tc); s.ok(err) {
			s.mu.Unlock()
			return v
		}
	}
	var v V
	err := seeded(s.tape.Seed(), s.tape.Record, func(c *ffi.Context, tc ffi.TestCase) (err error) {
		v, err = generate(c, tc)
		return err
	})
	s.mu.Unlock()
	if errors.Is(err, ffi.ErrAssume) {
		s.Reject(engineGaveUp)
	} else if err != nil {
		s.Misusef("%v", err)
	}
	return v
}

// oneCase holds the settings for a run of one random case, whatever the user's are.
// The process owns them.
var oneCase struct {
	sync.Mutex
	settings ffi.Settings
}

func startOneCase(c *ffi.Context, seed uint64) (ffi.Run, error) {
	oneCase.Lock()
	defer oneCase.Unlock()
	if oneCase.settings == 0 {
		s, err := c.SettingsNewForProfile("base")
		if err != nil {
			return 0, err
		}
		err = errors.Join(c.SettingsSetTestCases(s, 1), c.SettingsSetPhases(s, ffi.PhaseGenerate),
			c.SettingsSetDatabase(s, new("")), c.SettingsSetBackend(s, ffi.BackendDefault),
			c.SettingsSetVerbosity(s, ffi.VerbosityQuiet), c.SettingsSetShowStatistics(s, false),
			c.SettingsSetStopOnFirstFailure(s, true))
		if err != nil {
			return 0, errors.Join(err, c.SettingsFree(s))
		}
		oneCase.settings = s
	}
	if err := c.SettingsSetSeed(oneCase.settings, seed, true); err != nil {
		return 0, err
	}
	return c.RunStart(oneCase.settings, 0) // a quiet run has no output to route
}

// seeded calls generate with a case made from seed, and adds its choices to any record.
func seeded(seed uint64, record *choices.List, generate func(*ffi.Context, ffi.TestCase) error) (err error) {
	c := ffi.NewContext()
	defer func() { err = errors.Join(err, c.Free()) }()
	run, err := startOneCase(c, seed)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.RunFree(run)) }()

	// Only a failure's choices can be read back.
	for drawn := ffi.ErrAssume; ; {
		tc, err := c.NextTestCase(run)
		if err != nil || tc == 0 && drawn != nil {
			return errors.Join(err, drawn)
		}
		if tc == 0 {
			return splice(c, run, record)
		}
		status := ffi.StatusInteresting
		if drawn = generate(c, tc); drawn != nil {
			status = ffi.StatusInvalid
		}
		err = errors.Join(c.MarkComplete(tc, status, "drawn"), c.TestCaseFree(tc))
		if err != nil || drawn == nil && record == nil {
			return err
		}
	}
}

func splice(c *ffi.Context, run ffi.Run, record *choices.List) error {
	outcome, err := c.Outcome(run)
	if err != nil || len(outcome.Failures) == 0 {
		return err // the engine will draw something else here
	}
	return record.Splice(outcome.Failures[0].Blob)
}
