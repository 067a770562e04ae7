package hegel_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/testenv"
)

// A processFixture runs the fixture "process", and keeps track of its children and its files.
type processFixture struct {
	t                   *testing.T
	database, temporary string
	// list is the file in which each child notes its identifier.
	list string
}

// overlapping marks t as parallel. It returns a function that starts a subtest, and one that waits for
// all of them. The subtests are mostly idle, so more of them can run at once than -parallel allows.
func overlapping(t *testing.T) (run func(string, func(*testing.T)), wait func()) {
	t.Parallel()
	var subtests sync.WaitGroup
	return func(name string, f func(*testing.T)) { subtests.Go(func() { t.Run(name, f) }) }, subtests.Wait
}

func newProcessFixture(t *testing.T) processFixture {
	return processFixture{t, t.TempDir(), t.TempDir(), writeFile(t, t.TempDir(), "children", "")}
}

// withChildren is newProcessFixture for a test that needs children to start.
func withChildren(t *testing.T) processFixture {
	if emulated {
		t.Skip("an emulated binary cannot start itself again")
	}
	return newProcessFixture(t)
}

func (f processFixture) variables() []string {
	return []string{"HEGEL_SEED=1", "HEGEL_DATABASE=" + f.database, "TMPDIR=" + f.temporary, "CHILDREN=" + f.list, promptExit}
}

func (f processFixture) children() []string { return strings.Fields(readFile(f.t, f.list)) }

// living returns the children that have not ended. It finds them only on Linux.
func (f processFixture) living() (ids []string) {
	for _, id := range f.children() {
		if status, err := os.ReadFile("/proc/" + id + "/stat"); err == nil && !strings.Contains(string(status), ") Z ") {
			ids = append(ids, id)
		}
	}
	return ids
}

// run runs a test, and checks that its children ran one at a time and have left no process or file.
func (f processFixture) run(test string, settings ...string) testenv.Result {
	f.t.Helper()
	r := testenv.Build(f.t, "process").Run(f.t, test, append(f.variables(), settings...)...)
	wantNoText(f.t, f.children(), "overlap")
	hegel.Equal(f.t, f.living(), nil)
	left, err := filepath.Glob(filepath.Join(f.temporary, "*"))
	check(f.t, err)
	hegel.Equal(f.t, left, nil)
	return r
}

// report returns the output of a test that must fail without killing its process.
func (f processFixture) report(test string, settings ...string) string {
	f.t.Helper()
	output := wantFailed(f.t, f.run(test, settings...), "--- FAIL: ")
	wantText(f.t, output, "\nFAIL\n")
	return output
}

func TestCrashIsShrunkByTheNextRun(t *testing.T) {
	run, wait := overlapping(t)
	defer wait()
	for death, message := range map[string]string{
		"exit":      "the case ended the process, with exit status 3",
		"goroutine": "the case killed the process: panic: in a goroutine",
		"overflow":  "stack overflow",
		"fatal":     "fatal error: sync: unlock of unlocked mutex",
	} {
		run(death, func(t *testing.T) {
			const test = "TestCrashAbove"
			f, death := withChildren(t), "DEATH="+death
			wantNoText(t, wantFailed(t, f.run(test, death), "dying of"), "--- FAIL")
			report := f.report(test, death)
			wantText(t, report, "an earlier run died", "smallest input found", "n := 42 ", message, "keep:  hegel.Replay(", "rerun: ")
			hegel.Equal(t, len(savedFiles(t, f.database)), 1)
			wantText(t, f.report(test, death), "a saved failure still fails", "n := 42 ", message)
			wantText(t, f.report(test, death, replaySetting(t, report), "HEGEL_DATABASE=disabled"), "HEGEL_REPLAY failed", "n := 42 ", message)
			kept := "KEPT=" + lastMatch(t, report, `hegel.Replay\("(.*)"\)`)
			wantText(t, f.report(test, death, kept, "HEGEL_DATABASE=disabled"), "the Replay at", "n := 42 ", message)
			wantPassed(t, f.run(test, "FIXED=1", "-test.v"), "deleted a saved failure")
			hegel.Equal(t, savedFiles(t, f.database), nil)
		})
	}
}

