//go:build go1.27

package gen_test

import (
	"testing"
	"uuid"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func hasVersion(version byte) func(uuid.UUID) bool {
	return func(id uuid.UUID) bool { return id[6]>>4 == version && id[8]>>6 == 2 }
}

func TestForMakesUUIDsOfTheUsualVersions(t *testing.T) {
	counts := map[byte]int{}
	for _, id := range sample(t, gen.For[uuid.UUID](), 300) {
		if hasVersion(id[6] >> 4)(id) {
			counts[id[6]>>4]++
		}
	}
	if counts[4] < 30 || counts[7] < 30 || counts[4]+counts[7] > 270 {
		t.Errorf("of 300, the counts by version are %v", counts)
	}
	simplestIs(gen.For[uuid.UUID](), uuid.UUID{})(t)
}

func TestUUIDIsWrittenAsItsText(t *testing.T) {
	type row struct{ ID uuid.UUID }
	const text = "01234567-89ab-4def-8123-456789abcdef"
	id := uuid.MustParse(text)
	f := failure(t, func(t *hegel.T) {
		if gen.For[row]().Draw(t).ID == id {
			t.FailNow()
		}
	}, hegel.Example(row{id}))
	hegel.Equal(t, f.Draws[0].Source, `row{ID: uuid.MustParse("`+text+`")}`)

	wantInReport(t, failure(t, func(t *hegel.T) {
		if gen.For[uuid.UUID]().Draw(t)[15] > 0 {
			t.FailNow()
		}
	}), `keep:  hegel.Example(uuid.MustParse("00000000-0000-0000-0000-000000000001"))`, `import "uuid"`)
}
