package hegel

import (
	"time"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/draw"
)

// A source is where the cases of a batch come from.
type source uint8

const (
	generated source = iota
	revisited        // generated, but no part of this run's search
	saved
	replayed
	explicit
	fuzzed
)

// A batch is one engine run: how to start it, and what has come of it so far.
type batch struct {
	source   source
	seed     uint64
	cases    int
	phases   ffi.Phases
	database string
	replay   *replay
	until    time.Duration // when to stop searching, from the run's start; 0 for never
	healthy  bool          // whether an earlier batch has passed the health checks
	echo     span

	executions int
	passed     int
	failedOn   int64               // the number of the case that failed first
	findings   map[string]*finding // by origin
	known      string              // the origin of the latest
	race       *finding
	last       draw.Result
	shrink
}

func (b *batch) blob() string {
	if b.replay == nil {
		return ""
	}
	return b.replay.Blob
}

// spent reports whether a batch that has found nothing should end early. One that goes back
// to a crash ends with its echo, since a crash after that would go unseen.
func (b *batch) spent(now time.Duration) bool {
	return b.until > 0 && b.executions > 1 && now > b.until || b.echo.through > 0 && b.executions > b.echo.through
}

// portable reports whether b's cases began on a fuzzer's tape.
func (b *batch) portable() bool { return b.source == fuzzed || b.replay != nil && b.replay.Portable }
