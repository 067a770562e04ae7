package hegel_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/testenv"
)

// wantKiller checks that the last input to be echoed is the one that killed the process.
func wantKiller(t *testing.T, r testenv.Result) {
	t.Helper()
	output := wantFailed(t, r)
	hegel.Equal(t, lastMatch(t, output, `n := -?(\d+)`), lastMatch(t, output, `dying of (\d+)`))
}

func TestWithoutAChildTheNextRunEchoesTheInputThatKilledTheProcess(t *testing.T) {
	process := testenv.Build(t, "process")
	for name, c := range map[string]struct{ test, setting string }{
		"exit":            {"TestCrash", "DEATH=exit"},
		"goroutine panic": {"TestCrash", "DEATH=goroutine"},
		"stack overflow":  {"TestCrash", "DEATH=overflow"},
		"workers":         {"TestCrash", "HEGEL_WORKERS=3"},
		"timed search":    {"TestCrash", "HEGEL_DURATION=1m"},
		"shrinking":       {"TestCrashWhileShrinking", "DEATH=exit"},
		"example":         {"TestCrashInExample", "DEATH=exit"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			database := "HEGEL_DATABASE=" + dir
			wantNoText(t, wantFailed(t, process.Run(t, c.test, database, c.setting, "HEGEL_SEED=1"), "dying of"), "n := ")
			for range 2 {
				again := process.Run(t, c.test, database, c.setting, "HEGEL_CHILD_PROCESSES=0")
				wantText(t, again.Output, "the last run died near here")
				wantKiller(t, again)
			}
			wantPassed(t, process.Run(t, c.test, database, "FIXED=1"))
			hegel.Equal(t, savedFiles(t, filepath.Join(dir, "running")), nil)
		})
	}
}

func TestEchoShowsTheInputWithoutADatabase(t *testing.T) {
	r := testenv.Build(t, "process").Run(t, "TestCrash", "HEGEL_ECHO=1", "HEGEL_DEFAULT_PROFILE=ci", "DEATH=goroutine")
	wantText(t, r.Output, "TestCrash: case 1:\n    n := 0  // process_test.go:", "about to try it")
	wantKiller(t, r)
}

func TestMarkersOfOtherRunsAreHarmless(t *testing.T) {
	process, dir := testenv.Build(t, "process"), t.TempDir()
	database := "HEGEL_DATABASE=" + dir
	held := process.Command("-test.run=TestHeld")
	held.Env = append(held.Env, database)
	_, err := held.StdinPipe()
	check(t, err)
	awaitLine(t, held, "holding")

	wantNoText(t, wantPassed(t, process.Run(t, "TestHeld", database)), "died")
	hegel.Equal(t, len(savedFiles(t, dir)), 1)

	check(t, held.Process.Kill())
	_ = held.Wait() // It was killed.
	hegel.Equal(t, strings.Count(wantPassed(t, process.Run(t, "TestHeld", database)), "holding"), 100)
	hegel.Equal(t, savedFiles(t, dir), nil)
}
