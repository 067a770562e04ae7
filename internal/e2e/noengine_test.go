package e2e

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/purehegel/purehegel/internal/engine"
	"github.com/purehegel/purehegel/internal/testenv"
)

// This file tests runs that have no engine.

const absenceNote = "ran without the engine"

var printedToken = regexp.MustCompile(`HEGEL_REPLAY=[^ ]+`)

// A launcher runs one test of the fixture "portable", with settings as for [testenv.Fixture.Run].
type launcher func(test string, settings ...string) testenv.Result

// checkWithoutEngine tries each kind of test. database is a folder as the test binary sees it.
func checkWithoutEngine(t *testing.T, run launcher, database, reason string) {
	t.Helper()
	const ports = `keep:  hegel.Example([]int{0, 1024}, "a.AC"`
	saving := "HEGEL_DATABASE=" + database
	expect(t, run("TestCount"), true, "cases: 100\nPASS")
	expect(t, run("Test(Count|Fingerprint)", "-test.v"), true, absenceNote, reason)
	first := run("TestAddress", saving)
	expect(t, first, false, ports, absenceNote, reason)
	expect(t, run("TestAddress", saving), false, ports, "a saved failure still fails")
	expect(t, run("TestAddress", printedToken.FindString(first.Output)), false, ports, "the case in HEGEL_REPLAY failed")
	expect(t, run("TestMachine"), false, `keep:  hegel.Example(hegel.Step("push"), hegel.Step("push"), hegel.Step("push")`)
	expect(t, run("FuzzWord"), false, `keep:  hegel.Example("aaa"`)
	expect(t, run("TestGrammar"), false, "Grammar needs the engine", reason)
}

// onBareMachine returns a launcher for a machine with an empty cache, and with neither CI nor npm.
func onBareMachine(t *testing.T, common ...string) launcher {
	t.Helper()
	fixture, home := testenv.Build(t, "portable"), t.TempDir()
	return func(test string, settings ...string) testenv.Result {
		t.Helper()
		cmd := fixture.Command("-test.run=^" + test + "$")
		cmd.Env = []string{"HOME=" + home, "TMPDIR=" + home, "PATH=" + os.Getenv("PATH"), "HEGEL_DATABASE=disabled", "HEGEL_SEED=1"}
		testenv.Apply(cmd, common...)
		testenv.Apply(cmd, settings...)
		return testenv.Collect(t, cmd)
	}
}

func TestWithTheEngineOff(t *testing.T) {
	t.Parallel()
	run := onBareMachine(t, "HEGEL_ENGINE=off", "HEGEL_LIBHEGEL_PATH=missing")
	checkWithoutEngine(t, run, t.TempDir(), "it is turned off")
	expect(t, run("TestCount", "HEGEL_TEST_CASES=7", "HEGEL_BACKEND=urandom"), true, "cases: 7\n")
	expect(t, run("TestCount", "ANTITHESIS_OUTPUT_DIR="+t.TempDir()), false, "reporting to Antithesis needs the engine")
}

func TestWhereDownloadsAreForbidden(t *testing.T) {
	t.Parallel()
	run := onBareMachine(t, "HEGEL_OFFLINE=1")
	checkWithoutEngine(t, run, t.TempDir(), "forbids a download")
	expect(t, run("TestCount", "CI=true"), true, "cases: 100")
	for _, use := range []string{"required", "only"} {
		expect(t, run("TestCount", "HEGEL_ENGINE="+use), false, "needs the engine", "To fetch it", "cases: 0")
	}
	expect(t, run("TestCount", "HEGEL_LIBHEGEL_PATH=missing"), false, "HEGEL_LIBHEGEL_PATH=missing", "cases: 0")
}

func TestAFailedDownloadIsTriedOnce(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.NotFound(w, r)
	}))
	defer mirror.Close()
	run := onBareMachine(t, "HEGEL_LIBHEGEL_MIRROR="+mirror.URL)
	for range 2 {
		expect(t, run("TestCount", "-test.v"), true, "cases: 100", absenceNote, "error: 404")
	}
	expect(t, run("TestCount", "CI=true"), false, "On CI this fails the test", "error: 404")
	if n := requests.Load(); n != 1 {
		t.Errorf("the mirror got %d requests", n)
	}
	run("TestCount", "HEGEL_LIBHEGEL_MIRROR="+mirror.URL+"/other")
	if n := requests.Load(); n != 2 {
		t.Errorf("with another address, the mirror has got %d requests", n)
	}
}

