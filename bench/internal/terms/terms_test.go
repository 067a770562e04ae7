package terms

import (
	"testing"

	"github.com/purehegel/purehegel/bench/internal/both"
)

func TestTypesArePreservedWithoutAMutant(t *testing.T) {
	for style, draw := range map[string]func(both.T) term{"built": drawBuilt, "filtered": drawFiltered} {
		tasks := group(style, draw, []mutant{""}).Tasks
		ours, theirs := both.Search(tasks, 200)
		if all := len(tasks) * both.Seeds; ours.Missed != all || theirs.Missed != all {
			t.Errorf("the correct evaluator changes the type of a %s term", style)
		}
	}
}

func TestEveryTaskCanFail(t *testing.T) {
	for _, task := range group("built", drawBuilt, mutants).Tasks {
		if ours, theirs := both.Search([]both.Task{task}, 1000); ours.Missed == both.Seeds && theirs.Missed == both.Seeds {
			t.Errorf("no search found %s", task.Name)
		}
	}
}
