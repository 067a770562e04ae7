package backend

import (
	"errors"
	"os"

	"github.com/purehegel/purehegel/hegel/ffi"
)

// A Location is the place of a test.
type Location struct {
	File              string
	Line              int
	Package, Function string
}

// TellAntithesis writes the verdict on the test at the given place. Only the engine writes
// verdicts, so this makes a run of one case that ends the same way.
func TellAntithesis(at Location, passed bool) error {
	s := quietSession()
	defer s.Close()
	return s.drive(plan{cases: 1, phases: ffi.PhaseGenerate, location: &at}, func(*Source) Status {
		if passed {
			return Passed
		}
		return Failed
	})
}

// PauseFaults pauses or resumes Antithesis's fault injection. Elsewhere it does nothing.
func PauseFaults(pause bool) error {
	if os.Getenv("ANTITHESIS_FAULT_CONTROL") == "" {
		return nil
	}
	if !isLoaded.Load() {
		return errNotLoaded
	}
	s := quietSession()
	defer s.Close()
	// The engine wants an open case, and the caller's may not be the engine's.
	var callErr error
	err := s.drive(plan{cases: 1, phases: ffi.PhaseGenerate}, func(source *Source) Status {
		if pause {
			callErr = s.ctx.PauseFaults(source.tc)
		} else {
			callErr = s.ctx.UnpauseFaults(source.tc)
		}
		return Stop
	})
	return errors.Join(err, callErr)
}
