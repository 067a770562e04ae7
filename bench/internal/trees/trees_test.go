package trees

import (
	"testing"

	"github.com/purehegel/purehegel/bench/internal/both"
)

func TestPropertiesHoldWithoutAMutant(t *testing.T) {
	for _, w := range []workload{searchTrees, redBlackTrees} {
		properties := map[string]property{}
		for _, list := range w.catches {
			for _, p := range list {
				properties[p.name] = p
			}
		}
		for name, p := range properties {
			ours, theirs := both.Search([]both.Task{{Name: name, Holds: p.on(w.with(""), w.byAPI())}}, 50)
			if ours.Missed != both.Seeds || theirs.Missed != both.Seeds {
				t.Errorf("%s fails on the correct %s", name, w.name)
			}
		}
	}
}
