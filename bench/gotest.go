package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// These sections run go test on the packages in testdata.

func benchRebuild() {
	t := newTable("CGO_ENABLED|rapid, ms|ours, times as long")
	for _, cgo := range []string{"0", "1"} {
		edited := func(pkg string) func() float64 {
			path := must(filepath.Abs(filepath.Join("testdata", pkg, "edit_test.go")))
			source, copied := string(must(os.ReadFile(path))), filepath.Join(scratch, "edit_test.go")
			overlay := filepath.Join(scratch, pkg+".json")
			must(0, os.WriteFile(overlay, fmt.Appendf(nil, `{"Replace": {%q: %q}}`, path, copied), 0o666))
			return func() float64 {
				must(0, os.WriteFile(copied, []byte(strings.Replace(source, "not sorted", time.Now().String(), 1)), 0o666))
				cmd := command("go", "test", "-overlay", overlay, "-run", "TestSort", "./testdata/"+pkg)
				cmd.Env = append(cmd.Env, "CGO_ENABLED="+cgo, "HEGEL_DATABASE="+filepath.Join(scratch, "database"))
				return timed(func() { output(cmd) })
			}
		}
		seconds, ratios := inTurn(11, edited("theirs"), edited("ours")) // the median forgets a cold first round
		t.row("%s|%.0f|%.2f", cgo, 1e3*seconds, ratios[1])
	}
	t.end()
}

// fuzz runs a fuzz target with an empty corpus, where it can leave nothing behind.
func fuzz(pkg, target string, limit time.Duration) (printed string, seconds float64) {
	binary := filepath.Join(scratch, pkg+".test")
	output(command("go", "test", "-c", "-fuzz", target, "-o", binary, "./testdata/"+pkg))
	dir := must(os.MkdirTemp(scratch, "fuzz"))
	cmd := command(binary, "-test.run=^$", "-test.fuzz="+target, "-test.fuzztime="+limit.String(), "-test.fuzzcachedir="+dir)
	cmd.Dir = dir
	seconds = timed(func() {
		out, _ := cmd.Output() // finding a failure is an exit status of 1
		printed = string(out)
	})
	return printed, seconds
}

var execs = regexp.MustCompile(`execs: (\d+)`)

func benchFuzzing() {
	const limit = 5 * time.Second
	perExecution := func(pkg string) func() float64 {
		return func() float64 {
			printed, _ := fuzz(pkg, "FuzzSort", limit)
			counts := execs.FindAllStringSubmatch(printed, -1)
			if len(counts) == 0 || !strings.Contains(printed, "PASS") {
				log.Fatal(printed)
			}
			return limit.Seconds() / must(strconv.ParseFloat(counts[len(counts)-1][1], 64))
		}
	}
	seconds, ratios := inTurn(5, perExecution("plain"), perExecution("ours"), perExecution("theirs"))
	fmt.Printf("A plain target makes %.0f executions a second; ours makes %.0f%% of that, and rapid's MakeFuzz %.0f%%.\n\n",
		1/seconds, 100/ratios[1], 100/ratios[2])

	t := newTable("target|seconds to the smallest input, five tries")
	for _, lock := range [][2]string{{"FuzzLock", "hegel.Example([]int{41, 7, 93, 58, 26})"}, {"FuzzPrefix", `hegel.Example("Go!?")`}} {
		var tries []string
		for range 5 {
			if printed, seconds := fuzz("ours", lock[0], 2*time.Minute); strings.Contains(printed, lock[1]) {
				tries = append(tries, fmt.Sprintf("%.1f", seconds))
			} else {
				tries = append(tries, "missed")
			}
		}
		t.row("%s|%s", lock[0], strings.Join(tries, ", "))
	}
	t.end()
}
