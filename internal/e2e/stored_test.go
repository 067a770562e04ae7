package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

// logged matches what the stored property says of each value, whatever the report's form.
var logged = regexp.MustCompile(`(?m): (".*"|took \d+)$`)

// Each folder of testdata/stored is what a user could have kept from one release.
func TestStoredDataStillGivesItsFailure(t *testing.T) {
	t.Parallel()
	fixture := testenv.Build(t, "stored")
	releases := must(filepath.Glob(filepath.Join(testenv.Root(), "testdata", "stored", "*")))
	if len(releases) == 0 {
		t.Fatal("there is no stored data")
	}
	for _, release := range releases {
		// Without the phases that search and shrink, only the stored case can give these values.
		for kind, c := range map[string]struct{ test, setting, values string }{
			"database": {"TestStored", "HEGEL_DATABASE=database", "shrunk.txt"},
			"token":    {"TestStored", "HEGEL_REPLAY=@token.txt", "shrunk.txt"},
			"corpus":   {"FuzzStored$/^saved", "HEGEL_DATABASE=disabled", "corpus.txt"},
		} {
			t.Run(filepath.Base(release)+"/"+kind, func(t *testing.T) {
				f := fixture
				f.Dir = t.TempDir()
				must(0, os.CopyFS(f.Dir, os.DirFS(release)))
				r := f.Run(t, c.test, c.setting, "HEGEL_PHASES=reuse")
				var got strings.Builder
				for _, match := range logged.FindAllStringSubmatch(r.Output, -1) {
					got.WriteString(match[1] + "\n")
				}
				if want := string(must(os.ReadFile(filepath.Join(release, c.values)))); r.Passed || got.String() != want {
					t.Errorf("want a failure on\n%s\ngot\n%s", want, r.Output)
				}
			})
		}
	}
}
