package literals

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

func TestOurOwnPackagesGiveNothing(t *testing.T) { equal(t, Load(), new(Set)) }

func TestRealBinaries(t *testing.T) {
	// The module's path lets it import an internal package. The string "<nil>" is one of go-cmp's,
	// which is in the module cache.
	const show = `import ("fmt"; "os"; "slices"; "` + testenv.Module + `/internal/literals")
func show() {
	os.Chdir(os.TempDir())
	s := literals.Load()
	fmt.Println(s.Strings[:s.Own.Strings], slices.Contains(s.Strings, "replaced"), slices.Contains(s.Strings, "<nil>"))
}
`
	const test = `import ("testing"; _ "x.org/x"; _ "github.com/google/go-cmp/cmp")
func TestShow(*testing.T) { show() }`
	root := tree{
		"x/go.mod": "module x.org/x", "x/x.go": source("replaced"),
		"p/p.go": source("own"), "p/show_test.go": "package p\n" + show, "p/p_test.go": "package p\n" + test,
		"command/a.go": "package main\nfunc main() { show() }", "command/show.go": "package main\n" + show, "command/a_test.go": "package main\n" + test,
	}.write(t)
	testenv.WriteModule(t, root, testenv.Module+"/user", "require x.org/x v0.0.0", "replace x.org/x => ./x")
	t.Setenv("GOWORK", "off")

	build := func(args ...string) string {
		binary := filepath.Join(root, strings.ReplaceAll(strings.Join(args, ""), "/", "")+".exe")
		cmd := exec.Command("go", append([]string{args[0], "-buildvcs=false", "-o", binary}, args[1:]...)...)
		cmd.Dir = root
		if result := testenv.Collect(t, cmd); !result.Passed {
			t.Fatal(result.Output)
		}
		return binary
	}
	run := func(binary, dir string, args ...string) string {
		output := testenv.Collect(t, testenv.Fixture{Dir: filepath.Join(root, dir), Binary: binary}.Command(args...)).Output
		line, _, _ := strings.Cut(output, "\n")
		return line
	}
	const nothing = "[] false false"
	log := filepath.Join(root, "log")
	binary := build("test", "-c", "-vet=off", "-trimpath", "./p")
	equal(t, run(binary, "p", "-test.testlogfile="+log), "[own] true true")
	equal(t, run(binary, "command"), nothing)
	equal(t, run(binary, "x"), nothing)
	equal(t, run(binary, ".."), nothing)
	equal(t, run(build("test", "-c", "-vet=off", "./command"), "command"), "[replaced <nil>] true true") // show is not in a test file here.
	equal(t, run(build("build", "./command"), "command"), nothing)

	inputs, err := os.ReadFile(log)
	check(t, err)
	if strings.Contains(string(inputs), "open ") {
		t.Errorf("go test would not cache a result while these files are new:\n%s", inputs)
	}
}
