package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

func TestAUserOfHegelAndGenGetsNoHeavyDependency(t *testing.T) {
	t.Parallel()
	s := newUserModule(t)
	s.run("go", "mod", "edit", "-require="+module+"@"+version, "-replace="+module+"="+testenv.Root())
	s.run("go", "get", "-t", ".")

	linked := strings.Fields(s.run("go", "list", "-deps", "-test", "."))
	if !slices.Contains(linked, module+"/hegel/gen") || slices.Contains(linked, "net/http") {
		t.Errorf("want package gen to be linked, and net/http not: %v", linked)
	}
	// The flag -e lists a module even if its files are not on this machine.
	required := s.run("go", "list", "-m", "-e", "-f={{.Path}}", "all")
	downloaded := must(filepath.Glob(filepath.Join(s.run("go", "env", "GOMODCACHE"), "cache", "download", "*", "*", "*")))
	for what, list := range map[string]string{
		"linked": strings.Join(linked, "\n"), "required": required, "downloaded": strings.Join(downloaded, "\n"),
	} {
		if !strings.Contains(list, "purego") || strings.Contains(list, "protobuf") || strings.Contains(list, "bbolt") {
			t.Errorf("want purego to be %s, and neither protobuf nor bbolt:\n%s", what, list)
		}
	}
}
