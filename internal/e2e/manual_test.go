package e2e

import (
	"fmt"
	"go/format"
	"os"
	"path"
	"path/filepath"
	"regexp"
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
		module + "/hegel", module + "/hegel/gen", module + "/hegel/linear", module + "/hegel/pool", "bytes", "context", "encoding/json",
		"errors", "fmt", "io", "log", "os", "slices", "strconv", "strings", "sync", "sync/atomic", "testing", "time", "unicode",
	}
)

// Each page's Go blocks make one file, whose tests must pass.
func TestTheManualsCodeCompilesAndPasses(t *testing.T) {
	needNativeGo(t)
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
	write(filepath.Join(s.dir, "go.mod"), fmt.Appendf(nil, "module manual\ngo 1.26.0\nrequire %s v0.0.0\nreplace %[1]s => %q\n", module, testenv.Root()))
	write(filepath.Join(s.dir, "go.sum"), must(os.ReadFile(filepath.Join(testenv.Root(), "go.sum"))))
	s = s.with("GOFLAGS=-mod=mod", "GOWORK=off", "HEGEL_SEED=1")

	// The README's property is false, and what it shows of the report is true.
	// The account has a bug that a plain go test finds only by luck.
	s.run("go", "test", "-vet=all", "-skip", "TestReverse|TestAccountIsNeverOverdrawn")
	report, readme := s.try("go", "test", "-run", "TestReverse").Output, string(must(os.ReadFile(filepath.Join(testenv.Root(), "README.md"))))
	for _, line := range []string{"xs := []int{0, 1}", "reversed is [1 0], want [0 1]", "keep:  hegel.Example([]int{0, 1})"} {
		if !strings.Contains(report, line) || !strings.Contains(readme, line) {
			t.Errorf("%q is not in both the README and the report:\n%s", line, report)
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	link := regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]+)?\)`)
	for _, page := range pages() {
		for _, match := range link.FindAllSubmatch(code.ReplaceAll(must(os.ReadFile(page)), nil), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(match[1]))); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
