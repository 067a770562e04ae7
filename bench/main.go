// Bench measures purehegel beside C and rapid. Each figure is a ratio of things that are
// timed in turn, in one run.
//
// Usage, from this folder:
//
//	go run . [section...]
//
// With no section, it runs all of them. The section "calls" needs a C compiler, and "scale" Linux.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
)

type section struct {
	name, title string
	run         func()
}

var sections = []section{
	{"calls", "Whole runs of 100 cases, beside the same draws from C", benchCalls},
	{"shrinking", "The shrinking challenge: 1,000 cases, seeds 0 to 29", benchShrinking},
	{"needless", "Shrinking away 20 values that do not matter", benchNeedless},
	{"long", "Shrinking input that has to stay long", benchLong},
	{"bugs", "Planted bugs: 1,000 cases, seeds 0 to 9", benchBugs},
	{"trees", "ETNA's search trees and red-black trees: 1,000 cases, 10 seeds", benchTrees},
	{"off", "The shrinking challenge and the trees again, with HEGEL_ENGINE=off", benchWithoutEngine},
	{"terms", "Typed lambda terms: 1,000 cases, 10 seeds", benchTerms},
	{"unseen", "30 bugs that the search was not tuned on: 10 seeds", benchUnseen},
	{"passing", "Passing runs of 2,000 cases with empty bodies", benchPassing},
	{"features", "Each feature at a small and a large size, passing and failing", benchFeatures},
	{"sizes", "The cost of an element as collections grow", benchSizes},
	{"bodies", "Passing runs of 100 cases beside rapid, by the time that the body takes", benchBodies},
	{"workers", "A body that takes 1 ms", benchWorkers},
	{"scale", "Long runs", benchScale},
	{"startup", "From a warm cache to the first case, hash check included", benchStartup},
	{"rebuild", "Editing a test and running go test, with a warm build cache", benchRebuild},
	{"interleaving", "Concurrency bugs with and without go tool interleave: 100 cases, seeds 1 to 20", benchInterleaving},
	{"fuzzing", "Under go test -fuzz", benchFuzzing},
}

// roles are the jobs that this program does as a child of itself.
var roles = map[string]func(){"serve": serveCalls, "cases": runCases, "first": reachFirstCase, "long": shrinkLong}

// scratch is a folder for programs that are built along the way.
var scratch string

func main() {
	log.SetFlags(0)
	if role := roles[os.Getenv("BENCH_ROLE")]; role != nil {
		role()
		return
	}
	asked := os.Args[1:]
	for _, name := range asked {
		if !slices.ContainsFunc(sections, func(s section) bool { return s.name == name }) {
			log.Fatalf("there is no section %q", name)
		}
	}
	must(0, os.Setenv("HEGEL_ENGINE", "required"))
	scratch = must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(scratch)
	for _, s := range sections {
		if len(asked) == 0 || slices.Contains(asked, s.name) {
			fmt.Printf("## %s: %s\n\n", s.name, s.title)
			s.run()
			fmt.Println()
		}
	}
}

func benchWithoutEngine() {
	must(0, os.Setenv("HEGEL_ENGINE", "off"))
	benchShrinking()
	fmt.Println()
	benchTrees()
	must(0, os.Setenv("HEGEL_ENGINE", "required"))
}

func must[V any](v V, err error) V {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// command returns a command without cgo, as users run ours.
func command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return cmd
}

func output(cmd *exec.Cmd) string { return strings.TrimSpace(string(must(cmd.Output()))) }
