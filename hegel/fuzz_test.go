package hegel_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/testenv"
)

// A corpusDir is a working folder for the fixture, in which it finds its corpus.
type corpusDir string

func newCorpusDir(t *testing.T) corpusDir {
	t.Helper()
	dir, err := os.MkdirTemp("", "corpus")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) }) // This fails under Wine, and so would t.TempDir.
	return corpusDir(dir)
}

func (c corpusDir) path(elements ...string) string {
	return filepath.Join(append([]string{string(c), "testdata", "fuzz"}, elements...)...)
}

func (c corpusDir) add(t *testing.T, target, name string, input []byte) {
	t.Helper()
	check(t, os.MkdirAll(c.path(target), 0o777))
	check(t, os.WriteFile(c.path(target, name), fmt.Appendf(nil, "go test fuzz v1\r\n[]byte(%q)\r\n", input), 0o666))
}

func (c corpusDir) addNoise(t *testing.T, target string, files int) {
	t.Helper()
	source := rand.NewChaCha8([32]byte{})
	for i := range files {
		input := make([]byte, 100+i*50)
		_, _ = source.Read(input) // It never fails.
		c.add(t, target, fmt.Sprint("noise", i), input)
	}
}

func (c corpusDir) run(t *testing.T, args ...string) testenv.Result {
	t.Helper()
	cmd := machinesFixture(t).Command(append(args, "-test.timeout=2m")...)
	cmd.Dir, cmd.Env = string(c), append(cmd.Env, "HEGEL_SEED=1")
	return testenv.Collect(t, cmd)
}

// fuzz runs target under Go's fuzzer, with the given -fuzztime.
func (c corpusDir) fuzz(t *testing.T, target, fuzztime string) testenv.Result {
	t.Helper()
	if emulated {
		t.Skip("Go's fuzzer starts its workers without the emulator")
	}
	return c.run(t, "-test.run=^$", "-test.fuzz=^"+target+"$", "-test.fuzztime="+fuzztime, "-test.parallel=1",
		"-test.fuzzcachedir="+filepath.Join(string(c), "cache"))
}

func TestFuzzSearchesAndReplaysTheCorpusInAPlainTest(t *testing.T) {
	corpus := newCorpusDir(t)
	corpus.add(t, "FuzzThreshold", "small", []byte{1})
	corpus.add(t, "FuzzThreshold", "large", []byte{0xbc, 2})
	corpus.add(t, "FuzzThreshold", "rejected", []byte{13})
	result := corpus.run(t, "-test.run=^FuzzThreshold$", "-test.v")
	wantText(t, result.Output, "--- FAIL: FuzzThreshold/seed#0", "--- FAIL: FuzzThreshold/large",
		"--- SKIP: FuzzThreshold/rejected", "--- PASS: FuzzThreshold/small")
	wantText(t, result.Output, "failed on case ")
	hegel.Equal(t, allMatches(result.Output, `n := (\d+)`), []string{"417", "417"})
	wantGolden(t, "machines/corpus", corpus.run(t, "-test.run=^FuzzThreshold$/large").Output)

	replay := replaySetting(t, result.Output)
	wantText(t, machinesReport(t, "FuzzThreshold", replay), "the case in HEGEL_REPLAY failed", "n := 417 ")
}

func TestFuzzShrinksEveryKindOfDrawToItsSmallest(t *testing.T) {
	smallest := map[string][]string{
		"Int64":     {"v := int64(-1000000007) "},
		"Uint64":    {"9223372036854775809"},
		"Big":       {"18446744073709551616"},
		"Float":     {"v := 1000.0 "},
		"Float32":   {"v := float32(3.0) "},
		"Bytes":     {`v := []byte{0x00, 0x00, 0x00} `},
		"Text":      {`v := "000" `},
		"Regexp":    {`v := "aa-0" `},
		"Time":      {"2100, time.January, 1, 0, 0, 0, 0, time.UTC"},
		"Map":       {"v := map[int]bool{0: false, 1: false} "},
		"Filter":    {"v := 501 "},
		"Recursion": {`v := "((0))" `},
		"Go":        {"goroutine 1:", "v := 100 "},
		"Pool":      {`hegel.Example(hegel.Step("add", 100), hegel.Step("take", 100)`},
		"Machine":   {`hegel.Example(hegel.Step("arm"), hegel.Step("fire", 1, true)`},
		"Workers":   {"step 1: large\n", "v := 100 "},
	}
	corpus := newCorpusDir(t)
	for kind := range smallest {
		corpus.addNoise(t, "FuzzKind"+kind, 4)
	}
	failures := map[string]int{}
	for _, report := range strings.Split(corpus.run(t, "-test.run=^FuzzKind/noise").Output, "--- FAIL: FuzzKind") {
		heading, _, _ := strings.Cut(report, " ")
		if kind, _, isFile := strings.Cut(heading, "/"); isFile {
			failures[kind]++
			wantText(t, report, "failed on a fuzzer's input; smallest input found")
			wantText(t, report, smallest[kind]...)
			wantNoText(t, report, "step 3")
		}
	}
	for kind := range smallest {
		if failures[kind] == 0 {
			t.Errorf("no file failed for %s", kind)
		}
	}
}

