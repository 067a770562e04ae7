// Package check runs a property with purehegel or with rapid, from a fixed seed.
package check

import (
	"flag"
	"fmt"
	"log"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/hegel"
)

// A recorder stands in for a test. It formats what it is given, as a real one would.
type recorder struct {
	testing.TB
	failed   bool
	log      strings.Builder
	cleanups []func()
}

func (r *recorder) Helper()          {}
func (r *recorder) Name() string     { return "Bench" }
func (r *recorder) Failed() bool     { return r.failed }
func (r *recorder) FailNow()         { r.failed = true }
func (r *recorder) Cleanup(f func()) { r.cleanups = append(r.cleanups, f) }
func (r *recorder) Log(args ...any)  { fmt.Fprintln(&r.log, args...) }

func (r *recorder) Logf(format string, args ...any) { fmt.Fprintf(&r.log, format+"\n", args...) }

func (r *recorder) Errorf(format string, args ...any) {
	r.failed = true
	r.Logf(format, args...)
}

// record runs a test, and reports whether it failed on a case. Any other failure is fatal.
func record(onCase string, test func(*recorder)) bool {
	r := &recorder{}
	test(r)
	for _, f := range r.cleanups {
		f()
	}
	if r.failed && !strings.Contains(r.log.String(), onCase) && !strings.Contains(r.log.String(), "only generated") {
		log.Fatal(r.log.String())
	}
	return strings.Contains(r.log.String(), onCase)
}

// Hegel runs a property without a database, and reports whether it found a failure.
func Hegel(property func(*hegel.T), cases, seed int, options ...hegel.Option) bool {
	options = append([]hegel.Option{hegel.Cases(cases), hegel.Seed(uint64(seed)), hegel.NoDatabase()}, options...)
	return record("keep: ", func(r *recorder) { hegel.Test(r, property, options...) })
}

// initRapid parses the flags that rapid reads, unless a test binary has done so.
var initRapid = sync.OnceFunc(func() {
	if !flag.Parsed() {
		testing.Init()
		_ = flag.CommandLine.Parse(nil) // An empty list cannot be wrong.
	}
	setFlag("rapid.nofailfile", "true")
})

func setFlag(name, value string) {
	if err := flag.Set(name, value); err != nil {
		log.Fatal(err)
	}
}

// SetRapid sets one of rapid's flags for all later runs.
func SetRapid[V int | uint64](name string, value V) {
	initRapid()
	setFlag(name, fmt.Sprint(value))
}

// Rapid runs a property with rapid, and reports whether it found a failure.
func Rapid(property func(*rapid.T), cases, seed int) bool {
	SetRapid("rapid.checks", cases)
	// Its seed 0 is random, and its runs from nearby seeds share cases.
	SetRapid("rapid.seed", uint64(seed+1)*0x9E3779B97F4A7C15)
	return record("To reproduce", func(r *recorder) { rapid.Check(r, property) })
}
