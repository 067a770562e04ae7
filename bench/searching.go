package main

import (
	"path/filepath"
	"strings"

	"github.com/purehegel/purehegel/bench/internal/both"
	"github.com/purehegel/purehegel/bench/internal/terms"
	"github.com/purehegel/purehegel/bench/internal/trees"
)

func benchTrees() { compareSearches(trees.Groups()) }
func benchTerms() { compareSearches(terms.Groups()) }

// compareSearches prints each library's misses and CPU time, for each group and in all.
func compareSearches(groups []both.Group) {
	t := newTable("workload|searches|ours missed|rapid missed|ours, CPU s|rapid, CPU s")
	row := func(name string, tasks int, ours, theirs both.Score) {
		t.row("%s|%d|%d|%d|%.2f|%.2f", name, tasks*both.Seeds, ours.Missed, theirs.Missed, ours.CPU.Seconds(), theirs.CPU.Seconds())
	}
	var tasks int
	var allOurs, allTheirs both.Score
	for _, group := range groups {
		ours, theirs := both.Search(group.Tasks, 1000)
		row(group.Name, len(group.Tasks), ours, theirs)
		tasks += len(group.Tasks)
		allOurs, allTheirs = addScores(allOurs, ours), addScores(allTheirs, theirs)
	}
	row("all", tasks, allOurs, allTheirs)
	t.end()
}

func addScores(a, b both.Score) both.Score {
	return both.Score{Missed: a.Missed + b.Missed, CPU: a.CPU + b.CPU}
}

// benchUnseen runs a test binary in its package's folder, as go test does, so that the search can
// find the source of the code under test.
func benchUnseen() {
	binary := filepath.Join(scratch, "unseen.test")
	output(command("go", "test", "-c", "-o", binary, "./unseen"))
	cmd := command(binary, "-measure")
	cmd.Dir = "unseen"
	t := newTable("cases|searches|ours missed|rapid missed")
	for row := range strings.SplitSeq(output(cmd), "\n") {
		t.row("%s", row)
	}
	t.end()
}
