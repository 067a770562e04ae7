package main

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/bench/internal/check"
	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// work keeps a core busy for d.
func work(d time.Duration) {
	for start := time.Now(); time.Since(start) < d; {
	}
}

func benchBodies() {
	t := newTable("body|ours, ms|times as long as rapid")
	for _, body := range []time.Duration{0, 10 * time.Microsecond, 50 * time.Microsecond, 100 * time.Microsecond, time.Millisecond} {
		seconds, ratios := inTurn(9,
			func() float64 {
				return timed(func() { check.Hegel(func(t *hegel.T) { gen.SliceOf(gen.Int[int]()).Draw(t); work(body) }, 100, 1) })
			},
			func() float64 {
				return timed(func() { check.Rapid(func(t *rapid.T) { rapid.SliceOf(rapid.Int()).Draw(t, "v"); work(body) }, 100, 1) })
			})
		t.row("%v|%.2f|%.2f", body, 1e3*seconds, 1/ratios[1])
	}
	t.end()
}

func benchWorkers() {
	// The body does a fixed amount of arithmetic, because two bodies that watched the clock would overlap on one core too.
	sum := func(rounds int) (n uint64) {
		for i := range rounds {
			n = n*31 + uint64(i)
		}
		return n
	}
	const trial = 100_000_000
	rounds := int(trial / 1e3 / timed(func() { runtime.KeepAlive(sum(trial)) }))
	with := func(workers int) func() float64 {
		return func() float64 {
			return timed(func() {
				check.Hegel(func(t *hegel.T) { t.Assume(sum(rounds) != gen.Int[uint64]().Draw(t)) }, 500, 1, hegel.Workers(workers))
			})
		}
	}
	seconds, ratios := inTurn(5, with(1), with(2))
	fmt.Printf("500 cases take %.0f ms with one worker; two are %.2f times as fast\n", 1e3*seconds, 1/ratios[1])
}

// runCases is a role: it prints the seconds that BENCH_CASES cases take, and its peak memory.
func runCases() {
	cases := must(strconv.Atoi(os.Getenv("BENCH_CASES")))
	seconds := timed(func() {
		check.Hegel(func(t *hegel.T) {
			gen.SliceOf(gen.Int[int]()).Draw(t)
			gen.String().Draw(t)
		}, cases, 1)
	})
	fmt.Println(seconds, peakKilobytes())
}

// peakKilobytes returns the most memory that this process has had. The peak that wait reports would
// include the parent's.
func peakKilobytes() string {
	_, kilobytes, _ := strings.Cut(string(must(os.ReadFile("/proc/self/status"))), "VmHWM:")
	return strings.Fields(kilobytes)[0]
}

// inChild runs this program in a role, and returns what it prints.
func inChild(role string, env ...string) string {
	cmd := command(buildSelf(""))
	cmd.Env = append(append(cmd.Env, "BENCH_ROLE="+role), env...)
	return output(cmd)
}

func benchScale() {
	t := newTable("cases|µs for each|peak memory, MB")
	for _, cases := range []int{100_000, 1_000_000} {
		var peak float64
		seconds, _ := inTurn(3, func() (seconds float64) {
			must(fmt.Sscan(inChild("cases", fmt.Sprint("BENCH_CASES=", cases)), &seconds, &peak))
			return seconds
		})
		t.row("%d|%.2f|%.0f", cases, 1e6*seconds/float64(cases), peak/1024)
	}
	t.end()
}

// reachFirstCase is a role: it prints the seconds from calling Test to the first case.
func reachFirstCase() {
	start := time.Now()
	check.Hegel(func(*hegel.T) { fmt.Println(time.Since(start).Seconds()) }, 1, 1)
}

func benchStartup() {
	seconds, _ := inTurn(15, func() float64 { return must(strconv.ParseFloat(inChild("first"), 64)) })
	fmt.Printf("%.1f ms\n", 1e3*seconds)
}
