package hegel_test

import (
	"bufio"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/testenv"
)

// savedFiles lists the files below dir, apart from those for git.
func savedFiles(t *testing.T, dir string) (files []string) {
	t.Helper()
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != ".gitignore" {
			files = append(files, path)
		}
		return err
	}))
	return files
}

func TestSavedFailureRunsFirstUntilItIsFixed(t *testing.T) {
	stored := []hegel.Option{hegel.Name("saved"), hegel.Database(t.TempDir())}
	wantText(t, mustFail(t, failsAbove(41), stored...), "failed on case")
	var drawn []int
	f := mustFail(t, func(t *hegel.T) {
		if drawn = append(drawn, thousand.Draw(t)); drawn[len(drawn)-1] > 41 {
			t.Fail()
		}
	}, stored...)
	wantText(t, f, "a saved failure still fails")
	hegel.Equal(t, drawn[0], 42)
	wantDraws(t, mustFail(t, failsAbove(41), hegel.Replay(f.Token)), 42)

	var output strings.Builder
	mustPass(t, func(t *hegel.T) {
		thousand.Draw(t)
		gen.String().Draw(t)
	}, append(stored, hegel.Output(&output))...)
	hegel.Equal(t, output.String(), "")
	hegel.Equal(t, countCases(t, stored...), 100)
}

func TestEachPropertyKeepsItsOwnFailure(t *testing.T) {
	reports, database := testenv.Build(t, "reports"), "HEGEL_DATABASE="+t.TempDir()
	wantFailed(t, reports.Run(t, "TestSeveral", database, "HEGEL_SEED=1"))
	output := wantFailed(t, reports.Run(t, "TestSeveral", database, "HEGEL_PHASES=reuse", "-test.count=2"))
	hegel.Equal(t, strings.Count(output, "a saved failure still fails"), 8)
	for _, input := range []string{"n := 11 ", "n := 111 ", "n := 21 ", "n := 121 "} {
		hegel.Equal(t, strings.Count(output, input), 2)
	}
}

func TestDatabaseKeyStaysTheSame(t *testing.T) {
	// Users' saved failures are filed under these keys, so the keys must not change.
	dir := t.TempDir()
	for _, key := range []string{"", " 2"} {
		wantText(t, recorded(t, failsAbove(41), hegel.Database(dir)), "failed on case")
		key = "github.com/purehegel/purehegel/hegel TestDatabaseKeyStaysTheSame" + key
		wantText(t, mustFail(t, failsAbove(41), hegel.Database(dir), hegel.Name(key)), "a saved failure")
	}
}

func TestDefaultDatabaseIsIgnoredByGit(t *testing.T) {
	t.Setenv("HEGEL_DATABASE", "")
	t.Chdir(t.TempDir())
	wantText(t, recorded(t, func(t *hegel.T) {
		t.Chdir(t.TempDir())
		failsAbove(41)(t)
	}), "n := 42")
	if len(savedFiles(t, filepath.Join(".hegel", "examples"))) == 0 {
		t.Fatal("nothing was saved")
	}
	wantPassed(t, testenv.Collect(t, exec.Command("git", "init")))
	hegel.Equal(t, wantPassed(t, testenv.Collect(t, exec.Command("git", "status", "--porcelain"))), "")
}

func TestUnwritableDatabaseChangesNoVerdict(t *testing.T) {
	stored := []hegel.Option{hegel.Name("unwritable"), hegel.Database(filepath.Join(writeFile(t, t.TempDir(), "file", ""), "below"))}
	wantDraws(t, mustFail(t, failsAbove(41), stored...), 42)
	hegel.Equal(t, countCases(t, stored...), 100)
}

func TestDamagedDatabaseChangesNoVerdict(t *testing.T) {
	dir := t.TempDir()
	stored := []hegel.Option{hegel.Name("damaged"), hegel.Database(dir)}
	for _, damage := range []string{"", "\xff\xff\xff\xff\xff", "\x02\x00\x00\x00\x03"} {
		wantDraws(t, mustFail(t, failsAbove(41), stored...), 42)
		for _, path := range savedFiles(t, dir) {
			check(t, os.WriteFile(path, []byte(damage), 0o666))
		}
	}
	mustPass(t, failsAbove(1000), stored...)
}

