package e2e

import (
	"fmt"
	"go/format"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

func pages() []string {
	root := testenv.Root()
	return append(must(filepath.Glob(filepath.Join(root, "docs", "*.md"))),
		filepath.Join(root, "README.md"), filepath.Join(root, "CHANGELOG.md"), filepath.Join(root, "skills", "purehegel", "SKILL.md"))
}

var (
	goBlock = regexp.MustCompile("(?s)```go\n(.*?)```")
	// A page's code leaves out its imports.
	importable = []string{
		module + "/hegel", module + "/hegel/gen", module + "/hegel/httpgen", module + "/hegel/linear", module + "/hegel/pool",
		module + "/hegel/protogen", "google.golang.org/protobuf/proto", "google.golang.org/protobuf/types/known/typepb",
		"github.com/stretchr/testify/assert", "github.com/stretchr/testify/require", "github.com/stretchr/testify/suite",
		"bufio", "bytes", "container/heap", "context", "encoding/json", "errors", "fmt", "io", "log", "net/http", "net/http/httptest",
		"net/url", "os", "path", "reflect", "regexp", "slices", "sort", "strconv", "strings", "sync", "sync/atomic", "testing", "time", "unicode",
	}
	// These properties fail on purpose. Each has some lines of its report, which its page must show too.
	shownReports = map[string]struct {
		page  string
		lines []string
	}{
		"TestReverse": {"README.md", []string{"xs := []int{0, 1}", "reversed is [1 0], want [0 1]", "keep:  hegel.Example([]int{0, 1})"}},
		"TestOrder":   {"docs/failures.md", []string{"// any value\n", "count := 10", "the total overflows", `keep:  hegel.Example("", 10)`}},
		"TestSaveReportsErrors": {"docs/faults.md", []string{
			"fault: a write fails", `keep:  hegel.Example("0", hegel.Fault{Kind: "error", Call: 1})`,
		}},
		"TestRetryChargesOnce": {"docs/faults.md", []string{
			"fault: the server handles POST /charge, but its response is lost", `keep:  hegel.Example(hegel.Fault{Kind: "response lost", Call: 1})`,
		}},
	}
)

// Each page's Go blocks make one file, whose tests must pass unless the page shows their reports.
func TestTheManualsCodeCompilesAndPasses(t *testing.T) {
	testenv.NeedNativeGo(t)
	t.Parallel()
	s := shell{t: t, dir: t.TempDir()}
	blocks := 0
	for i, page := range pages() {
		code := ""
		for _, block := range goBlock.FindAllSubmatch(must(os.ReadFile(page)), -1) {
			if formatted, err := format.Source(block[1]); err != nil || string(formatted) != string(block[1]) {
				t.Errorf("%s has a block that gofmt would change (%v):\n%s", page, err, block[1])
			}
			code += string(block[1])
			blocks++
		}
		imports := ""
		for _, pkg := range importable {
			if regexp.MustCompile(`[^\w.]` + path.Base(pkg) + `\.[A-Z]`).MatchString(code) {
				imports += fmt.Sprintf("import %q\n", pkg)
			}
		}
		write(filepath.Join(s.dir, fmt.Sprint("page", i, "_test.go")), []byte("package manual\n"+imports+code))
	}
	if blocks < len(pages()) {
		t.Fatalf("found only %d blocks", blocks)
	}
	// These modules bring in the versions of protobuf and testify that the other tests use.
	folders := map[string]string{module: ".", module + "/hegel/protogen": "hegel/protogen", "example.com/testify": "testdata/fixtures/testify"}
	goMod, goSum := "module manual\ngo 1.26.0\n", []byte(nil)
	for name, folder := range folders {
		dir := filepath.Join(testenv.Root(), folder)
		goMod += fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", name, dir)
		goSum = append(goSum, must(os.ReadFile(filepath.Join(dir, "go.sum")))...)
	}
	write(filepath.Join(s.dir, "go.mod"), []byte(goMod))
	write(filepath.Join(s.dir, "go.sum"), goSum)
	// With this seed, TestOrder meets its two bugs in the order that the manual shows.
	s = s.with("GOFLAGS=-mod=mod", "GOWORK=off", "HEGEL_SEED=2")

	// The account has a bug that a plain go test finds only by luck.
	failing := strings.Join(slices.Collect(maps.Keys(shownReports)), "|")
	s.run("go", "test", "-vet=all", "-skip", "^("+failing+"|TestAccountIsNeverOverdrawn)$")
	reports := s.try("go", "test", "-run", "^("+failing+")$").Output
	for test, shown := range shownReports {
		_, report, _ := strings.Cut(reports, "--- FAIL: "+test+" ")
		report, _, _ = strings.Cut(report, "--- FAIL: ")
		page := string(must(os.ReadFile(filepath.Join(testenv.Root(), shown.page))))
		for _, line := range shown.lines {
			if !strings.Contains(report, line) || !strings.Contains(page, line) {
				t.Errorf("%q is not in both %s and the report of %s:\n%s", line, shown.page, test, report)
			}
		}
	}
}

var (
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// anchors returns the fragments that GitHub gives the headings of a page.
func anchors(page string) (fragments []string) {
	for _, match := range heading.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
		fragments = append(fragments, "#"+strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return fragments
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	link := regexp.MustCompile(`\]\(([\w./-]*)(#[\w-]+)?\)`)
	for _, page := range pages() {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(string(must(os.ReadFile(page))), ""), -1) {
			target, fragment := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if fragment != "" && !slices.Contains(anchors(target), fragment) {
				t.Errorf("%s: %s has no heading for %s", page, target, fragment)
			}
		}
	}
}