func TestChildFindsACrashInEachPhase(t *testing.T) {
	run, wait := overlapping(t)
	defer wait()
	for name, c := range map[string]struct {
		test, setting string
		parts         []string
	}{
		"workers":   {"TestCrash", "HEGEL_WORKERS=3", []string{"n := ", "about to try it"}},
		"shrinking": {"TestCrashWhileShrinking", "DEATH=exit", []string{"n := 54321 "}},
		"example":   {"TestCrashInExample", "DEATH=exit", []string{"the Example at", "n := -77 "}},
		"machine":   {"TestCrashInWorker", "DEATH=exit", []string{"round 1:", "worker ", ": put", "v := 7 "}},
	} {
		run(name, func(t *testing.T) {
			f := withChildren(t)
			wantFailed(t, f.run(c.test, c.setting), "dying of")
			for range 2 {
				report := f.report(c.test, c.setting)
				wantText(t, report, append(c.parts, "exit status 3")...)
				wantNoText(t, report, "died near here")
			}
			wantPassed(t, f.run(c.test, "FIXED=1"))
			hegel.Equal(t, savedFiles(t, f.database), nil)
		})
	}
}

func TestCrashIsEchoedIfNoChildRepeatsIt(t *testing.T) {
	run, wait := overlapping(t)
	defer wait()
	for _, inChild := range []string{"fail", "pass"} {
		run(inChild, func(t *testing.T) {
			f := newProcessFixture(t)
			wantFailed(t, f.run("TestCrashAbove"), "dying of")
			wantKiller(t, f.run("TestCrashAbove", "IN_CHILD="+inChild))
		})
	}
}

func TestHangIsShrunkInAChild(t *testing.T) {
	run, wait := overlapping(t)
	defer wait()
	const smallest = "smallest input found"
	for name, c := range map[string]struct {
		test            string
		settings, parts []string
	}{
		"flags":      {"TestHang", []string{"-limit=2", "-test.v", "-test.count=2", "-test.shuffle=on"}, []string{smallest, "n := 3 ", "a saved failure", "n := 3 "}},
		"properties": {"TestHangAmongProperties", nil, []string{smallest, "n := 8 ", smallest, "n := 4 "}},
		"slow case":  {"TestSlowOrHung", nil, []string{smallest, "n := 2 "}},
		"machine":    {"TestHangInMachine", nil, []string{smallest, "step 1: push", "v := 0 ", "step 2: push", "step 3: walk", "walking 2", "still running"}},
	} {
		run(name, func(t *testing.T) {
			report := withChildren(t).report(c.test, c.settings...)
			wantText(t, report, c.parts...)
			wantNoText(t, report, "flaky:", "any value")
		})
	}
}

func TestSpinningCaseIsShrunkAndKeptUntilItIsFixed(t *testing.T) {
	t.Parallel()
	f := withChildren(t)
	report := f.report("TestHang", "SPIN=1", "-limit=3")
	wantText(t, report, "smallest input found", "n := 4 ", "still running after 300ms", "keep:  hegel.Example(4")
	hegel.Equal(t, len(savedFiles(t, f.database)), 1)
	wantText(t, f.report("TestHang", "SPIN=1", "-limit=3", replaySetting(t, report)), "HEGEL_REPLAY failed", "n := 4 ")
	wantText(t, f.report("TestHang", "SPIN=1", "-limit=3"), "a saved failure still fails", "n := 4 ")
	wantPassed(t, f.run("TestHang", "FIXED=1"))
	hegel.Equal(t, savedFiles(t, f.database), nil)
}

func TestChildLeavesTheParentsCoverageWhole(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("this compiles the fixture once more")
	}
	f, profile := withChildren(t), filepath.Join(t.TempDir(), "profile")
	covered := testenv.Build(t, "process", "-coverpkg=github.com/purehegel/purehegel/hegel/gen")
	wantFailed(t, covered.Run(t, "TestHang", append(f.variables(), "-limit=0", "-test.coverprofile="+profile)...), "smallest input found", "n := 1 ")
	wantText(t, readFile(t, profile), "mode: ", "hegel/gen/", " 1\n")
}

