package hegel_test

import (
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/pool"
)

// wantOnlyTheNameToChange compares the reports for a draw from a generator with and without Named.
func wantOnlyTheNameToChange[V any](t *testing.T, generator func(*hegel.T) gen.Generator[V]) {
	t.Helper()
	var reports []string
	for _, named := range []bool{false, true} {
		f := mustFail(t, func(t *hegel.T) {
			g := generator(t)
			if named {
				g = gen.Named("given", gen.Named("inner", g))
			}
			assigned := g.Draw(t)
			t.Fatalf("bad %T", assigned)
		})
		story, _, _ := strings.Cut(f.Error(), "rerun:")
		reports = append(reports, tokenText.ReplaceAllString(story, "TOKEN"))
	}
	wantText(t, reports[1], "given := ")
	hegel.Equal(t, strings.Fields(reports[1]), strings.Fields(strings.Replace(reports[0], "assigned := ", "given := ", 1)))
}

func anyCase[V any](g gen.Generator[V]) func(*hegel.T) gen.Generator[V] {
	return func(*hegel.T) gen.Generator[V] { return g }
}

func TestNamedChangesNothingInAReportButTheName(t *testing.T) {
	wantOnlyTheNameToChange(t, anyCase[rune](gen.Rune()))
	wantOnlyTheNameToChange(t, anyCase[[]byte](gen.Bytes().MinLen(2)))
	wantOnlyTheNameToChange(t, anyCase(gen.Rand()))
	wantOnlyTheNameToChange(t, anyCase(gen.Zone()))
	wantOnlyTheNameToChange(t, anyCase(gen.SampledFrom([]*int{new(1), new(2)})))
	wantOnlyTheNameToChange(t, func(t *hegel.T) gen.Generator[string] {
		names := pool.New[string](t)
		names.Add(t, "first")
		return names.Take()
	})
}

func TestNamedChangesNothingUnderAnExample(t *testing.T) {
	for _, value := range []any{"b", hegel.Picked(2)} {
		mustPass(t, func(t *hegel.T) {
			names := pool.New[string](t)
			names.Add(t, "a")
			names.Add(t, "b")
			hegel.Equal(t, gen.Named("name", names.Take()).Draw(t), "b")
			hegel.Equal(t, names.Len(), 1)
		}, hegel.Example(value), explicitOnly)
	}
}
