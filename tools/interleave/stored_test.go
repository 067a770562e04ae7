package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

func countFiles(dir string) (n int) {
	must(0, fs.WalkDir(os.DirFS(dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			n++
		}
		return err
	}))
	return n
}

func TestOnlyTheToolDeletesItsSavedFailure(t *testing.T) {
	const test = "TestBug$/^load-store"
	f, dir := interleaved(t), t.TempDir()
	plain, database := testenv.Build(t, "interleave"), "HEGEL_DATABASE="+dir
	bugReport(t, f, "load-store", 1, database)
	saved := countFiles(dir)

	// The fix makes sure that the plain run passes.
	output := wantPassed(t, plain.Run(t, test, "-test.v", database, "FIXED=1"), "with go tool interleave")
	if left := countFiles(dir); left != saved || strings.Contains(output, "no longer") {
		t.Fatalf("a plain run left %d of %d files:\n%s", left, saved, output)
	}
	wantFailed(t, f.Run(t, test, database, "HEGEL_PHASES=reuse"), bugs["load-store"])
	wantPassed(t, f.Run(t, test, database, "FIXED=1"))
	if left := countFiles(dir); left >= saved {
		t.Errorf("after the fix, the tool left %d of %d files", left, saved)
	}
}

func TestAKeptTokenFitsEitherBuild(t *testing.T) {
	f := interleaved(t)
	plain := testenv.Build(t, "interleave")
	kept := "TOKEN=" + tokenOf(t, bugReport(t, f, "load-store", 1))
	wantFailed(t, f.Run(t, "TestKept", kept), "n := 2", "with 1 preemption")
	wantPassed(t, f.Run(t, "TestKept", kept, "FIXED=1"))
	wantPassed(t, plain.Run(t, "TestKept", kept, "FIXED=1"))

	for _, builds := range [][2]testenv.Fixture{{f, plain}, {plain, f}} {
		report := wantFailed(t, builds[0].Run(t, "TestWrongResult", "HEGEL_SEED=1"), "n := 50")
		wantFailed(t, builds[1].Run(t, "TestWrongResult", "HEGEL_REPLAY="+tokenOf(t, report), "HEGEL_PHASES=explicit"), "n := 50", "not linearizable")
	}
}

// With another schedule the case could fail too, so the whole interleaving is compared.
func TestAStoredTokenRepeatsItsSchedule(t *testing.T) {
	dir := filepath.Join(testenv.Root(), "testdata", "stored", "v0.2", "interleaved")
	output := wantFailed(t, interleaved(t).Run(t, "TestBug$/^overdraft", "HEGEL_REPLAY=@"+filepath.Join(dir, "token.txt")))
	got := lineNumber.ReplaceAllString(strings.Join(failures(output), ""), "")
	if want := read(dir, "report.txt"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

var lineNumber = regexp.MustCompile(`\.go:\d+`)