func TestParallelSubtestsTakeTurnsWithTheirChildren(t *testing.T) {
	t.Parallel()
	report := withChildren(t).report("TestHangInSubtests", "-test.parallel=3")
	for name, draw := range map[string]string{"a/b_(c)": "n := 1 ", "twin": "n := 2 ", "twin#01": "n := 3 "} {
		_, own, _ := strings.Cut(report, "--- FAIL: TestHangInSubtests/"+name+" ")
		own, _, _ = strings.Cut(own, "--- FAIL")
		wantText(t, own, "smallest input found", draw)
	}
}

func TestHangIsReportedAsFoundIfNoChildRepeatsIt(t *testing.T) {
	run, wait := overlapping(t)
	defer wait()
	for inChild, reason := range map[string]string{"fail": "ended with exit status 2", "hang": "did not reach the property in time", "pass": "did not repeat"} {
		run(inChild, func(t *testing.T) {
			report := newProcessFixture(t).report("TestHang", "SPIN=1", "IN_CHILD="+inChild, "HEGEL_SHRINK_TIME=2s")
			wantText(t, report, "could not shrink in a child process", "not shrunk further", "n := ", "still running after", "rerun: ")
			wantNoText(t, report, "smallest", "flaky:")
			if !emulated {
				wantText(t, report, reason)
			}
		})
	}
}

func TestOnlyTestStartsChildrenAndOnlyIfAllowed(t *testing.T) {
	run, wait := overlapping(t)
	defer wait()
	for test, allowed := range map[string]string{"TestHang": "0", "TestHangInRun": "1", "FuzzHang": "1"} {
		run(test, func(t *testing.T) {
			f := newProcessFixture(t)
			wantText(t, f.report(test, "HEGEL_CHILD_PROCESSES="+allowed, "SPIN=1"), "still running after")
			hegel.Equal(t, f.children(), []string{})
		})
	}
}

func TestChildProcessesOptionBeatsItsVariable(t *testing.T) {
	run, wait := overlapping(t)
	defer wait()
	run("off", func(t *testing.T) {
		f := newProcessFixture(t)
		wantText(t, f.report("TestHangWithOption", "OPTION=off", "HEGEL_CHILD_PROCESSES=1", "SPIN=1"), "still running after")
		hegel.Equal(t, f.children(), []string{})
	})
	run("on", func(t *testing.T) {
		f := withChildren(t)
		wantText(t, f.report("TestHangWithOption", "OPTION=on", "HEGEL_CHILD_PROCESSES=0"), "smallest input found", "n := 1 ")
		if len(f.children()) == 0 {
			t.Error("no child was started")
		}
	})
}

func TestChildDoesNotOutliveAParentThatIsKilled(t *testing.T) {
	run, wait := overlapping(t)
	defer wait()
	if runtime.GOOS != "linux" {
		t.Skip("this reads /proc")
	}
	for _, inChild := range []string{"hang", "case"} {
		run(inChild, func(t *testing.T) {
			f := withChildren(t)
			await := func(what string, done func() bool) {
				for began := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
					if time.Since(began) > 30*time.Second {
						t.Fatal("the child never " + what)
					}
				}
			}
			wantFailed(t, f.run("TestHangWithoutEnd"), "dying of")
			parent := testenv.Build(t, "process").Command("-test.run=TestHangWithoutEnd")
			parent.Env = append(append(parent.Env, f.variables()...), "IN_CHILD="+inChild)
			check(t, parent.Start())
			await("got stuck", func() bool {
				_, err := os.Stat(f.list + ".hung")
				return len(f.living()) == 1 && (inChild == "hang" || err == nil)
			})
			check(t, parent.Process.Kill())
			_ = parent.Wait() // It was killed.
			await("ended", func() bool { return f.living() == nil })
		})
	}
}