func TestKillDuringDatabaseWritesLosesNothing(t *testing.T) {
	process, database := testenv.Build(t, "process"), "HEGEL_DATABASE="+t.TempDir()
	for round := range 4 {
		cmd := process.Command("-test.run=TestBusyDatabase")
		cmd.Env = append(cmd.Env, database)
		awaitLine(t, cmd, "limit 3")
		time.Sleep(time.Duration(round) * 3 * time.Millisecond)
		check(t, cmd.Process.Kill())
		_ = cmd.Wait() // It was killed.
		wantPassed(t, process.Run(t, "TestBusyDatabase", database, "ONCE=1"), "limit 0: 1\nlimit 1: 2\nlimit 2: 3\nlimit 3: 4\n")
	}
}

// awaitLine starts cmd, and returns once it has printed text.
func awaitLine(t *testing.T, cmd *exec.Cmd, text string) {
	t.Helper()
	output, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	for lines := bufio.NewScanner(output); !strings.Contains(lines.Text(), text); {
		if !lines.Scan() {
			t.Fatalf("it ended without printing %q: %v", text, cmd.Wait())
		}
	}
}

func TestSavedFailureIsDeletedOnlyByARunThatCheckedIt(t *testing.T) {
	process, dir := testenv.Build(t, "process"), t.TempDir()
	run := func(settings ...string) testenv.Result {
		return process.Run(t, "TestSaved", append(settings, "HEGEL_DATABASE="+dir, "HEGEL_SEED=1", "-test.v")...)
	}
	wantFailed(t, run(), "n := 42 ")
	wantPassed(t, run("SKIP=1"), "kept a saved failure that was skipped", "--- SKIP")
	wantPassed(t, run("-test.short"), "kept a saved failure", "it was found without -short")
	wantPassed(t, run("FIXED=1", "HEGEL_PHASES=generate"))
	wantFailed(t, run(), "a saved failure still fails")
	wantPassed(t, run("FIXED=1"), "deleted a saved failure that now passes")
	hegel.Equal(t, savedFiles(t, dir), nil)
}

func TestEditedPropertyKeepsOrDeletesItsSavedFailure(t *testing.T) {
	rule := func(run func(*hegel.T)) func(*hegel.T) {
		return machineOf(hegel.Rule("other", idle), hegel.Rule("rule", run), hegel.MaxSteps(5))
	}
	assumes := func(t *hegel.T) { t.Assume(thousand.Draw(t) != 42) }
	skips := func(t *hegel.T) { t.Skip("there is no server") }
	for name, c := range map[string]struct {
		before, after func(*hegel.T)
		want          string
	}{
		"fixed":         {failsAbove(41), failsAbove(1000), "deleted a saved failure that now passes"},
		"other draws":   {failsAbove(41), func(t *hegel.T) { gen.String().Draw(t) }, "deleted a saved failure that no longer fits"},
		"Assume":        {failsAbove(41), assumes, "kept a saved failure that is rejected by Assume"},
		"fixed rule":    {rule(failsAbove(41)), rule(failsAbove(1000)), "deleted a saved failure that now passes"},
		"rejected step": {rule(failsAbove(41)), rule(assumes), "kept a saved failure"},
		"skipped step":  {rule(failsAbove(41)), rule(skips), "kept a saved failure"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			stored := []hegel.Option{hegel.Name("edited"), hegel.Database(dir)}
			wantText(t, mustFail(t, c.before, stored...), "failed on case")
			var output strings.Builder
			mustPass(t, c.after, append(stored, hegel.Verbosity(hegel.Verbose), hegel.Output(&output))...)
			wantText(t, &output, c.want)
			hegel.Equal(t, len(savedFiles(t, dir)), strings.Count(c.want, "kept"))
		})
	}
}

func TestFixingABugWithAssumeLeavesTheWholeSearch(t *testing.T) {
	stored := []hegel.Option{hegel.Name("assumed"), hegel.Database(t.TempDir())}
	wantText(t, mustFail(t, failsAbove(900), stored...), "failed on case")
	for range 2 {
		passed := 0
		mustPass(t, func(t *hegel.T) { t.Assume(thousand.Draw(t) <= 900); passed++ }, stored...)
		hegel.Equal(t, passed, 100)
	}
}
