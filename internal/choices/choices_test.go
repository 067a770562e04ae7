package choices_test

import (
	"bytes"
	"encoding/base64"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/choices"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[V any](v V, err error) V {
	check(err)
	return v
}

const key = "a key, with é"

// run has the engine run fails on list, or on its own cases if list is nil. It returns the
// blob of the failure, if there is one.
func run(list *choices.List, phases ffi.Phases, fails func(*ffi.Context, ffi.TestCase) bool) string {
	check(ffi.Load(nil))
	c := ffi.NewContext()
	defer func() { check(c.Free()) }()
	dir := must(os.MkdirTemp("", "choices"))
	defer func() { _ = os.RemoveAll(dir) }() // Wine cannot
	if list != nil {
		check(list.Plant(dir, key))
	}
	s := must(c.SettingsNew())
	defer func() { check(c.SettingsFree(s)) }()
	check(c.SettingsSetDatabase(s, &dir))
	check(c.SettingsSetDatabaseKey(s, new(key)))
	check(c.SettingsSetPhases(s, phases))
	check(c.SettingsSetSeed(s, 1, true))
	check(c.SettingsSetVerbosity(s, ffi.VerbosityQuiet))
	r := must(c.RunStart(s, 0))
	defer func() { check(c.RunFree(r)) }()
	for tc := must(c.NextTestCase(r)); tc != 0; tc = must(c.NextTestCase(r)) {
		status := ffi.StatusValid
		if fails(c, tc) {
			status = ffi.StatusInteresting
		}
		check(c.MarkComplete(tc, status, "here"))
		check(c.TestCaseFree(tc))
	}
	if failures := must(c.Outcome(r)).Failures; len(failures) > 0 {
		return failures[0].Blob
	}
	return ""
}

func TestEngineReadsEveryKindOfChoice(t *testing.T) {
	var list choices.List
	list.Integer([]byte{0xfe})
	list.Integer(append(bytes.Repeat([]byte{0xff}, 8), 0))
	outer := list.Clone()
	list.Boolean(true)
	list.Boolean(false)
	list.Float(-1.5e300)
	list.Bytes([]byte{0, 0xff, 7})
	list.Text("é😀a")
	list.Clone().Integer([]byte{9})
	outer.Clone().Integer([]byte{0x39, 0x30})
	outer.Integer([]byte{3})
	want := []any{int64(-2), uint64(math.MaxUint64), int64(12345), int64(3), true, false, -1.5e300, []byte{0, 0xff, 7}, "é😀a", int64(9)}

	var got []any
	run(&list, ffi.PhaseReuse, func(c *ffi.Context, tc ffi.TestCase) bool {
		integer := func(tc ffi.TestCase) int64 { return must(c.GenerateInteger(tc, math.MinInt64, math.MaxInt64)) }
		inClone := func(tc ffi.TestCase, f func(ffi.TestCase)) {
			clone := must(c.TestCaseClone(tc))
			f(clone)
			check(c.TestCaseFree(clone))
		}
		addInteger := func(tc ffi.TestCase) { got = append(got, integer(tc)) }
		text := must(c.StringGeneratorText(ffi.TextSpec{MaxLen: 9, MaxRune: 0x10ffff}))
		defer func() { check(c.StringGeneratorFree(text)) }()

		got = []any{integer(tc), must(c.GenerateUnsigned(tc, 0, math.MaxUint64))}
		inClone(tc, func(tc ffi.TestCase) { inClone(tc, addInteger); addInteger(tc) })
		got = append(got, must(c.GenerateBoolean(tc, 0.5, false, false)), must(c.GenerateBoolean(tc, 0.5, false, false)),
			must(c.GenerateFloat(tc, ffi.FloatSpec{Width: 64, Min: -math.MaxFloat64, Max: math.MaxFloat64, Smallest: 1e-300})),
			must(c.GenerateBytes(tc, 0, 9)), must(c.GenerateString(tc, text)))
		inClone(tc, addInteger)
		return false
	})
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEngineShrinksAPlantedList(t *testing.T) {
	var list choices.List
	list.Integer([]byte{0xbc, 2})
	var last int64
	run(&list, ffi.PhaseReuse|ffi.PhaseShrink, func(c *ffi.Context, tc ffi.TestCase) bool {
		n, err := c.GenerateInteger(tc, 0, 1000)
		last = n
		return err == nil && n >= 417
	})
	if last != 417 {
		t.Errorf("700 was shrunk to %d, want 417", last)
	}
}

func TestSpliceTakesTheEnginesBlobsRawOrCompressed(t *testing.T) {
	for encoding, size := range []uint64{2, 500} {
		var want, got []byte
		blob := run(nil, ffi.PhaseGenerate|ffi.PhaseShrink, func(c *ffi.Context, tc ffi.TestCase) bool {
			want, _ = c.GenerateBytes(tc, size, size) // nil if the shrinker cut the case short
			return want != nil && want[0] > 100
		})
		if first := must(base64.StdEncoding.DecodeString(blob))[0]; int(first) != encoding {
			t.Errorf("the blob of %d bytes starts with %d", size, first)
		}
		var list choices.List
		list.Bytes([]byte{1})
		check(list.Splice(blob))
		list.Bytes([]byte{2})
		run(&list, ffi.PhaseReuse, func(c *ffi.Context, tc ffi.TestCase) bool {
			for range 3 {
				got = append(got, must(c.GenerateBytes(tc, 1, size))...)
			}
			return false
		})
		if diff := cmp.Diff(append(append([]byte{1}, want...), 2), got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestSpliceRefusesAnUnknownFormat(t *testing.T) {
	encode := base64.StdEncoding.EncodeToString
	for _, blob := range []string{"", "not base64", encode([]byte{0, 1}), encode([]byte{1, 0, 0, 0, 0}), encode([]byte{2, 0, 0, 0, 0})} {
		if new(choices.List).Splice(blob) == nil {
			t.Errorf("%q was accepted", blob)
		}
	}
}

func TestPlantReportsAFolderThatItCannotMake(t *testing.T) {
	if new(choices.List).Plant(filepath.Join(testenv.Root(), "go.mod"), key) == nil {
		t.Error("a file served as a folder")
	}
}

func TestNilListRecordsNothingAtNoCost(t *testing.T) {
	var list *choices.List
	allocations := testing.AllocsPerRun(10, func() {
		list.Integer(nil)
		list.Boolean(true)
		list.Float(1)
		list.Bytes(nil)
		list.Clone().Text("text")
	})
	if allocations != 0 {
		t.Errorf("got %v allocations", allocations)
	}
}