func TestAWrongDownloadFailsEveryTime(t *testing.T) {
	t.Parallel()
	size := int(must(engine.BuildFor(engine.Host)).Size)
	for complaint, body := range map[string][]byte{"SHA-256": bytes.Repeat([]byte{1}, size), "ends after": []byte("Please log in.")} {
		mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }))
		defer mirror.Close()
		run := onBareMachine(t, "HEGEL_LIBHEGEL_MIRROR="+mirror.URL)
		for range 2 {
			expect(t, run("TestCount"), false, complaint, "cases: 0")
		}
	}
	expect(t, onBareMachine(t, "HEGEL_LIBHEGEL_MIRROR=nowhere")("TestCount"), false, "not an http or https URL")
}

func TestFailuresReplayWithAndWithoutTheEngine(t *testing.T) {
	t.Parallel()
	fixture := testenv.Build(t, "portable")
	for _, uses := range [][2]string{{"off", "required"}, {"required", "off"}, {"only", "off"}} {
		for _, test := range []string{"TestAddress", "TestMachine", "FuzzWord"} {
			saving, later := "HEGEL_DATABASE="+t.TempDir(), "HEGEL_ENGINE="+uses[1]
			first := fixture.Run(t, test, saving, "HEGEL_ENGINE="+uses[0], "HEGEL_SEED=1")
			keep := regexp.MustCompile(`keep: .*`).FindString(first.Output)
			expect(t, fixture.Run(t, test, saving, later), false, keep, "a saved failure still fails")
			expect(t, fixture.Run(t, test, printedToken.FindString(first.Output), later), false, keep, "the case in HEGEL_REPLAY failed")
		}
	}
}

func TestWhatOnlyTheEngineCanReplayFailsAndIsKept(t *testing.T) {
	t.Parallel()
	const dir = "v0.1/formats/"
	for folder, form := range map[string]storedForm{"shrunk": inDatabase, "plain": inToken, "noise1": inCorpus} {
		fixture := storedFixture(t, dir+folder)
		entries := filepath.Join(fixture.Dir, "database", "*", "[0-9a-f]*")
		before := must(filepath.Glob(entries))
		if form == inDatabase && len(before) == 0 {
			t.Fatalf("%s matches no entry", entries)
		}
		r := fixture.Run(t, form.pattern("Formats"), form.setting, "HEGEL_ENGINE=off")
		expect(t, r, false, "earlier release", "needs the engine", "To use it, remove")
		if after := must(filepath.Glob(entries)); !slices.Equal(after, before) {
			t.Errorf("the database had %q, and has %q", before, after)
		}
	}
}

func TestTheBuildTagLeavesOutPurego(t *testing.T) {
	t.Parallel()
	testenv.NeedNativeGo(t)
	checkout := shell{t: t, dir: testenv.Root()}.with("CGO_ENABLED=1", "CC=/bin/false")
	for pkg := range strings.Lines(checkout.run("go", "list", "-deps", "-tags", "hegel_noengine", "./hegel/gen", "./hegel/pool", "./hegel/linear")) {
		if strings.Contains(pkg, "purego") || strings.Contains(pkg, "cgo") {
			t.Errorf("the library still imports %s", pkg)
		}
	}
}

func TestFuzzingWithoutTheEngineWritesAFileThatNeedsNone(t *testing.T) {
	t.Parallel()
	testenv.NeedNativeGo(t)
	fixture, cache := testenv.Build(t, "portable"), t.TempDir()
	fixture.Dir = t.TempDir()
	// The fuzzer keeps inputs whose marker it has damaged, and starts with them the next time.
	write(filepath.Join(cache, "FuzzWord", "damaged"), []byte("go test fuzz v1\n[]byte(\"neither a seed nor marked\")\n"))
	const keep = `keep:  hegel.Example("aaa"`
	expect(t, fixture.Run(t, "FuzzWord", "HEGEL_ENGINE=off", "HEGEL_PHASES=shrink",
		"-test.fuzz=FuzzWord", "-test.fuzzcachedir="+cache, "-test.fuzztime=1m"), false, keep, "Failing input written")
	for _, use := range []string{"off", "required"} {
		expect(t, fixture.Run(t, "FuzzWord$/^[0-9a-f]+", "HEGEL_ENGINE="+use), false, keep)
	}
}

func TestASeedThatNeedsTheEngineIsNotLeftOutSilently(t *testing.T) {
	t.Parallel()
	testenv.NeedNativeGo(t)
	const target = "FuzzWithASeedThatNeedsTheEngine"
	fixture := testenv.Build(t, "portable")
	fixture.Dir = t.TempDir()
	expect(t, fixture.Run(t, target, "HEGEL_ENGINE=off"), false, target+"/seed#0", "needs the engine")
	expect(t, fixture.Run(t, target, "HEGEL_ENGINE=off", "-test.fuzz="+target, "-test.fuzzcachedir="+t.TempDir(),
		"-test.fuzztime=100x", "-test.parallel=1"), true, "some inputs were left out")
}
