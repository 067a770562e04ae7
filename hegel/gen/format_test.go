package gen_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func inHex(n int) string { return fmt.Sprintf("%#x", n) }

var hex = gen.Format(gen.Range(16, 99), inHex)

// readsAs checks the line of the report for the simplest value of g.
func readsAs[V any](g gen.Generator[V], want string) func(*testing.T) {
	return func(t *testing.T) {
		wantInReport(t, failure(t, func(t *hegel.T) {
			v := g.Draw(t)
			t.Fatalf("%T", v)
		}), "v := "+want)
	}
}

func TestFormatChangesHowValuesRead(t *testing.T) {
	type pair struct{ A, B int }
	runAll(t, map[string]func(*testing.T){
		"alone":            readsAs(hex, "0x10"),
		"in a slice":       readsAs(gen.SliceOf(hex).MinLen(2), "[]int{0x10, 0x10}"),
		"in a struct":      readsAs(gen.For[pair](gen.Type(hex)), "pair{A: 0x10, B: 0x10}"),
		"in Custom":        readsAs(gen.Custom(func(t *hegel.T) []int { return []int{hex.Draw(t)} }), "[]int{0x10}"),
		"in OneOf":         readsAs(gen.OneOf(hex, gen.Just(1)), "0x10"),
		"in a map":         readsAs(gen.MapOf(hex, gen.Bool()).MinLen(1), "map[int]bool{0x10: false}"),
		"beside a plain":   readsAs(gen.For[pair](gen.Field("A", hex), gen.Field("B", gen.Just(16))), "pair{A: 16, B: 16}"),
		"changed by Map":   readsAs(gen.Map(hex, func(n int) int { return n + 1 }), "17"),
		"the outermost":    readsAs(gen.Format(hex, func(int) string { return "outer" }), "outer"),
		"a nil interface":  readsAs(gen.Format(gen.Just[error](nil), func(err error) string { return fmt.Sprint("error ", err) }), "error <nil>"),
		"a function panic": readsAs(gen.Format(gen.Just(1), func(int) string { panic("oops") }), "1 /* its Format panicked: oops */"),
	})
}

func TestFormatLeavesTheSourceForKeeping(t *testing.T) {
	property := func(t *hegel.T) {
		if gen.Named("mask", hex).Draw(t) > 31 {
			t.FailNow()
		}
	}
	f := failure(t, property)
	wantInReport(t, f, "mask := 0x20")
	hegel.Equal(t, f.Draws[0].Source, "32")
	wantKept(t, property, f, "32", 32)
	wantInReport(t, failure(t, property, hegel.Example(255), examplesOnly), "mask := 0xff")
}

func TestFormatOfARejectedDrawDoesNotPassToTheNext(t *testing.T) {
	never := gen.Filter(hex, func(int) bool { return false })
	for _, rejected := range []gen.Generator[int]{never, gen.Format(never, inHex)} {
		wantInReport(t, failure(t, func(t *hegel.T) {
			tried := false
			t.Steps(hegel.Rule("draw", func(t *hegel.T) {
				if !tried {
					tried = true
					rejected.Draw(t)
				}
				plain := gen.Just(16).Draw(t)
				t.Fatal(plain)
			}))
		}), "plain := 16")
	}
}

func TestNameAndFormatOfAWriterDoNotPassToTheNextDraw(t *testing.T) {
	wantInReport(t, failure(t, func(t *hegel.T) {
		gen.Named("log", gen.Format(gen.Writer(io.Discard), func(io.Writer) string { return "the log" })).Draw(t)
		plain := gen.Just(16).Draw(t)
		t.Fatal(plain)
	}), "plain := 16")
}
