package testenv

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

var (
	update = flag.Bool("update", false, "rewrite the golden files in testdata/golden")
	// These match what varies in a report: its times, the flags of its build, and the shell of its rerun line.
	elapsed    = regexp.MustCompile(`\(\d+\.\d+s\)|, in [\d.]+[µm]?s `)
	buildFlags = regexp.MustCompile(`go test (-race |-tags '?[\w,]+'? )+`)
	powerShell = regexp.MustCompile(`\$env:HEGEL_REPLAY='([^']*)'; (.*); \$env:HEGEL_REPLAY=''`)
)

// Golden compares output with testdata/golden/<name>.txt, which the flag -update rewrites.
func Golden(t testing.TB, name, output string) {
	t.Helper()
	output = elapsed.ReplaceAllStringFunc(output, func(text string) string {
		if text[0] == '(' {
			return "(0.00s)"
		}
		return ", in 1ms "
	})
	output = buildFlags.ReplaceAllString(output, "go test ")
	output = powerShell.ReplaceAllString(output, "HEGEL_REPLAY=$1 $2")
	path := filepath.Join(Root(), "testdata", "golden", name+".txt")
	if *update {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(output), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if output != string(want) {
		t.Errorf("the output is not that of %s; if it is right, run go test with -update\n--- got:\n%s\n--- want:\n%s", path, output, want)
	}
}
