package hegel

import (
	"context"
	"os"
	"path/filepath"
	"runtime"

	"github.com/purehegel/purehegel/internal/backend"
	"github.com/purehegel/purehegel/internal/draw"
)

// This file has the methods of T whose effects end with the case.

// scope returns that of the part that t is in, or else that of the case.
func (t *T) scope() *draw.Scope {
	if t.part != nil {
		return &t.part.Scope
	}
	return draw.Of(t).Case().Scope()
}

// Cleanup has f called when the case ends, however it ends. Cleanups run last in, first
// out, after the case's context is cancelled. One that fails or panics fails the case.
func (t *T) Cleanup(f func()) {
	s := draw.Of(t)
	if !t.scope().Cleanup(f) {
		f() // The cleanups have run already, and nothing may leak.
		s.CheckOpen()
	}
}

// Context returns a context that is cancelled just before the case's cleanups run, or as
// soon as the case is cut short.
func (t *T) Context() context.Context { return t.scope().Context() }

// Go calls f on a new goroutine, with a T that has its own stream of draws: they are the
// same in a replay however goroutines are scheduled. A panic in f fails the case.
//
// When the property returns, the case waits for f before it cancels its context. If the
// case is cut short, it cancels first, and waits only a moment.
func (t *T) Go(f func(*T)) {
	fork := draw.Of(t).Fork("goroutine", 0)
	inner := t.inner(fork, nil)
	t.scope().Go(fork, func() { f(inner) })
}

// must ends the run if err is set. It is for faults of the computer, which no input is to blame for.
func (t *T) must(method string, err error) {
	if err != nil {
		draw.Of(t).Misusef("%s: %v", method, err)
	}
}

// TempDir returns a new empty folder, which is removed when the case ends.
func (t *T) TempDir() string {
	dir, err := os.MkdirTemp(os.Getenv("GOTMPDIR"), "hegel")
	t.must("TempDir", err)
	t.Cleanup(func() { t.must("TempDir", os.RemoveAll(dir)) })
	return dir
}

// ArtifactDir returns a folder for the case's output files, the same at every call. A case
// that may be reported gets the test's own, and any other a temporary one.
func (t *T) ArtifactDir() string {
	s := draw.Of(t)
	s.CheckOpen()
	c := s.Case()
	if c.Capture && c.TB != nil {
		return c.TB.ArtifactDir()
	}
	dir := t.scope().ArtifactDir()
	if dir.Load() == nil {
		dir.CompareAndSwap(nil, new(t.TempDir()))
	}
	return *dir.Load()
}

// Setenv sets an environment variable until the case ends. It is a usage error in a
// parallel test or with several [Workers].
func (t *T) Setenv(key, value string) {
	t.needProcess("Setenv")
	previous, wasSet := os.LookupEnv(key)
	t.must("Setenv", os.Setenv(key, value))
	t.Cleanup(func() {
		if wasSet {
			t.must("Setenv", os.Setenv(key, previous))
		} else {
			t.must("Setenv", os.Unsetenv(key))
		}
	})
}

// Chdir changes the working directory until the case ends. It is a usage error in a
// parallel test or with several [Workers].
func (t *T) Chdir(dir string) {
	t.needProcess("Chdir")
	previous, err := os.Getwd()
	t.must("Chdir", err)
	dir, err = filepath.Abs(dir)
	t.must("Chdir", err)
	t.must("Chdir", os.Chdir(dir))
	t.Cleanup(func() { t.must("Chdir", os.Chdir(previous)) })
	if runtime.GOOS != "windows" {
		t.Setenv("PWD", dir)
	}
}

// needProcess ends the run unless the case may change the state of the whole process.
func (t *T) needProcess(method string) {
	s := draw.Of(t)
	s.CheckOpen()
	switch c := s.Case(); {
	case c.Workers > 1:
		s.Misusef("%s changes the whole process, so it cannot be used with several Workers", method)
	case !c.ClaimSerial():
		s.Misusef("%s changes the whole process, so it cannot be used in a parallel test: remove t.Parallel", method)
	}
}

// PauseFaults stops Antithesis from injecting faults until resume is called, as is wise
// while checking an invariant. Elsewhere it does nothing.
func (t *T) PauseFaults() (resume func()) {
	t.must("PauseFaults", backend.PauseFaults(true))
	return func() { t.must("PauseFaults", backend.PauseFaults(false)) }
}
