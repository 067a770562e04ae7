package ffi

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const tooBig = bug("größe\x00.go:12")

// below500 is a property that fails from 500 up. It records its draws.
func (r *rig) below500(drawn *[]int64) func(TestCase) error {
	return func(tc TestCase) error {
		n, err := r.GenerateInteger(tc, 0, 1000)
		*drawn = append(*drawn, n)
		if err == nil && n >= 500 {
			return tooBig
		}
		return err
	}
}

func (r *rig) onlyBug(o Outcome) Bug {
	r.t.Helper()
	if o.Status != RunFailed || o.Kind != KindNone || o.Message != "" || len(o.Failures) != 1 {
		r.t.Fatalf("got %+v, want one failure", o)
	}
	return o.Failures[0]
}

func TestFailingRun(t *testing.T) {
	r := newRig(t)
	check(r.SettingsSetDatabase(r.settings, new(scratchFile(t, "database"))))
	check(r.SettingsSetDatabaseKey(r.settings, new("key")))
	var drawn []int64
	var captured []bool
	found := r.onlyBug(r.search(func(tc TestCase) error {
		captured = append(captured, must(r.TestCaseShouldCapture(tc)))
		return r.below500(&drawn)(tc)
	}))
	equal(t, found.Origin, string(tooBig))
	equal(t, found.Caveat, "")
	equal(t, drawn[len(drawn)-1], 500)
	// Captures start right after the first failure, and the last case is one.
	equal(t, slices.Index(captured, true), slices.IndexFunc(drawn, func(n int64) bool { return n >= 500 })+1)
	equal(t, captured[len(captured)-1], true)

	drawn = nil
	equal(t, r.onlyBug(r.search(r.below500(&drawn))), found)
	equal(t, drawn, []int64{500, 500})

	drawn = nil
	check(r.SettingsSetDatabaseKey(r.settings, new("kez")))
	r.search(r.below500(&drawn))
	equal(t, drawn[0], 0)
}

func TestBlobs(t *testing.T) {
	r := newRig(t)
	blob := r.onlyBug(r.search(r.below500(new([]int64)))).Blob

	var drawn []int64
	replay := owned(t, r.RunFree)(r.RunStartBlob(r.settings, blob, r.output))
	equal(t, r.onlyBug(r.drive(replay, r.below500(&drawn))), Bug{Origin: string(tooBig)})
	equal(t, drawn, []int64{500})

	tc := owned(t, r.TestCaseFree)(r.TestCaseFromBlob(r.settings, blob, r.output))
	equal(t, must(r.GenerateInteger(tc, 0, 1000)), 500)

	refused(t, errorOf(r.RunStartBlob(r.settings, "no blob", r.output)), CodeInvalidArg, "blob")
}

func TestSeveralFailures(t *testing.T) {
	r := newRig(t)
	check(r.SettingsSetReportMultipleFailures(r.settings, true))
	check(r.SettingsSetStopOnFirstFailure(r.settings, false))
	var origins []string
	for _, b := range r.search(func(tc TestCase) error {
		n, err := r.GenerateInteger(tc, 0, 2)
		if err != nil {
			return err
		}
		return bug(fmt.Sprint(n))
	}).Failures {
		origins = append(origins, b.Origin)
	}
	equal(t, setOf(origins...), setOf("0", "1", "2"))
}

func TestFlakyFailure(t *testing.T) {
	r := newRig(t)
	failOnce := func() Outcome {
		verdict := error(tooBig)
		return r.search(func(tc TestCase) (err error) {
			if _, err = r.GenerateInteger(tc, 0, 9); err == nil {
				err, verdict = verdict, nil
			}
			return err
		})
	}
	if found := r.onlyBug(failOnce()); found.Caveat == "" || found.Blob != "" {
		t.Errorf("got %+v, want a caveat and no blob", found)
	}
	check(r.SettingsSetNondeterminismStrictness(r.settings, StrictnessError))
	equal(t, failOnce().Kind, KindFlaky)
}

func TestHealthCheck(t *testing.T) {
	r := newRig(t)
	rejectAll := func(tc TestCase) error {
		must(r.GenerateInteger(tc, 0, math.MaxInt64))
		return ErrAssume
	}
	got := r.search(rejectAll)
	contains(t, got.Message, "filter")
	equal(t, got, Outcome{Status: RunErrored, Message: got.Message, Kind: KindHealthCheck, Check: CheckFilterTooMuch})

	check(r.SettingsSetSuppressHealthCheck(r.settings, CheckFilterTooMuch))
	equal(t, r.search(rejectAll).Kind, KindUnsatisfiable)
}

