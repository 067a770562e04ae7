package ffi

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func TestErrorMessages(t *testing.T) {
	r := newRig(t)
	err := r.SettingsSetFromString(r.settings, "verbosity", "löud")
	message := r.LastError()
	contains(t, message, "verbosity", "löud")
	check(r.SettingsSetTestCases(r.settings, 5))
	equal(t, r.LastError(), "")
	equal(t, err.Error(), "libhegel: "+message+" (code -5)")

	refused(t, errorOf(r.GenerateInteger(0, 0, 1)), CodeInvalidHandle, "null")
	run := r.start()
	tc := owned(t, r.TestCaseFree)(r.NextTestCase(run))
	refused(t, errorOf(r.GenerateInteger(tc, 77, -33)), CodeInvalidArg, "77", "-33")
	refused(t, r.Note(tc, "\xff"), CodeInvalidArg, "UTF-8")
	refused(t, errorOf(r.GenerateFloat(tc, FloatSpec{Width: 64, Min: 1, Max: 2, Smallest: 3})), CodeInternal)
	refused(t, errorOf(r.NextTestCase(run)), CodeNotComplete, "complete")
	refused(t, errorOf(r.Outcome(run)), CodeNotComplete)
	check(r.MarkComplete(tc, StatusValid, ""))
	refused(t, r.MarkComplete(tc, StatusValid, ""), CodeAlreadyComplete)

	equal(t, errorOf(new(Context).GenerateInteger(0, 0, 1)), error(&Error{Code: CodeInvalidHandle}))
}

func TestRunningOutOfChoices(t *testing.T) {
	r := newRig(t)
	blob := r.onlyBug(r.search(r.below500(new([]int64)))).Blob
	tc := owned(t, r.TestCaseFree)(r.NextTestCase(owned(t, r.RunFree)(r.RunStartBlob(r.settings, blob, r.output))))
	must(r.GenerateInteger(tc, 0, 1000))
	if _, err := r.GenerateInteger(tc, 0, 1000); !errors.Is(err, ErrStopTest) {
		t.Errorf("got %v, want ErrStopTest", err)
	}
}

// observed returns the number of cases in r's settings, without making r's queued calls.
func (r *rig) observed() uint64 { return must(new(Context).SettingsGetTestCases(r.settings)) }

func TestQueueKeepsOrder(t *testing.T) {
	r := newRig(t)
	check(r.Queue().SettingsSetTestCases(r.settings, 1))
	check(r.Queue().SettingsSetTestCases(r.settings, 2))
	equal(t, r.observed() == 100, hasStub)
	equal(t, must(r.SettingsGetTestCases(r.settings)), 2)

	check(r.SettingsSetTestCases(r.settings, 3)) // Each Queue delays only one call.
	equal(t, r.observed(), 3)
}

func TestFullBatchIsSent(t *testing.T) {
	r := newRig(t)
	check(r.SettingsSetTestCases(r.settings, 0))
	for n := uint64(1); n <= 3*batchSize+1; n++ {
		check(r.Queue().SettingsSetTestCases(r.settings, n))
		want := n
		if hasStub {
			want -= n % batchSize
		}
		equal(t, r.observed(), want)
	}
}

func TestPuregoDoesNotOvertakeTheQueue(t *testing.T) {
	r := newRig(t)
	check(r.Queue().SettingsSetTestCases(r.settings, 1))
	check(r.Queue().SettingsSetTestLocation(r.settings, "file", 1, "class", "function"))
	equal(t, r.observed(), 1)
	check(r.SettingsSetTestCases(r.settings, 2)) // The call through purego has used up the last Queue.
	equal(t, r.observed(), 2)

	other := NewContext()
	check(other.Queue().SettingsSetTestCases(r.settings, 3))
	check(other.Free())
	equal(t, r.observed(), 3)
}

