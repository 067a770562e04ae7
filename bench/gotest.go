package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// These sections run go test on the packages in testdata.

// editOverlay returns a file for the flag -overlay of go test. It replaces text in the file at path
// with the current time, so that the package has to be compiled again.
func editOverlay(path, text string) (overlay string) {
	source := string(must(os.ReadFile(path)))
	if !strings.Contains(source, text) {
		log.Fatalf("%s no longer has the text %q, which the benchmark edits", path, text)
	}
	edited, overlay := filepath.Join(scratch, filepath.Base(path)), filepath.Join(scratch, "overlay.json")
	must(0, os.WriteFile(edited, []byte(strings.Replace(source, text, time.Now().String(), 1)), 0o666))
	must(0, os.WriteFile(overlay, fmt.Appendf(nil, `{"Replace": {%q: %q}}`, must(filepath.Abs(path)), edited), 0o666))
	return overlay
}

func benchRebuild() {
	t := newTable("CGO_ENABLED|rapid, ms|ours, times as long")
	for _, cgo := range []string{"0", "1"} {
		edited := func(pkg string) func() float64 {
			return func() float64 {
				overlay := editOverlay(filepath.Join("testdata", pkg, "edit_test.go"), "not sorted")
				cmd := command("go", "test", "-overlay", overlay, "-run", "TestSort", "./testdata/"+pkg)
				cmd.Env = append(cmd.Env, "CGO_ENABLED="+cgo, "HEGEL_DATABASE="+filepath.Join(scratch, "database"))
				return timed(func() { output(cmd) })
			}
		}
		// The first round may meet a cold build cache, but does not affect the median.
		seconds, ratios := inTurn(11, edited("theirs"), edited("ours"))
		t.row("%s|%.0f|%.2f", cgo, 1e3*seconds, ratios[1])
	}
	t.end()
}

// fuzz runs a fuzz target with an empty corpus, where it can leave nothing behind.
func fuzz(pkg, target, limit string, flags ...string) (printed string, seconds float64) {
	binary := filepath.Join(scratch, pkg+".test")
	output(command("go", "test", "-c", "-fuzz", target, "-o", binary, "./testdata/"+pkg))
	dir := must(os.MkdirTemp(scratch, "fuzz"))
	cmd := command(binary, "-test.run=^$", "-test.fuzz="+target, "-test.fuzztime="+limit, "-test.fuzzcachedir="+dir)
	cmd.Args = append(cmd.Args, flags...)
	cmd.Dir, cmd.Stderr = dir, nil
	seconds = timed(func() {
		out, _ := cmd.CombinedOutput() // A target that finds a failure exits with status 1.
		printed = string(out)
	})
	return printed, seconds
}

func benchFuzzing() {
	// The limit is a count, because Go 1.26 sometimes fails a run whose time is up.
	const executions = 200_000
	perExecution := func(pkg, target string) func() float64 {
		return func() float64 {
			// Go does not count the executions with which it trims a new input.
			printed, seconds := fuzz(pkg, target, fmt.Sprint(executions, "x"), "-test.fuzzminimizetime=1x")
			if !strings.Contains(printed, "PASS") {
				log.Fatal(printed)
			}
			return seconds / executions
		}
	}
	// Each execution also pays for every coverage counter in its binary.
	seconds, ratios := inTurn(3, perExecution("ours", "FuzzPlain"), perExecution("ours", "FuzzSort"),
		perExecution("plain", "FuzzPlain"), perExecution("theirs", "FuzzSort"))
	rates := newTable("target|executions a second|share of the first")
	for i, name := range []string{"plain, in the same binary", "ours", "plain, in a binary without purehegel", "rapid's MakeFuzz"} {
		rates.row("%s|%.0f|%.0f%%", name, 1/seconds/ratios[i], 100/ratios[i])
	}
	rates.end()
	fmt.Println()

	t := newTable("target|seconds to the smallest input, five tries")
	for _, lock := range [][2]string{{"FuzzLock", "hegel.Example([]int{41, 7, 93, 58, 26})"}, {"FuzzPrefix", `hegel.Example("Go!?")`}} {
		var tries []string
		for range 5 {
			if printed, seconds := fuzz("ours", lock[0], "1m"); strings.Contains(printed, lock[1]) {
				tries = append(tries, fmt.Sprintf("%.1f", seconds))
			} else {
				tries = append(tries, "missed")
			}
		}
		t.row("%s|%s", lock[0], strings.Join(tries, ", "))
	}
	t.end()
}
