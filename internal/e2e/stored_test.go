package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

// A storedForm is one way in which a user keeps a failure.
type storedForm struct {
	name string
	// test is the pattern of the test to run, in which * stands for the property.
	test    string
	setting string
}

func (f storedForm) pattern(property string) string { return strings.Replace(f.test, "*", property, 1) }

var (
	inDatabase = storedForm{"database", "Test*", "HEGEL_DATABASE=database"}
	inToken    = storedForm{"token", "Test*", "HEGEL_REPLAY=@token.txt"}
	inCorpus   = storedForm{"corpus", "Fuzz*$/^saved", "HEGEL_DATABASE=disabled"}
	// A token that came from a fuzzer's input belongs to the fuzz target.
	inFuzzToken = storedForm{"token", "Fuzz*", "HEGEL_REPLAY=@token.txt"}
)

// A storedSample is a failure of one property of the fixture "stored", as a release kept it.
type storedSample struct {
	property string
	// dir is a folder below testdata/stored. values names the file there that holds what the property must log.
	dir, values string
	forms       []storedForm
}

func storedSamples() []storedSample {
	both := []storedForm{inDatabase, inToken}
	samples := []storedSample{
		{"Stored", "v0.1", "shrunk.txt", both},
		{"Stored", "v0.1", "corpus.txt", []storedForm{inCorpus}},
		{"Concurrent", "v0.1/concurrent/portable", "values.txt", []storedForm{inFuzzToken}},
		{"Concurrent", "v0.1/concurrent/portable-shrunk", "values.txt", []storedForm{inFuzzToken}},
		// The engine encodes a flaky failure differently from any other.
		{"Flaky", "v0.1/flaky/confirmed", "values.txt", both},
	}
	// The folder of a failure that was not shrunk is named after the mode of the search of v0.1 that found it.
	for property, unshrunk := range map[string][]string{
		"Numbers":     {"plain", "spread", "related", "crowded"},
		"Text":        {"spread", "crowded", "long"},
		"Formats":     {"plain", "spread", "related"},
		"Collections": {"settled", "crowded", "long"},
		"Trees":       {"plain", "long"},
		"Reflection":  {"spread", "long"},
		"Effects":     {"related", "long"},
		"Pools":       {"plain", "crowded"},
		"Steps":       {"plain", "spread"},
		"Concurrent":  {"plain", "related"},
	} {
		dir := "v0.1/" + strings.ToLower(property) + "/"
		for _, name := range append(unshrunk, "shrunk") {
			samples = append(samples, storedSample{property, dir + name, "values.txt", both})
		}
		for _, name := range []string{"noise1", "noise2"} {
			samples = append(samples, storedSample{property, dir + name, "values.txt", []storedForm{inCorpus}})
		}
	}
	// The samples of format 2 are a case as the search found it, a shrunk case, and random bytes for the fuzzer.
	for _, property := range strings.Fields("Numbers Text Formats Collections Trees Reflection Effects Pools Steps Concurrent Faults") {
		dir := "v0.2/" + strings.ToLower(property) + "/"
		samples = append(samples,
			storedSample{property, dir + "found", "values.txt", both},
			storedSample{property, dir + "shrunk", "values.txt", both},
			storedSample{property, dir + "noise", "values.txt", []storedForm{inCorpus}})
	}
	return append(samples, storedSample{"Flaky", "v0.2/flaky/shrunk", "values.txt", both})
}

func storedPath(elements ...string) string {
	return filepath.Join(testenv.Root(), "testdata", "stored", filepath.Join(elements...))
}

// storedFixture returns the fixture "stored" in a copy of dir, since a run may change the database.
func storedFixture(t *testing.T, dir string) testenv.Fixture {
	t.Helper()
	fixture := testenv.Build(t, "stored")
	fixture.Dir = t.TempDir()
	must(0, os.CopyFS(fixture.Dir, os.DirFS(storedPath(dir))))
	return fixture
}

// runStored runs a property on the data in dir. It leaves out the phases that search and shrink,
// so only the stored data can make the property fail.
func runStored(t *testing.T, property, dir string, form storedForm, settings ...string) testenv.Result {
	t.Helper()
	return storedFixture(t, dir).Run(t, form.pattern(property), append(settings, form.setting, "HEGEL_PHASES=reuse")...)
}

// logged matches what a stored property says of each value, whatever the report's form.
var logged = regexp.MustCompile(`(?m): (".*"|took \d+)$`)

// Each folder of testdata/stored is what a user could have kept from one release.
func TestStoredDataStillGivesItsFailure(t *testing.T) {
	t.Parallel()
	for _, sample := range storedSamples() {
		for _, form := range sample.forms {
			t.Run(sample.dir+"/"+form.name, func(t *testing.T) {
				sample.check(t, runStored(t, sample.property, sample.dir, form))
				if !strings.HasPrefix(sample.dir, "v0.1") && sample.property != "Text" { // That property has a grammar.
					sample.check(t, runStored(t, sample.property, sample.dir, form, "HEGEL_ENGINE=off"))
				}
			})
		}
	}
}

func (s storedSample) check(t *testing.T, r testenv.Result) {
	t.Helper()
	var got strings.Builder
	for _, match := range logged.FindAllStringSubmatch(r.Output, -1) {
		got.WriteString(match[1] + "\n")
	}
	if want := string(must(os.ReadFile(storedPath(s.dir, s.values)))); r.Passed || got.String() != want {
		t.Errorf("want a failure on\n%s\ngot\n%s", want, r.Output)
	}
}

// A token that repeats a search holds a seed and no case, and a later release may make other
// cases from that seed. It must still not let the test pass.
func TestStoredSearchTokenIsRefused(t *testing.T) {
	t.Parallel()
	expect(t, runStored(t, "Formats", "v0.1/formats/search", inToken), false, "only the seed of a search by another release")
}
