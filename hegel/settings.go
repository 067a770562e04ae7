package hegel

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/database"
)

// settings are the engine's, once options, variables, hegel.toml and the profile have
// had their say. We read them back rather than apply defaults, which would silence those.
type settings struct {
	starting sync.Mutex // guards handle, which each engine run adjusts
	handle   ffi.Settings

	cases      int
	seed       uint64
	seedFixed  bool
	database   string // absolute, or "" for none
	phases     ffi.Phases
	suppressed ffi.HealthChecks
	verbosity  ffi.Verbosity
	statistics bool
	tokens     bool
}

// openSettings resolves r.settings. The caller frees its handle, even after an error.
func (r *run) openSettings(c *ffi.Context) (err error) {
	s := &r.settings
	if r.profile == "" {
		s.handle, err = c.SettingsNew()
	} else {
		s.handle, err = c.SettingsNewForProfile(r.profile)
	}
	if err != nil {
		return explainSettings(err)
	}
	for _, set := range r.setters {
		if err := set(c, s.handle); err != nil {
			return usageError(r.site, "an option is wrong: "+err.Error())
		}
	}
	var errs []error
	s.cases = int(min(get(c, s, (*ffi.Context).SettingsGetTestCases, &errs), math.MaxInt))
	s.phases = get(c, s, (*ffi.Context).SettingsGetPhases, &errs)
	s.suppressed = get(c, s, (*ffi.Context).SettingsGetSuppressHealthCheck, &errs)
	s.verbosity = get(c, s, (*ffi.Context).SettingsGetVerbosity, &errs)
	s.statistics = get(c, s, (*ffi.Context).SettingsGetShowStatistics, &errs)
	s.tokens = get(c, s, (*ffi.Context).SettingsGetPrintBlob, &errs)
	r.host.Unbounded = get(c, s, (*ffi.Context).SettingsGetUnboundedChoices, &errs) ||
		s.suppressed&ffi.CheckTestCasesTooLarge != 0
	if get(c, s, (*ffi.Context).SettingsGetReportMultipleFailures, &errs) && !r.choseStop() {
		// Other bugs would otherwise be found only by accident, while shrinking the first.
		errs = append(errs, c.SettingsSetStopOnFirstFailure(s.handle, false))
	}
	// Our table of statistics replaces the engine's.
	return errors.Join(append(errs, c.SettingsSetShowStatistics(s.handle, false), r.chooseSeed(c), r.chooseDatabase(c), r.locate(c))...)
}

func get[V any](c *ffi.Context, s *settings, getter func(*ffi.Context, ffi.Settings) (V, error), errs *[]error) V {
	value, err := getter(c, s.handle)
	if err != nil {
		*errs = append(*errs, err)
	}
	return value
}

// choseStop reports whether the user may have set stop_on_first_failure. The engine does not say.
func (r *run) choseStop() bool {
	contents, _ := os.ReadFile(configFile())
	return r.stopChosen || os.Getenv("HEGEL_STOP_ON_FIRST_FAILURE") != "" || strings.Contains(string(contents), "stop_on_first_failure")
}

// explainSettings adds what the engine's message leaves out about a hegel.toml.
func explainSettings(err error) error {
	path := configFile()
	if contents, _ := os.ReadFile(path); strings.HasPrefix(string(contents), "\xff\xfe") || strings.HasPrefix(string(contents), "\xfe\xff") {
		return fmt.Errorf("%s is UTF-16, which the engine cannot read: save it as UTF-8 (%w)", path, err)
	}
	return fmt.Errorf("the settings are wrong: %w", err)
}

// chooseSeed does what the engine would, which cannot tell us the seed that it chose.
func (r *run) chooseSeed(c *ffi.Context) (err error) {
	s := &r.settings
	if s.seed, s.seedFixed, err = c.SettingsGetSeed(s.handle); err != nil || s.seedFixed {
		return err
	}
	s.seed = rand.Uint64()
	if s.seedFixed, err = c.SettingsGetDerandomize(s.handle); s.seedFixed {
		hash := fnv.New64a()
		hash.Write([]byte(r.key))
		s.seed = hash.Sum64()
	}
	return err
}

func (r *run) chooseDatabase(c *ffi.Context) error {
	s := &r.settings
	dir, err := c.SettingsGetDatabase(s.handle)
	if err != nil || dir != nil && *dir == "" || r.tb == nil && r.name == "" {
		return err
	}
	if dir == nil {
		dir = &database.Default
	}
	// The engine would follow a case into another working directory. If there is none,
	// there is nowhere to save.
	if abs, err := filepath.Abs(*dir); err == nil && strings.ToValidUTF8(abs, "") == abs {
		s.database = abs
	}
	return nil
}

func validUTF8(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

// start starts the engine run for b.
func (s *settings) start(c *ffi.Context, b *batch, key string, output ffi.Output) (ffi.Run, error) {
	s.starting.Lock()
	defer s.starting.Unlock()
	suppressed := s.suppressed
	if b.healthy {
		suppressed |= ffi.CheckFilterTooMuch | ffi.CheckTooSlow
	}
	err := errors.Join(
		c.SettingsSetSeed(s.handle, b.seed, true),
		c.SettingsSetTestCases(s.handle, uint64(max(b.cases, 1))),
		c.SettingsSetPhases(s.handle, b.phases),
		c.SettingsSetSuppressHealthCheck(s.handle, suppressed),
		c.SettingsSetDatabase(s.handle, &b.database),
		c.SettingsSetDatabaseKey(s.handle, new(validUTF8(key))))
	switch {
	case err != nil:
		return 0, err
	case b.blob() != "":
		return c.RunStartBlob(s.handle, b.blob(), output)
	default:
		return c.RunStart(s.handle, output)
	}
}
