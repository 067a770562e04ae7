package hegel

import (
	"context"
	"os"
	"path/filepath"
	"runtime"

	"github.com/purehegel/purehegel/internal/draw"
)

// Cleanup has f called when the case ends, however it ends. Cleanups run last in, first
// out, after the case's context is cancelled. One that fails or panics fails the case.
func (t *T) Cleanup(f func()) {
	s, x := draw.Of(t), t.x
	s.SideEffect()
	x.mu.Lock()
	late := x.cleaned
	if !late {
		x.cleanups = append(x.cleanups, f)
	}
	x.mu.Unlock()
	if late {
		f() // so that nothing leaks
		s.Live()
	}
}

// cleanUp may be called from two goroutines after a timeout. Each cleanup runs once.
func (x *execution) cleanUp() {
	x.mu.Lock()
	x.cancelLocked()
	var f func()
	if last := len(x.cleanups) - 1; last >= 0 {
		f, x.cleanups = x.cleanups[last], x.cleanups[:last]
	} else {
		x.cleaned = true
	}
	done := x.cleaned
	x.mu.Unlock()
	if done {
		return
	}
	defer x.cleanUp() // even if f ends the goroutine
	x.BeginCleanups()
	x.Root.Guard(f)
}

// Context returns a context that is cancelled just before the case's cleanups run, or as
// soon as the case is cut short.
func (t *T) Context() context.Context { return t.x.context() }

func (x *execution) context() context.Context {
	if c := x.ctx.Load(); c != nil {
		return *c // without a lock, which could hide a race between rules
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.cancel == nil {
		ctx := context.Background()
		if x.r.ctx != nil {
			ctx = context.WithoutCancel(x.r.ctx) // a case that is cut off would seem to fail
		}
		ctx, x.cancel = context.WithCancel(ctx)
		x.ctx.Store(&ctx)
		if x.cancelled {
			x.cancel()
		}
	}
	return *x.ctx.Load()
}

func (x *execution) cancelContext() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.cancelLocked()
}

func (x *execution) cancelLocked() {
	if !x.cancelled && x.cancel != nil {
		x.cancel()
	}
	x.cancelled = true
}

// must ends the run over a fault of the machine, which no input is to blame for.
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
	x := t.x
	if draw.Of(t).Live(); x.Capture && t.outer != nil {
		return t.outer.ArtifactDir()
	}
	if x.artifactDir.Load() == nil {
		x.artifactDir.CompareAndSwap(nil, new(t.TempDir()))
	}
	return *x.artifactDir.Load()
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

func (t *T) needProcess(method string) {
	s := draw.Of(t)
	if s.Live(); t.x.r.workers > 1 {
		s.Misusef("%s changes the whole process, so it cannot be used with several Workers", method)
	}
	if t.x.r.claim.Do(t.x.r.claimProcess); !t.x.r.serial {
		s.Misusef("%s changes the whole process, so it cannot be used in a parallel test: remove t.Parallel", method)
	}
}

// claimProcess finds out whether the test is serial, and keeps it so. Package testing tells
// only by refusing to set a variable.
func (r *run) claimProcess() {
	if r.tb != nil {
		defer func() { _ = recover() }()
		const probe = "HEGEL_SERIAL"
		r.tb.Setenv(probe, "")
		_ = os.Unsetenv(probe) // it fails only for a bad name
	}
	r.serial = true
}
