package e2e

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/pool"
)

type tree struct {
	Label    string
	When     time.Time
	Children []*tree
}

// A trial is a property, made afresh for a seed, and the draw that it must shrink to, if it fails.
type trial struct {
	smallest string
	property func(seed uint64) func(*hegel.T)
}

var trials = []trial{
	{"[]int{0, 417}", func(uint64) func(*hegel.T) {
		return func(t *hegel.T) {
			if xs := gen.SliceOf(gen.Range(0, 1000)).Draw(t); len(xs) > 1 && xs[1] >= 417 {
				panic("too large")
			}
		}
	}},
	{"", func(seed uint64) func(*hegel.T) {
		return func(t *hegel.T) {
			// Each seed has another pattern and length, so the caches of those keep gaining and losing entries.
			t.Assume(gen.Regexp(fmt.Sprintf(`[a-z]{0,3}(%d)?`, seed)).Draw(t) != "")
			gen.String().MaxLen(int(seed % 2000)).Draw(t)
		}
	}},
	{"", func(uint64) func(*hegel.T) {
		return func(t *hegel.T) {
			t.Event(fmt.Sprint(len(gen.For[tree]().Draw(t).Children)))
			t.Go(func(t *hegel.T) { t.Log(gen.BigInt().Draw(t), gen.URL().Draw(t)) })
		}
	}},
	{"", func(uint64) func(*hegel.T) {
		return func(t *hegel.T) {
			values := pool.New[[]byte](t)
			t.Steps(hegel.Concurrent(3), hegel.MaxSteps(5),
				hegel.Rule("add", func(t *hegel.T) { values.Add(t, gen.Bytes().Draw(t)) }),
				hegel.Rule("take", func(t *hegel.T) { values.Take().Draw(t) }))
		}
	}},
	{"1", func(uint64) func(*hegel.T) {
		return func(t *hegel.T) {
			room, values := gen.Range(1, 3).Draw(t), pool.New[float64](t)
			t.Steps(hegel.MaxSteps(10),
				hegel.Rule("add", func(t *hegel.T) { values.Add(t, gen.Float[float64]().Draw(t)) }),
				hegel.Rule("take", func(t *hegel.T) { values.Take().Draw(t) }),
				hegel.Invariant("fits", func(t *hegel.T) { hegel.Equal(t, values.Len() <= room, true) }))
		}
	}},
}

func (tr trial) run(seed uint64) error {
	var log byteCounter
	err := hegel.Run(tr.property(seed), hegel.Seed(seed), hegel.Cases(20+200*min(len(tr.smallest), 1)),
		hegel.Verbosity(hegel.Verbose), hegel.Output(&log))
	failure, failed := errors.AsType[*hegel.Failure](err)
	switch {
	case log == 0:
		return errors.Join(errors.New("the verbose run wrote nothing to its Output"), err)
	case tr.smallest == "":
		return err
	case !failed || failure.Draws[0].Source != tr.smallest:
		return errors.Join(fmt.Errorf("did not shrink to %s", tr.smallest), err)
	default:
		return nil
	}
}

// A byteCounter is a writer that keeps only the number of bytes.
type byteCounter int

func (d *byteCounter) Write(p []byte) (int, error) {
	*d += byteCounter(len(p))
	return len(p), nil
}

// stress runs the trials on several goroutines, each with the next seed, until more returns false for a seed.
func stress(t *testing.T, seeds *atomic.Uint64, more func(seed uint64) bool) {
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			for seed := seeds.Add(1); more(seed) && !t.Failed(); seed = seeds.Add(1) {
				if err := trials[seed%uint64(len(trials))].run(seed); err != nil {
					t.Errorf("seed %d: %v", seed, err)
				}
			}
		})
	}
	group.Wait()
}

// With the collector running all the time, memory whose only pointer is hidden from it is soon
// freed while in use. CI also runs this under the race detector, which turns on checkptr.
func TestStressWithConstantCollection(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	stress(t, new(atomic.Uint64), func(seed uint64) bool { return seed <= 3*uint64(len(trials)) })
}

func TestStressLeavesMemoryFlat(t *testing.T) {
	length, err := time.ParseDuration(os.Getenv("PUREHEGEL_TEST_STRESS"))
	if err != nil || runtime.GOOS != "linux" {
		t.Skip("this takes minutes, and reads /proc: run `just stress` on Linux")
	}
	var seeds atomic.Uint64
	var megabytes []int
	for range 10 {
		until := time.Now().Add(length / 10)
		stress(t, &seeds, func(uint64) bool { return time.Now().Before(until) })
		var size, resident int
		must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &size, &resident))
		megabytes = append(megabytes, resident*os.Getpagesize()>>20)
	}
	t.Logf("%d properties; resident megabytes after each tenth: %v", seeds.Load(), megabytes)
	if early := slices.Max(megabytes[:3]); slices.Min(megabytes[7:]) > early+early/4 {
		t.Error("memory grew by more than a quarter")
	}
}
