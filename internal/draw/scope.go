package draw

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/purehegel/purehegel/internal/schedule"
)

// A Scope is what ends with a case, or with a part of one: its context, its goroutines and its cleanups.
type Scope struct {
	c *Case
	// outer and stream are nil unless the scope is that of a part.
	outer  *Scope
	stream *Stream

	goroutines  sync.WaitGroup
	ctx         atomic.Pointer[context.Context]
	artifactDir atomic.Pointer[string]

	mu        sync.Mutex // guards the rest
	cancelled bool
	cleaned   bool
	cancel    context.CancelFunc
	cleanups  []func()
}

// ArtifactDir holds the case's folder for output files, once it has one.
func (p *Scope) ArtifactDir() *atomic.Pointer[string] { return &p.artifactDir }

// Cleanup has f called when the case ends. It reports false, and does nothing, if it is too late.
func (p *Scope) Cleanup(f func()) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.cleaned {
		if p.outer != nil && len(p.cleanups) == 0 {
			p.outer.Cleanup(p.CleanUp) // A part that hangs does not get to its own cleanups.
		}
		p.cleanups = append(p.cleanups, f)
	}
	return !p.cleaned
}

// CleanUp cancels the context and runs the cleanups, the latest first. After a timeout two
// goroutines may call it, and each cleanup still runs once.
func (p *Scope) CleanUp() {
	p.mu.Lock()
	p.cancelLocked()
	if len(p.cleanups) == 0 {
		p.cleaned = true
		p.mu.Unlock()
		return
	}
	f := p.cleanups[len(p.cleanups)-1]
	p.cleanups = slices.Delete(p.cleanups, len(p.cleanups)-1, len(p.cleanups))
	p.mu.Unlock()

	defer p.CleanUp() // The others run even if f ends the goroutine.
	s := cmp.Or(p.stream, &p.c.Root)
	s.resume(p.outer == nil)
	s.Guard(f)
}

// Context returns the case's context.
func (p *Scope) Context() context.Context {
	if ctx := p.ctx.Load(); ctx != nil {
		return *ctx // A lock here could hide a race between rules from the race detector.
	}
	ctx := context.Background()
	if p.c.Context != nil {
		ctx = context.WithoutCancel(p.c.Context) // A case that is cut off would seem to fail.
	}
	if p.outer != nil {
		ctx = p.outer.Context()
	}
	if p.c.inOwnBubble() {
		return ctx // The bubble ends before the case does, so it would never see a cancellation.
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cancel == nil {
		ctx, p.cancel = context.WithCancel(ctx)
		ctx.Done() // This makes the channel now. If a bubble made it, only that bubble could close it.
		p.ctx.Store(&ctx)
		if p.cancelled {
			p.cancel()
		}
	}
	return *p.ctx.Load()
}

// Cancel cancels the case's context.
func (p *Scope) Cancel() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cancelLocked()
}

func (p *Scope) cancelLocked() {
	if !p.cancelled && p.cancel != nil {
		p.cancel()
	}
	p.cancelled = true
}

// Go runs body on a new goroutine that draws from s, and that the case waits for.
func (p *Scope) Go(s *Stream, body func()) {
	group := &p.goroutines
	if p.c.inOwnBubble() {
		group = new(sync.WaitGroup) // The bubble waits for the goroutine.
	}
	p.GoIn(group, s, body)
	schedule.Point("after T.Go")
}

// GoIn runs body on a new goroutine of group that draws from s.
func (p *Scope) GoIn(group *sync.WaitGroup, s *Stream, body func()) {
	group.Add(1)
	go func() {
		schedule.Begin(int(s.number))
		defer group.Done()
		defer func() {
			if !s.Running() {
				p.Cancel() // Other goroutines may be waiting for this one.
			}
		}()
		s.Guard(body)
	}()
}

// Grace is how long the goroutines of a case have to notice that it was cut short.
const Grace = 250 * time.Millisecond

// Join waits for group, and reports whether all of it returned. Once the context is
// cancelled it waits only for [Grace], since a goroutine may be waiting for one that has gone.
func (p *Scope) Join(group *sync.WaitGroup) bool {
	done := make(chan struct{})
	go func() {
		group.Wait()
		close(done)
	}()
	select {
	case <-done:
		return true
	case <-p.Context().Done():
		return Finishes(done, Grace)
	}
}

// Finishes reports whether done is closed within limit.
func Finishes(done <-chan struct{}, limit time.Duration) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-done:
		return true
	case <-timer.C:
		return false
	}
}
