package hegel

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/purehegel/purehegel/internal/token"
)

// engineVariables are those that the engine reads, out of Go's sight.
var engineVariables = []string{
	"HEGEL_BACKEND", "HEGEL_CONFIG", "HEGEL_DATABASE", "HEGEL_DEFAULT_PROFILE", "HEGEL_DERANDOMIZE",
	"HEGEL_NONDETERMINISM_STRICTNESS", "HEGEL_PHASES", "HEGEL_PRINT_BLOB", "HEGEL_REPORT_MULTIPLE_FAILURES",
	"HEGEL_SEED", "HEGEL_STATISTICS", "HEGEL_STOP_ON_FIRST_FAILURE", "HEGEL_SUPPRESS_HEALTH_CHECK",
	"HEGEL_TEST_CASES", "HEGEL_UNBOUNDED_CHOICES", "HEGEL_VERBOSITY",
	"ANTITHESIS_FAULT_CONTROL", "ANTITHESIS_OUTPUT_DIR",
	"BUILDKITE", "CI", "CIRCLECI", "CIRRUS_CI", "CODEBUILD_BUILD_ID", "GITHUB_ACTIONS", "GITLAB_CI",
	"HEROKU_TEST_RUN_ID", "TEAMCITY_VERSION", "TF_BUILD", "bamboo.buildKey",
}

// touchInputs reads what the engine will, so that go test does not serve a cached pass
// after any of it changes. It only notices reads that are made while a test runs.
func touchInputs() {
	for _, name := range engineVariables {
		os.Getenv(name)
	}
	configFile()
}

var touchInputsOnce = sync.OnceFunc(touchInputs)

// configFile returns the hegel.toml that the engine reads, or "".
func configFile() string {
	if path := os.Getenv("HEGEL_CONFIG"); path != "" {
		_, _ = os.Stat(path) // for go test to see
		return path
	}
	for dir, _ := os.Getwd(); ; dir = filepath.Dir(dir) {
		path := filepath.Join(dir, "hegel.toml")
		if _, err := os.Stat(path); err == nil {
			return path
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// readEnvironment fills in, from our own variables, what no option chose.
func (r *run) readEnvironment() (err error) {
	if r.tb != nil {
		touchInputsOnce()
	} else if log, _ := testFlag("testlogfile").(string); log != "" {
		touchInputs() // each time, since Run may also be called before the tests start
	}
	positive := func(text string) (time.Duration, bool) {
		d, err := time.ParseDuration(text)
		return d, err == nil && d > 0
	}
	boolean := func(text string) (bool, bool) {
		on, err := strconv.ParseBool(text)
		return on || text == "yes", err == nil || text == "yes" || text == "no" // as the engine's take them
	}
	variable(&r.duration, &err, "HEGEL_DURATION", "a positive time, such as 90s", positive)
	variable(&r.caseTimeout, &err, "HEGEL_CASE_TIMEOUT", "a positive time, such as 2s", positive)
	variable(&r.echo, &err, "HEGEL_ECHO", "1 or 0", boolean)
	if _, ok := r.tb.(*testing.T); ok {
		variable(&r.synctest, &err, "HEGEL_SYNCTEST", "1 or 0", boolean)
	}
	variable(&r.workers, &err, "HEGEL_WORKERS", "a number from 1 to 1024", func(text string) (int, bool) {
		n, err := strconv.Atoi(text)
		return n, err == nil && 1 <= n && n <= maxWorkers
	})
	if text := os.Getenv("HEGEL_REPLAY"); text != "" {
		t, tokenErr := token.Read(text)
		if tokenErr != nil {
			return fmt.Errorf("HEGEL_REPLAY cannot be used: %w", tokenErr)
		}
		r.asked = &replay{Token: t}
	}
	return err
}

func variable[V comparable](setting *V, err *error, name, want string, parse func(string) (V, bool)) {
	var unset V
	if text := os.Getenv(name); text != "" && *setting == unset {
		value, ok := parse(text)
		if *setting = value; !ok {
			*err = fmt.Errorf("%s is %q, but must be %s", name, text, want)
		}
	}
}