func TestFuzzKeepsACaseThatOnlyATokenCanGive(t *testing.T) {
	corpus := newCorpusDir(t)
	corpus.addNoise(t, "FuzzInsideGenerator", 8)
	tokens := allMatches(corpus.run(t, "-test.run=^FuzzInsideGenerator$/noise").Output, `hegel.Replay\("(.*)"\)`)
	if len(tokens) == 0 {
		t.Fatal("no report had a token")
	}
	wantText(t, machinesReport(t, "FuzzInsideGenerator", "HEGEL_REPLAY="+tokens[0]), "the case in HEGEL_REPLAY failed", "v := 100 ")
}

func TestFuzzReportsWhatItCannotShrink(t *testing.T) {
	corpus := newCorpusDir(t)
	for target, want := range map[string]string{
		"FuzzFailsOnce":        "could not be repeated",
		"FuzzRejectedOnReplay": "bad 77",
		"FuzzFailsTwice":       "not shrunk",
		"FuzzMisusedDraw":      "usage error",
		"FuzzMisusedOption":    "usage error",
		"FuzzExits":            "goroutine exited",
	} {
		corpus.add(t, target, "file", []byte{77})
		result := corpus.run(t, "-test.run=^"+target+"$/file")
		wantText(t, result.Output, "--- FAIL: "+target+"/file", want)
		wantNoText(t, result.Output, "panic")
	}
}

func TestFuzzEndsOnAnyInput(t *testing.T) {
	corpus := newCorpusDir(t)
	corpus.addNoise(t, "FuzzGreedy", 4)
	for _, b := range []byte{0x01, 0x80, 0xff} {
		corpus.add(t, "FuzzGreedy", fmt.Sprint("all", b), []byte(strings.Repeat(string([]byte{b}), unlessShort(1<<16, 1<<12))))
	}
	corpus.add(t, "FuzzUntilLucky", "empty", nil)
	// The pattern leaves out each target's seed#0, which is a whole search.
	result := corpus.run(t, "-test.run=^Fuzz(Greedy|UntilLucky)$/^[^s]", "-test.v")
	wantPassed(t, result, "--- SKIP: FuzzUntilLucky/empty")
	wantText(t, result.Output, "FuzzGreedy/all255")
}

func TestFuzzRerunLineNamesTheCorpusFile(t *testing.T) {
	corpus := newCorpusDir(t)
	onlyFile := func() string {
		files, err := os.ReadDir(corpus.path("FuzzThreshold"))
		if err != nil || len(files) != 1 {
			t.Fatalf("the corpus is %v, %v; want one file", files, err)
		}
		return files[0].Name()
	}
	fuzzThenRerun := func() {
		t.Helper()
		fuzzed := corpus.fuzz(t, "FuzzThreshold", "1m")
		patterns := allMatches(fuzzed.Output, `rerun: go test .*-run '(.*)'`)
		wantText(t, fuzzed.Output, "n := 417 ")
		if len(patterns) != 1 || patterns[0] != "^FuzzThreshold$/^"+onlyFile()+"$" {
			t.Fatalf("the rerun line does not name %s:\n%s", onlyFile(), fuzzed.Output)
		}
		wantText(t, corpus.run(t, "-test.run="+patterns[0]).Output, "--- FAIL: FuzzThreshold/"+onlyFile(), "n := 417 ")
	}
	fuzzThenRerun()
	check(t, os.Rename(corpus.path("FuzzThreshold", onlyFile()), corpus.path("FuzzThreshold", "renamed")))
	fuzzThenRerun()
}

func TestFuzzerPassesOnlyIfItCheckedTheProperty(t *testing.T) {
	for target, want := range map[string]string{
		"FuzzRejectsAll":       "checked nothing: no input of the fuzzer passed. One was rejected by Assume at fuzz_verdict_test.go",
		"FuzzRejectsEveryStep": "checked nothing",
		"FuzzBehindLongSet":    "failed on a fuzzer's input",
		"FuzzFailingExample":   "the Example at fuzz_verdict_test.go",
	} {
		t.Run(target, func(t *testing.T) { wantFailed(t, newCorpusDir(t).fuzz(t, target, "200x"), want) })
	}
	wantPassed(t, newCorpusDir(t).fuzz(t, "FuzzPasses", "2000x"))
}

func TestFuzzerThatStopsDuringAShrinkKeepsTheFailure(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot interrupt another process")
	}
	corpus := newCorpusDir(t)
	wantFailed(t, corpus.fuzz(t, "FuzzInterrupted", "1m"), "failed on a fuzzer's input; not shrunk", "bad")
	hegel.Equal(t, len(savedFiles(t, corpus.path("FuzzInterrupted"))), 1)
}
