package ffi

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// defaultProfile takes the place of the one that the engine would detect, as on CI.
const defaultProfile = "base"

func TestMain(m *testing.M) {
	if err := Load(func(line string) { log.Print(line) }); err != nil {
		log.Fatal(err)
	}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		findsEngine := strings.HasPrefix(name, "HEGEL_LIBHEGEL_") || name == "HEGEL_OFFLINE"
		if !findsEngine && (strings.HasPrefix(name, "HEGEL_") || strings.HasPrefix(name, "ANTITHESIS_")) {
			check(os.Unsetenv(name))
		}
	}
	config := must(os.CreateTemp("", "hegel*.toml"))
	check(config.Close())
	check(os.Setenv("HEGEL_CONFIG", config.Name()))
	check(new(Context).SetDefaultProfile(defaultProfile))
	m.Run()
	check(os.Remove(config.Name()))
}

// check and must panic, so that the trace names the call, on whichever goroutine.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[V any](value V, err error) V {
	check(err)
	return value
}

func equal[V any](t *testing.T, got, want V) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// refused checks that err has the code, and a message with the parts.
func refused(t *testing.T, err error, code Code, parts ...string) {
	t.Helper()
	e, ok := errors.AsType[*Error](err)
	if !ok || e.Code != code {
		t.Fatalf("got error %v, want code %d", err, code)
	}
	contains(t, e.Message, parts...)
}

func errorOf[V any](_ V, err error) error { return err }

// owned takes a new handle and frees it when the test ends.
func owned[H ~uintptr](t *testing.T, free func(H) error) func(H, error) H {
	return func(handle H, err error) H {
		t.Helper()
		if err != nil || handle == 0 {
			t.Fatalf("got %T %#x and error %v", handle, handle, err)
		}
		t.Cleanup(func() { check(free(handle)) })
		return handle
	}
}

// scratchFile returns a path in a new folder. t.TempDir fails under Wine, which cannot remove it.
func scratchFile(t *testing.T, name string) string {
	dir := must(os.MkdirTemp("", "ffi"))
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return filepath.Join(dir, name)
}

// A rig is a context, and seeded settings without a database.
type rig struct {
	*Context
	t        *testing.T
	settings Settings
	lines    []string // what the engine has logged
	output   Output
}

func newRig(t *testing.T) *rig {
	r := &rig{Context: NewContext(), t: t}
	t.Cleanup(func() { check(r.Free()) })
	r.settings = owned(t, r.SettingsFree)(r.SettingsNew())
	check(r.SettingsSetSeed(r.settings, 1, true))
	check(r.SettingsSetDatabase(r.settings, new("")))
	r.output = NewOutput(func(line string) { r.lines = append(r.lines, line) })
	t.Cleanup(r.output.Free)
	return r
}

func (r *rig) start() Run { return owned(r.t, r.RunFree)(r.RunStart(r.settings, r.output)) }

// openCase returns the first case of a new run, in which every draw is the simplest.
func (r *rig) openCase() TestCase { return owned(r.t, r.TestCaseFree)(r.NextTestCase(r.start())) }

func (r *rig) log() string { return strings.Join(r.lines, "\n") }

// A bug is how a property fails. Its text is the origin.
type bug string

func (b bug) Error() string { return string(b) }

// drive runs a property to the end of run.
func (r *rig) drive(run Run, property func(TestCase) error) Outcome {
	for tc := must(r.NextTestCase(run)); tc != 0; tc = must(r.NextTestCase(run)) {
		var origin bug
		status := StatusValid
		switch err := property(tc); {
		case errors.Is(err, ErrStopTest):
			status = StatusOverrun
		case errors.Is(err, ErrAssume):
			status = StatusInvalid
		case errors.As(err, &origin):
			status = StatusInteresting
		default:
			check(err)
		}
		check(r.MarkComplete(tc, status, string(origin)))
		check(r.TestCaseFree(tc))
	}
	return must(r.Outcome(run))
}

func (r *rig) search(property func(TestCase) error) Outcome { return r.drive(r.start(), property) }

// holds checks that a property passes.
func (r *rig) holds(property func(TestCase) error) {
	r.t.Helper()
	equal(r.t, r.search(property), Outcome{Status: RunPassed})
}

// sample returns the draws of a whole run.
func sample[V any](r *rig, draw func(TestCase) (V, error)) (values []V) {
	r.t.Helper()
	r.holds(func(tc TestCase) error {
		must(r.GenerateBoolean(tc, 1, true, true)) // A case without choices would end the run.
		value, err := draw(tc)
		if err == nil {
			values = append(values, value)
		}
		return err
	})
	equal(r.t, len(values), int(must(r.SettingsGetTestCases(r.settings))))
	return values
}

// kinds returns the set of the keys of the draws of a whole run.
func kinds[V any](r *rig, key func(V) string, draw func(TestCase) (V, error)) map[string]bool {
	r.t.Helper()
	seen := map[string]bool{}
	for _, value := range sample(r, draw) {
		seen[key(value)] = true
	}
	return seen
}

// drawsExactly checks that a run draws the wanted values, as they print, and no others.
func drawsExactly[V any](r *rig, draw func(TestCase) (V, error), want ...string) {
	r.t.Helper()
	equal(r.t, kinds(r, func(value V) string { return fmt.Sprint(value) }, draw), setOf(want...))
}

func setOf(items ...string) map[string]bool {
	set := map[string]bool{}
	for _, item := range items {
		set[item] = true
	}
	return set
}
