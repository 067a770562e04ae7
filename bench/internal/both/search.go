package both

import (
	"hash/crc32"
	"runtime"
	"time"

	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/bench/internal/check"
	"github.com/purehegel/purehegel/hegel"
)

// Seeds is the number of searches that each library makes for a task.
const Seeds = 10

// A Task is a property that a bug makes false.
type Task struct {
	// Name decides the seeds. They differ from task to task, since many tasks share a generator.
	Name string
	// Holds draws an input, and reports whether the property is true of it.
	Holds func(T) bool
}

// A Group is tasks whose scores are reported together.
type Group struct {
	Name  string
	Tasks []Task
}

// A Score is the outcome of one library's searches.
type Score struct {
	// Missed counts the searches that found no failing case.
	Missed int
	// CPU is the time of the whole process, from the start of each search to its first failing case.
	CPU time.Duration
}

// Search has each library search for each task's bug Seeds times, with the given number of cases.
func Search(tasks []Task, cases int) (ours, theirs Score) {
	return score(tasks, cases, searchOurs), score(tasks, cases, searchTheirs)
}

func score(tasks []Task, cases int, search func(holds func(T) bool, cases, seed int)) Score {
	runtime.GC() // The other library's garbage must not be collected in this one's time.
	var total Score
	for _, task := range tasks {
		for seed := range Seeds {
			found, start := false, cpuTime()
			search(func(t T) bool {
				holds := task.Holds(t)
				if !holds && !found {
					found = true
					total.CPU += cpuTime() - start
				}
				return holds
			}, cases, seed+int(crc32.ChecksumIEEE([]byte(task.Name))))
			if !found {
				total.Missed++
				total.CPU += cpuTime() - start
			}
		}
	}
	return total
}

// searchOurs does not shrink. It allows any share of rejected cases, as rapid does.
func searchOurs(holds func(T) bool, cases, seed int) {
	check.Hegel(func(t *hegel.T) {
		if !holds(T{ours: t}) {
			t.Fatal("the property is false")
		}
	}, cases, seed, hegel.Phases(hegel.PhaseGenerate), hegel.SuppressHealthChecks(hegel.FilterTooMuch))
}

// searchTheirs fails every case after the first failure before it draws, which leaves rapid
// nothing to shrink.
func searchTheirs(holds func(T) bool, cases, seed int) {
	failed := false
	check.Rapid(func(t *rapid.T) {
		if failed = failed || !holds(T{theirs: t}); failed {
			t.Fatal("the property is false")
		}
	}, cases, seed)
}
