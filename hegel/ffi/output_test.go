package ffi

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// This makes more outputs than the 2,000 callbacks for which purego has room.
func TestEachOutputGetsItsOwnLines(t *testing.T) {
	const workers, runsEach = 8, 260
	for worker := range workers {
		t.Run(fmt.Sprint(worker), func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			check(r.SettingsSetShowStatistics(r.settings, true))
			check(r.SettingsSetTestCases(r.settings, 2))
			for i := range runsEach {
				var log strings.Builder
				output := NewOutput(func(line string) {
					runtime.Gosched()
					log.WriteString(line)
				})
				label := fmt.Sprintf("«%d.%d»", worker, i)
				run := must(r.RunStart(r.settings, output))
				r.drive(run, func(tc TestCase) error {
					check(r.Event(tc, label))
					return errorOf(r.GenerateInteger(tc, 0, 9))
				})
				check(r.RunFree(run))
				output.Free()
				contains(t, log.String(), label)
				equal(t, strings.Count(log.String(), "«"), 1)
			}
		})
	}
}

func TestFreedOutputDropsLines(t *testing.T) {
	r := newRig(t)
	check(r.SettingsSetVerbosity(r.settings, VerbosityVerbose))
	check(r.SettingsSetTestCases(r.settings, 5))
	var cases int
	r.holds(func(tc TestCase) error {
		if cases++; cases == 2 {
			r.output.Free()
		}
		return errorOf(r.GenerateInteger(tc, 0, 9))
	})
	equal(t, cases, 5)
	equal(t, strings.Count(r.log(), "Running test case"), 2)
}

func TestZeroOutputNeedsNoCallback(t *testing.T) {
	r := newRig(t)
	r.output = 0
	equal(t, r.output.callback(), 0)
	r.holds(func(tc TestCase) error { return errorOf(r.GenerateInteger(tc, 0, 9)) })
}

// A callback that moves the stack must not lose the call's result. A callback must also come only
// from a call that expects one, because the race detector would miss its locks in any other.
func TestCallbackMayGrowTheStack(t *testing.T) {
	r := newRig(t)
	check(r.SettingsSetVerbosity(r.settings, VerbosityDebug))
	var lines int
	r.output = NewOutput(func(line string) {
		if !r.mayCallBack {
			t.Errorf("an unexpected call logged %q", line)
		}
		if lines++; lines <= 4 {
			useStack(16 << lines)
			runtime.GC()
		}
	})
	t.Cleanup(r.output.Free)
	blob := r.onlyBug(r.search(r.below500(new([]int64)))).Blob
	r.onlyBug(r.drive(owned(t, r.RunFree)(r.RunStartBlob(r.settings, blob, r.output)), r.below500(new([]int64))))
	tc := owned(t, r.TestCaseFree)(r.TestCaseFromBlob(r.settings, blob, r.output))
	equal(t, must(r.GenerateBoolean(tc, 1, false, false)), true) // The blob does not hold this draw.
	check(r.MarkComplete(tc, StatusValid, ""))
	r.openCase() // Its run is freed before it has finished.
	if lines < 4 {
		t.Errorf("got only %d lines", lines)
	}
}

func useStack(kilobytes int) byte {
	var frame [1024]byte
	if kilobytes > 0 {
		frame[kilobytes%len(frame)] = useStack(kilobytes - 1)
	}
	return frame[kilobytes/2%len(frame)]
}
