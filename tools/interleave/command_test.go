package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

func TestArgumentsForTheGoCommand(t *testing.T) {
	const flag = "-toolexec='/a b/tool' -as-toolexec"
	for args, want := range map[string][]string{
		"":                  {"test", flag},
		"-race ./...":       {"test", flag, "-race", "./..."},
		"-C dir -v":         {"test", "-C", "dir", flag, "-v"},
		"--C=a=b -v":        {"test", "--C=a=b", flag, "-v"},
		"-C":                {"test", "-C", flag},
		"-args -toolexec=x": {"test", flag, "-args", "-toolexec=x"},
	} {
		if got, err := testArguments("/a b/tool", strings.Fields(args), "-mod=mod"); !slices.Equal(got, want) || err != nil {
			t.Errorf("%q gives %q, %v; want %q", args, got, err, want)
		}
	}
	if got, err := testArguments("/it's/tool", nil, ""); !slices.Contains(got, `-toolexec="/it's/tool" -as-toolexec`) {
		t.Errorf("a path with a quote gives %q, %v", got, err)
	}
}

func TestAnotherToolexecIsRefused(t *testing.T) {
	const refusal = "-toolexec cannot be used"
	for _, c := range [][2]string{{"-toolexec x", ""}, {"-v --toolexec=x", ""}, {"", "-mod=mod -toolexec=x"}} {
		if _, err := testArguments("tool", strings.Fields(c[0]), c[1]); err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("%q with GOFLAGS=%q gives %v", c[0], c[1], err)
		}
	}
	needBuilds(t)
	wantFailed(t, run(t, testenv.Root(), "go", "tool", "interleave", "-toolexec=x"), "interleave: "+refusal)
}

// manualsModule makes a module outside the checkout from the first example of the manual's page.
// The account is not in a test file, so that -cover counts its statements.
func manualsModule(t *testing.T, page string) (dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "a folder")
	account, test, _ := strings.Cut(find(t, page, "(?s)```go\n(.*?)```"), "func Test")
	write(dir, "account.go", "package bank\n\nimport \"sync\"\n\n"+account)
	write(dir, "account_test.go", fmt.Sprintf("package bank\n\nimport (\n\t\"testing\"\n\n\t\"%s/hegel\"\n\t\"%[1]s/hegel/gen\"\n)\n\nfunc Test%s", testenv.Module, test))
	testenv.WriteModule(t, dir, "bank")
	return dir
}

func TestTheManualsExampleInAModuleOfItsOwn(t *testing.T) {
	needBuilds(t)
	page := read(testenv.Root(), "docs", "interleaving.md")
	dir := manualsModule(t, page)
	report := wantFailed(t, run(t, dir, "go", "tool", "interleave"), "with 1 preemption", "is preempted at account.go:")
	for _, line := range []string{"the balance is -1\n", "interleaving, with 1 preemption:", "go tool interleave -run '^TestAccountIsNeverOverdrawn$' bank"} {
		if !strings.Contains(report, line) || !strings.Contains(page, line) {
			t.Errorf("%q is not in both the manual and the report:\n%s", line, report)
		}
	}
	if runtime.GOOS == "windows" {
		return // The line is for PowerShell there.
	}
	rerun := find(t, report, `rerun: (.*)`)
	wantRepeated(t, report, wantFailed(t, run(t, dir, "sh", "-c", rerun)), 1)
	// Counters of coverage are atomic operations, and must not become scheduling points.
	wantRepeated(t, report, wantFailed(t, run(t, dir, "sh", "-c", rerun+" -covermode=atomic -coverprofile=profile")), 1)
	if profile := read(dir, "profile"); !regexp.MustCompile(`(?m)account\.go:.* [1-9]\d*$`).MatchString(profile) {
		t.Errorf("the profile counts nothing:\n%s", profile)
	}
}

// Under -trimpath, the files of a module without a dot have paths like those of the standard library.
func TestAModuleWithoutADotIsControlledUnderTrimpath(t *testing.T) {
	if fullCases == 0 {
		t.Skip("this compiles the standard library once more, so only `just interleave-full` runs it")
	}
	needBuilds(t)
	dir := manualsModule(t, read(testenv.Root(), "docs", "interleaving.md"))
	account := strings.NewReplacer("package bank", "package ledger", "account", "Account", "balance", "Money").Replace(read(dir, "account.go"))
	write(filepath.Join(dir, "ledger"), "account.go", account)
	write(filepath.Join(dir, "ledger"), "go.mod", "module ledger\n")
	write(dir, "account.go", "package bank\n\nimport \"ledger\"\n\ntype account = ledger.Account\n")
	write(dir, "account_test.go", strings.Replace(read(dir, "account_test.go"), "balance: 100", "Money: 100", 1))
	write(dir, "go.mod", read(dir, "go.mod")+"require ledger v0.0.0\nreplace ledger => ./ledger\n")
	wantFailed(t, run(t, dir, "go", "tool", "interleave", "-trimpath"), "the balance is -1", "with 1 preemption", "account.go:")
}

func TestTheLoaderFailsOnlyWithoutItsMarkedLine(t *testing.T) {
	needBuilds(t)
	dir, scratch := filepath.Join(testenv.Root(), "examples", "loader"), t.TempDir()
	tool := []string{"tool", "interleave", "-C", dir}
	wantPassed(t, run(t, testenv.Root(), "go", tool...))

	source := read(dir, "loader.go")
	broken := write(scratch, "loader.go", strings.Replace(source, find(t, source, `(.*// To see the bug.*)`), "", 1))
	overlay := must(json.Marshal(map[string]map[string]string{"Replace": {filepath.Join(dir, "loader.go"): broken}}))
	wantFailed(t, run(t, testenv.Root(), "go", append(tool, "-overlay", write(scratch, "overlay.json", string(overlay)))...), "not linearizable")
}

func TestABuildWritesNothingInGOROOT(t *testing.T) {
	interleaved(t)
	must(0, filepath.WalkDir(filepath.Join(goEnv("GOROOT"), "src"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (strings.HasPrefix(entry.Name(), "interleave_") || must(entry.Info()).ModTime().After(started)) {
			t.Errorf("%s was written", path)
		}
		return err
	}))
}
