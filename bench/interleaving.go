package main

import (
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// interleavingDir is the module of programs with concurrency bugs.
var interleavingDir = filepath.Join("..", "testdata", "fixtures", "interleave")

var (
	goTest       = []string{"test"}
	goInterleave = []string{"tool", "interleave"}
)

func benchInterleaving() {
	build := func(name string, subcommand []string) string {
		binary := filepath.Join(scratch, name+".test")
		output(inInterleavingDir("go", slices.Concat(subcommand, []string{"-c", "-o", binary})...))
		return binary
	}
	plain, interleaved := build("uncontrolled", goTest), build("interleaved", goInterleave)

	listing := inInterleavingDir(interleaved, "-test.run=^TestBug$", "-test.v")
	listing.Env = append(listing.Env, "FIXED=1", "HEGEL_TEST_CASES=1")
	t := newTable("bug, with GOMAXPROCS=1|seeds found with the tool|with go test")
	for _, match := range regexp.MustCompile(`=== RUN +TestBug/(\S+)`).FindAllStringSubmatch(output(listing), -1) {
		t.row("%s|%d|%d", match[1], seedsThatFind(interleaved, match[1]), seedsThatFind(plain, match[1]))
	}
	t.end()

	fmt.Printf("\nscheduling steps a second: at least %.0f\n", stepsPerSecond(interleaved))
	seconds, ratios := inTurn(11, editedAndRerun(goTest), editedAndRerun(goInterleave))
	fmt.Printf("editing and rerunning: %.0f ms with go test, and %.2f times as long with the tool\n", 1e3*seconds, ratios[1])
}

func inInterleavingDir(name string, args ...string) *exec.Cmd {
	cmd := command(name, args...)
	cmd.Dir, cmd.Env = interleavingDir, append(cmd.Env, "HEGEL_DATABASE=disabled", "HEGEL_DEFAULT_PROFILE=base")
	return cmd
}

// seedsThatFind gives each seed a process of its own, because without the tool a bug can crash
// the process or hang it. Both count as finding the bug.
func seedsThatFind(binary, bug string) (found int) {
	for seed := 1; seed <= 20; seed++ {
		cmd := inInterleavingDir(binary, "-test.run=^TestBug$/^"+bug+"$", "-test.timeout=3s")
		cmd.Env, cmd.Stderr = append(cmd.Env, "GOMAXPROCS=1", "HEGEL_PHASES=generate", fmt.Sprint("HEGEL_SEED=", seed)), nil
		if err := cmd.Run(); cmd.ProcessState == nil {
			log.Fatal(err)
		} else if err != nil {
			found++
		}
	}
	return found
}

// stepsPerSecond counts only the steps that end at a scheduling point, and not those that end by
// blocking. A test of the tool checks that count.
func stepsPerSecond(binary string) float64 {
	const cases, rounds, stepsInARound = 100, 1000, 11
	cmd := inInterleavingDir(binary, "-test.run=^TestSteps$", "-test.v")
	cmd.Env = append(cmd.Env, "HEGEL_SEED=1", fmt.Sprint("HEGEL_TEST_CASES=", cases), fmt.Sprint("ROUNDS=", rounds))
	var printed string
	seconds := timed(func() { printed = output(cmd) })
	if !strings.Contains(printed, fmt.Sprintf(": %d cases passed", cases)) {
		log.Fatal(printed)
	}
	return cases * rounds * stepsInARound / seconds
}

// editedAndRerun returns a function that changes a test file, and times a passing test of it.
func editedAndRerun(subcommand []string) func() float64 {
	return func() float64 {
		overlay := editOverlay(filepath.Join(interleavingDir, "bugs_test.go"), "took from an empty queue")
		cmd := inInterleavingDir("go", slices.Concat(subcommand, []string{"-overlay", overlay, "-run", "^TestBug$/^load-store$"})...)
		cmd.Env = append(cmd.Env, "FIXED=1")
		return timed(func() { output(cmd) })
	}
}
