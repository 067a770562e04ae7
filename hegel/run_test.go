package hegel_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestRunGivesTheFailureAsValues(t *testing.T) {
	line := thisLine() + 6
	f := mustFail(t, func(t *hegel.T) {
		xs := gen.SliceOf(digit).MinLen(1).Draw(t)
		ratio := gen.Just(0.5).Draw(t)
		xs[0] = 9
		if gen.Range[uint8](0, 9).Draw(t) > 3 && ratio > 0 {
			panic(io.EOF)
		}
	})
	hegel.Equal(t, f.Draws, []hegel.Draw{{"xs", []int{9}, "[]int{0}"}, {"ratio", 0.5, "0.5"}, {"", uint8(4), "uint8(4)"}})
	hegel.Equal(t, []any{f.Message, f.Panic, filepath.Base(f.File), f.Line, f.Caveat}, []any{"panic: EOF", io.EOF, "run_test.go", line, ""})
	wantText(t, f, "rerun: set HEGEL_REPLAY to "+f.Token)
}

func TestRunWritesNothingWithoutOutput(t *testing.T) {
	hegel.Equal(t, testenv.Build(t, "process").Run(t, "TestRun"), testenv.Result{Output: "PASS\n", Passed: true})
}

func TestRunStoresNothingWithoutAName(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, dir)
	}
	property := func(t *hegel.T) {
		data := gen.Bytes().MinLen(10_000).Draw(t)
		if strings.Trim(string(data), "\x00") != "" {
			t.Fail()
		}
	}
	f := mustFail(t, property, hegel.Database(dir), hegel.Phases(hegel.PhaseGenerate))
	hegel.Equal(t, savedFiles(t, dir), nil)
	wantNoText(t, f, f.Token)
	hegel.Equal(t, mustFail(t, property, hegel.Replay(f.Token)).Draws, f.Draws)
}

func TestContextStopsARunBetweenCases(t *testing.T) {
	type key struct{}
	ctx, cancel := context.WithCancelCause(context.WithValue(t.Context(), key{}, "value"))
	cases := 0
	property := func(t *hegel.T) {
		if cases++; cases == 5 {
			cancel(io.EOF)
		}
		hegel.Equal(t, []any{t.Context().Value(key{}), t.Context().Err()}, []any{"value", nil})
	}
	err := seeded(property, hegel.Context(ctx))
	wantText(t, err, "stopped after 5 cases")
	hegel.Equal(t, errors.Is(err, io.EOF), true)
	wantText(t, seeded(property, hegel.Context(ctx), hegel.Example()), "stopped after 0 cases")
	hegel.Equal(t, cases, 5)
}

func TestContextKeepsAFailureThatIsBeingShrunk(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	property := func(t *hegel.T) {
		if gen.Int[int]().Draw(t) > 1000 {
			cancel()
			t.Fail()
		}
	}
	f := mustFail(t, property, hegel.Context(ctx))
	wantText(t, f, "best input so far")
	hegel.Equal(t, mustFail(t, property, hegel.Replay(f.Token)).Draws, f.Draws)
}

func TestManyPropertiesLeakNothing(t *testing.T) {
	// There are more properties than purego has callback slots.
	properties := unlessShort(5000, 2100)
	measure := func(n int) (heap int64, goroutines, files int) {
		for range n {
			mustPass(t, func(t *hegel.T) { digit.Draw(t) }, hegel.Cases(1))
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		open, _ := os.ReadDir("/dev/fd") // The count stays 0 on a system without this folder.
		return int64(stats.HeapAlloc), runtime.NumGoroutine(), len(open)
	}
	heap, goroutines, files := measure(100)
	heapAfter, goroutinesAfter, filesAfter := measure(properties)
	if heapAfter-heap > 100*int64(properties) || goroutinesAfter > goroutines+10 || filesAfter > files+10 {
		t.Errorf("heap %d to %d, goroutines %d to %d, files %d to %d", heap, heapAfter, goroutines, goroutinesAfter, files, filesAfter)
	}
}
