// Package backend is the only package that calls the engine. It offers the engine as a
// [choice.Source], in three ways: to generate cases, to shrink a record, and to replay what
// format 1 stored. It also holds the languages that need the engine's string generators.
package backend

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/settings"
)

// Load finds and binds the engine, once in a process. If it has to be downloaded, announce
// receives a line that says so. Until it has succeeded, only regular expressions, [Sample] and
// [PauseFaults] may be used.
func Load(announce func(line string)) error {
	err := ffi.Load(announce)
	isLoaded.Store(err == nil)
	return err
}

// Missing returns the error for something that cannot be done without the engine. absence says why
// the run does not have it.
func Missing(what string, absence error) error {
	return fmt.Errorf("%s needs the engine, libhegel, which this run does not have: %w", what, absence)
}

var isLoaded atomic.Bool

var errNotLoaded = errors.New("this needs the engine, libhegel, which is not loaded. Set HEGEL_ENGINE=required to see why")

// A Session makes engine runs for one goroutine, one at a time.
type Session struct {
	options Options
	ctx     *ffi.Context
	output  ffi.Output
	logged  []string // the lines of the engine call that is under way
}

// Options are the settings that every run of a [Session] shares.
type Options struct {
	Verbosity  settings.Verbosity
	Strictness settings.Strictness
	URandom    bool
	// Log receives the engine's log, a line at a time, on the session's goroutine.
	Log func(line string)
}

// NewSession returns a session, which the caller must close.
func NewSession(options Options) *Session {
	s := &Session{options: options, ctx: ffi.NewContext()}
	// The callback only collects lines, because user code must not run inside the engine's frames.
	s.output = ffi.NewOutput(func(line string) { s.logged = append(s.logged, line) })
	return s
}

// quietSession returns a session for runs that are no part of a property's search.
func quietSession() *Session { return NewSession(Options{Verbosity: settings.Quiet}) }

// Close frees s.
func (s *Session) Close() {
	s.output.Free()
	_ = s.ctx.Free() // A free fails only for a bad handle.
}

// A plan says what one engine run is to do.
type plan struct {
	seed     uint64
	cases    int
	phases   ffi.Phases
	database string
	blob     []byte // if set, the run only replays it
	mode     mode
	location *Location
}

// databaseKey is the key of the one entry in a run's temporary database.
const databaseKey = "planted"

// start begins a run, which the caller must free.
func (s *Session) start(p plan) (*run, error) {
	c := s.ctx
	handle, err := c.SettingsNewForProfile("base")
	if err != nil {
		return nil, err
	}
	defer func() { _ = c.SettingsFree(handle) }() // A free fails only for a bad handle.

	backend := ffi.BackendDefault
	if s.options.URandom {
		backend = ffi.BackendURandom
	}
	// Every setting is given, because the engine reads the user's variables for itself.
	// The runner does the health checks and limits the number of choices.
	const allChecks = ffi.CheckFilterTooMuch | ffi.CheckTooSlow | ffi.CheckTestCasesTooLarge | ffi.CheckLargeInitialTestCase
	err = errors.Join(
		c.SettingsSetSeed(handle, p.seed, true),
		c.SettingsSetTestCases(handle, uint64(max(p.cases, 1))),
		c.SettingsSetPhases(handle, p.phases),
		c.SettingsSetDatabase(handle, &p.database),
		c.SettingsSetDatabaseKey(handle, new(databaseKey)),
		c.SettingsSetBackend(handle, backend),
		c.SettingsSetVerbosity(handle, ffi.Verbosity(s.options.Verbosity)),
		c.SettingsSetNondeterminismStrictness(handle, ffi.Strictness(s.options.Strictness)),
		c.SettingsSetSuppressHealthCheck(handle, allChecks),
		c.SettingsSetShowStatistics(handle, false),
		c.SettingsSetReportMultipleFailures(handle, false),
		c.SettingsSetStopOnFirstFailure(handle, true))
	if at := p.location; at != nil && err == nil {
		err = c.SettingsSetTestLocation(handle, validUTF8(at.File), uint32(at.Line), validUTF8(at.Package), validUTF8(at.Function))
	}
	if err != nil {
		return nil, err
	}
	r := &run{session: s, source: Source{ctx: c, mode: p.mode}}
	r.source.root = &r.source
	if p.blob != nil {
		r.handle, err = c.RunStartBlob(handle, base64.StdEncoding.EncodeToString(p.blob), s.output)
	} else {
		r.handle, err = c.RunStart(handle, s.output)
	}
	return r, err
}

func validUTF8(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }
