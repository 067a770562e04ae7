package hegel

import (
	"errors"
	"os"
	"strings"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/draw"
)

func underAntithesis() bool { return os.Getenv("ANTITHESIS_OUTPUT_DIR") != "" }

// locate gives Antithesis the test's place, for its verdict.
func (r *run) locate(c *ffi.Context) error {
	if !underAntithesis() {
		return nil
	}
	function := r.name
	if function == "" {
		function = r.key[strings.IndexByte(r.key, ' ')+1:]
	}
	return c.SettingsSetTestLocation(r.settings.handle, validUTF8(r.site.File), uint32(r.site.Line), r.site.Package(), validUTF8(function))
}

// tellAntithesis fails one engine run if the property failed where the engine could not see
// it, as in an Example or a Cover. Only the engine writes verdicts.
func (w *worker) tellAntithesis() (err error) {
	r := w.r
	if !r.failed() || r.engineKnows.Load() || !underAntithesis() {
		return nil
	}
	run, err := r.settings.start(w.ctx, &batch{phases: ffi.PhaseGenerate}, r.key, w.output)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.ctx.RunFree(run)) }()
	for {
		tc, err := w.ctx.NextTestCase(run)
		if err != nil || tc == 0 {
			return err
		}
		if err := errors.Join(w.ctx.MarkComplete(tc, ffi.StatusInteresting, r.site.Place), w.ctx.TestCaseFree(tc)); err != nil {
			return err
		}
	}
}

// PauseFaults stops Antithesis from injecting faults until resume is called, as is wise
// while checking an invariant. Elsewhere it does nothing.
func (t *T) PauseFaults() (resume func()) {
	s := draw.Of(t)
	t.must("PauseFaults", s.PauseFaults(true))
	return func() { t.must("PauseFaults", s.PauseFaults(false)) }
}