func TestQueuedErrorIsNotBlamedOnTheNextCall(t *testing.T) {
	r := newRig(t)
	_ = r.Queue().StartSpan(0, 1)
	equal(t, must(r.SettingsGetTestCases(r.settings)), 100)
	_ = r.Queue().StartSpan(0, 1)
	refused(t, r.SettingsSetVerbosity(r.settings, 99), CodeInvalidArg, "99")
}

func TestCallsWithPointersDoNotWait(t *testing.T) {
	r := newRig(t)
	equal(t, must(r.Queue().SettingsGetTestCases(r.settings)), 100)
	check(r.Queue().SettingsSetFromString(r.settings, "test_cases", "7"))
	equal(t, r.observed(), 7)
}

func TestQueuedCompletionsKeepTheirOrigins(t *testing.T) {
	r := newRig(t)
	check(r.SettingsSetPhases(r.settings, PhaseGenerate))
	runs := []Run{r.start(), r.start()}
	for {
		var open []TestCase
		for _, run := range runs {
			if tc := must(r.NextTestCase(run)); tc != 0 {
				must(r.GenerateInteger(tc, 0, 9))
				open = append(open, tc)
			}
		}
		if open == nil {
			break
		}
		for i, tc := range open {
			check(r.Queue().MarkComplete(tc, StatusInteresting, strings.Repeat(fmt.Sprint(i), 40)))
			check(r.Queue().TestCaseFree(tc))
		}
		runtime.GC()
	}
	for i, run := range runs {
		equal(t, r.onlyBug(must(r.Outcome(run))).Origin, strings.Repeat(fmt.Sprint(i), 40))
	}
}

func TestQueuedFreesPrecedeTheNextResult(t *testing.T) {
	r := newRig(t)
	tc := r.openCase()
	draw := r.stringsOf(r.StringGeneratorRegex("text", true, 0))
	for size := range 2 * batchSize {
		equal(t, must(draw(tc)), "text")
		for range size {
			check(r.Queue().StopSpan(tc, false))
		}
		equal(t, must(r.GenerateBytes(tc, uint64(size), 99)), make([]byte, size))
	}
}

func TestOnlyTheStubDrawsWithoutAllocating(t *testing.T) {
	r := newRig(t)
	tc := r.openCase()
	for name, draw := range map[string]func(){
		"integer":  func() { must(r.GenerateInteger(tc, 1000, 2000)) },
		"unsigned": func() { must(r.GenerateUnsigned(tc, 1000, math.MaxUint64)) },
		"boolean":  func() { must(r.GenerateBoolean(tc, 0.5, false, false)) },
		"float":    func() { must(r.GenerateFloat(tc, FloatSpec{Width: 64, Min: 1, Max: 2, Smallest: 1})) },
		"span": func() {
			check(r.Queue().StartSpan(tc, 1))
			check(r.Queue().StopSpan(tc, false))
		},
	} {
		if got := testing.AllocsPerRun(100, draw); (got == 0) != hasStub {
			t.Errorf("%s: %v allocations, with hasStub = %v", name, got, hasStub)
		}
	}
}

func TestSignaturesThatDoNotFitAFrame(t *testing.T) {
	repeated := func(arg reflect.Type, n int) (args []reflect.Type) {
		for range n {
			args = append(args, arg)
		}
		return args
	}
	word, float := reflect.TypeFor[uint64](), reflect.TypeFor[float64]()
	inOrder := runtime.GOOS == "windows"
	for _, test := range []struct {
		args []reflect.Type
		fits bool
	}{
		{repeated(word, integerWords), true},
		{repeated(word, integerWords+1), inOrder},
		{repeated(word, frameWords+1), false},
		{repeated(float, frameWords-integerWords+1), inOrder},
		{append(repeated(word, lastPairWord), reflect.TypeFor[str]()), !inOrder},
		{append(repeated(word, lastPairWord+1), reflect.TypeFor[str]()), false},
	} {
		signature := reflect.FuncOf(test.args, nil, false)
		if got := new(entry).assignSlots(signature); got != test.fits {
			t.Errorf("%v fits: got %v, want %v", signature, got, test.fits)
		}
	}
}