// Package backend may force a boolean in one case and not in another. The bounds and probability
// of a draw must follow from earlier choices.
func TestWhatCountsAsNondeterminism(t *testing.T) {
	for name, test := range map[string]struct {
		draw func(r *rig, tc TestCase, odd int64) error
		want ErrorKind
	}{
		"bounds": {func(r *rig, tc TestCase, odd int64) error {
			return errorOf(r.GenerateInteger(tc, 0, 9+odd))
		}, KindNondeterministic},
		"probability": {func(r *rig, tc TestCase, odd int64) error {
			return errorOf(r.GenerateBoolean(tc, 0.5+float64(odd)/4, false, false))
		}, KindNondeterministic},
		"forcing": {func(r *rig, tc TestCase, odd int64) error {
			return errorOf(r.GenerateBoolean(tc, 0.5, false, odd == 1))
		}, KindNone},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			check(r.SettingsSetNondeterminismStrictness(r.settings, StrictnessError))
			var cases int64
			got := r.search(func(tc TestCase) error {
				cases++
				if err := test.draw(r, tc, cases%2); err != nil {
					return err
				}
				return tooBig
			})
			equal(t, got.Kind, test.want)
		})
	}
}

func TestStatistics(t *testing.T) {
	r := newRig(t)
	check(r.SettingsSetShowStatistics(r.settings, true))
	r.holds(func(tc TestCase) error {
		check(r.Event(tc, "évent"))
		check(r.EventValue(tc, 1234.5, "välue"))
		check(r.Target(tc, 0.25, "scöre"))
		refused(t, r.Target(tc, 0.5, "scöre"), CodeInvalidArg, "scöre")
		refused(t, r.Target(tc, math.Inf(-1), "other"), CodeInvalidArg, "-inf")
		return errorOf(r.GenerateInteger(tc, 0, 9))
	})
	contains(t, r.log(), "évent", "välue", "1234.5")
}

func TestFaultControl(t *testing.T) {
	r := newRig(t)
	tc := r.openCase()
	check(r.PauseFaults(tc))
	check(r.UnpauseFaults(tc))
	refused(t, r.PauseFaults(0), CodeInvalidHandle)
	refused(t, r.UnpauseFaults(0), CodeInvalidHandle)
	if runtime.GOOS == "windows" {
		return // Antithesis does not run there.
	}
	program := scratchFile(t, "control")
	check(os.WriteFile(program, []byte("#!/bin/sh\necho \"$@\" >>\"$0.log\"\n"), 0o700))
	t.Setenv("ANTITHESIS_OUTPUT_DIR", filepath.Dir(program))
	t.Setenv("ANTITHESIS_FAULT_CONTROL", program)
	tc = r.openCase()
	check(r.PauseFaults(tc))
	check(r.UnpauseFaults(tc))
	equal(t, strings.Fields(string(must(os.ReadFile(program+".log")))), []string{"--pause", "--unpause"})
}

func TestLabels(t *testing.T) {
	r := newRig(t)
	hash := func(data []byte) uint64 {
		h := fnv.New64a()
		h.Write(data)
		return h.Sum64()
	}
	for _, name := range []string{"", "list", "any\x00bytes\xff"} {
		equal(t, must(r.LabelFromName(name)), hash([]byte(name)))
	}
	for _, labels := range [][]uint64{nil, {1, math.MaxUint64 - 1, 3}} {
		equal(t, must(r.LabelCombine(labels)), hash(must(binary.Append(nil, binary.LittleEndian, labels))))
	}
}

// The limit on open spans is what shows that they open and close.
func TestSpans(t *testing.T) {
	const limit = 999
	r := newRig(t)
	tc := r.openCase()
	for range limit + 1 {
		check(r.StartSpan(tc, math.MaxUint64))
	}
	check(r.StopSpan(tc, false))
	check(r.StopSpan(tc, true))
	check(r.StartSpan(tc, 1))
	equal(t, must(r.GenerateInteger(tc, 3, 9)), 3)
	check(r.StartSpan(tc, 1))
	refused(t, errorOf(r.GenerateInteger(tc, 3, 9)), CodeAssume)
}
