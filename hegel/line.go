package hegel

import (
	"time"

	"github.com/purehegel/purehegel/hegel/ffi"
)

// A line is what one goroutine needs to call the engine and to hear its log.
type line struct {
	ctx    *ffi.Context
	output ffi.Output
	logged []string // during the current call
}

func newLine() *line {
	l := &line{ctx: ffi.NewContext()}
	l.output = ffi.NewOutput(func(text string) { l.logged = append(l.logged, text) })
	return l
}

func (l *line) free() error {
	l.output.Free()
	return l.ctx.Free()
}

// nextWithin is NextTestCase with a limit. To shrink a string of a megabyte, the engine can
// spend minutes in one call, which nothing interrupts. A call that is stuck keeps l and run,
// and frees them when it returns.
func (l *line) nextWithin(run ffi.Run, limit time.Duration) (tc ffi.TestCase, stuck bool, err error) {
	var next ffi.TestCase
	var nextErr error
	done := make(chan struct{})
	go func() {
		defer close(done)
		next, nextErr = l.ctx.NextTestCase(run)
	}()
	if finishes(done, limit) {
		return next, false, nextErr
	}
	go func() {
		<-done
		_, _, _ = l.ctx.TestCaseFree(next), l.ctx.RunFree(run), l.free() // there is nobody left to tell
	}()
	return 0, true, nil
}
