package unseen

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/bench/internal/both"
)

// Messages give a bug's index and not its name, so that a failure does not tell what the bug is.

var (
	measure = flag.Bool("measure", false, "print how many searches miss, in place of running tests")
	reveal  = flag.Bool("reveal", false, "with -measure, name each bug and print its misses")
	fixed   = flag.Bool("fixed", false, "the binary was built with every fix")
)

func TestMain(m *testing.M) {
	flag.Parse()
	if *measure {
		printMisses()
		return
	}
	m.Run()
}

// printMisses prints rows whose columns are separated by "|".
func printMisses() {
	bugs := allBugs()
	for _, cases := range []int{100, 1000} {
		var allOurs, allTheirs int
		for _, b := range bugs {
			ours, theirs := both.Search([]both.Task{b.Task}, cases)
			allOurs, allTheirs = allOurs+ours.Missed, allTheirs+theirs.Missed
			if *reveal {
				fmt.Printf("%d, %s|%d|%d|%d\n", cases, b.Name, both.Seeds, ours.Missed, theirs.Missed)
			}
		}
		fmt.Printf("%d|%d|%d|%d\n", cases, len(bugs)*both.Seeds, allOurs, allTheirs)
	}
}

func TestEachWitnessFailsUntilItsBugIsFixed(t *testing.T) {
	for i, b := range allBugs() {
		if holds := b.witnessHolds(); holds != *fixed {
			t.Errorf("bug %d: the witness passes: %v; the code is fixed: %v", i, holds, *fixed)
		}
	}
}

// TestPropertiesHoldForTheFixedCode builds these tests again with every fix, and searches there.
func TestPropertiesHoldForTheFixedCode(t *testing.T) {
	if !*fixed {
		if out, err := exec.Command("go", "test", "-overlay", writeFixes(t), ".", "-fixed").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	for i, b := range allBugs() {
		if ours, theirs := both.Search([]both.Task{b.Task}, 100); ours.Missed != both.Seeds || theirs.Missed != both.Seeds {
			t.Errorf("bug %d: the property fails for the fixed code", i)
		}
	}
}

// writeFixes writes a fixed copy of each source file, and returns the path of their overlay.
func writeFixes(t *testing.T) string {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	names, err := filepath.Glob("*.go")
	must(err)
	dir, bugs, copies := t.TempDir(), allBugs(), map[string]string{}
	matches := make([]int, len(bugs))
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		data, err := os.ReadFile(name)
		must(err)
		source := string(data)
		for i, b := range bugs {
			matches[i] += strings.Count(source, b.fix.old)
			source = strings.Replace(source, b.fix.old, b.fix.new, 1)
		}
		copies[name] = filepath.Join(dir, name)
		must(os.WriteFile(copies[name], []byte(source), 0o666))
	}
	for i, n := range matches {
		if n != 1 {
			t.Errorf("bug %d: the fix applies in %d places", i, n)
		}
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": copies})
	must(err)
	path := filepath.Join(dir, "overlay.json")
	must(os.WriteFile(path, overlay, 0o666))
	return path
}
