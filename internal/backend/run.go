package backend

import (
	"errors"

	"github.com/purehegel/purehegel/hegel/ffi"
)

// A Status is how a case ended, for the engine.
type Status uint32

// The statuses.
const (
	Passed   = Status(ffi.StatusValid)
	Rejected = Status(ffi.StatusInvalid)
	Overrun  = Status(ffi.StatusOverrun)
	Failed   = Status(ffi.StatusInteresting)
	// Stop is no status of a case: it ends the run at once.
	Stop = Failed + 1
)

// A run is one engine run. It has at most one open case.
type run struct {
	session *Session
	handle  ffi.Run
	source  Source // of the open case, if its tc is not 0
}

// next opens the run's next case. It returns nil once the run has ended.
func (r *run) next() (*Source, error) {
	s := r.session
	tc, err := s.ctx.NextTestCase(r.handle)
	for _, line := range s.logged {
		if s.options.Log != nil {
			s.options.Log(line)
		}
	}
	s.logged = s.logged[:0]
	if err != nil || tc == 0 {
		return nil, err
	}
	r.source.tc, r.source.drew, r.source.marks, r.source.calls = tc, false, false, 0
	return &r.source, nil
}

// complete gives the open case its status, and frees it. The engine sees every failure as
// the same bug, since the runner tells bugs apart.
func (r *run) complete(status Status) {
	c, tc := r.session.ctx, r.source.tc
	// The errors of these calls show in the next call, which finds the case incomplete.
	if !r.source.drew {
		// The engine would take a case without choices for a property without input, and end the run.
		_, _ = c.GenerateBoolean(tc, 0.5, false, true)
	}
	r.source.freeOwned()
	_ = c.Queue().MarkComplete(tc, ffi.Status(status), "the property")
	_ = c.Queue().TestCaseFree(tc)
	r.source.tc = 0
}

// free frees the run and any case that is still open.
func (r *run) free() {
	// A free fails only for a bad handle.
	if r.source.tc != 0 {
		r.source.freeOwned()
		_ = r.session.ctx.TestCaseFree(r.source.tc)
	}
	_ = r.session.ctx.RunFree(r.handle)
}

// check returns an error for a run that has ended because the engine found nondeterminism
// that the user forbade, or because it broke.
func (r *run) check() error {
	outcome, err := r.session.ctx.Outcome(r.handle)
	if err == nil && outcome.Status == ffi.RunErrored && outcome.Kind != ffi.KindUnsatisfiable {
		err = errors.New("the engine stopped the run: " + outcome.Message)
	}
	return err
}

// drive calls execute for each case of a new run, until the run ends or execute returns
// [Stop].
func (s *Session) drive(p plan, execute func(*Source) Status) error {
	r, err := s.start(p)
	if err != nil {
		return err
	}
	defer r.free()
	for {
		source, err := r.next()
		if err != nil {
			return err
		}
		if source == nil {
			return r.check()
		}
		status := execute(source)
		if status == Stop {
			return nil
		}
		r.complete(status)
	}
}
