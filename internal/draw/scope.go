package draw

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/purehegel/purehegel/internal/schedule"
)

// A Scope is what ends with a case, or with a part of one: its context, its goroutines and its cleanups.
type Scope struct {
	c *Case
	// held is nil until the case needs it, which most never do. If the case ends before then,
	// it is nothingHeld.
	held atomic.Pointer[holdings]
}

type holdings struct {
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

// nothingHeld is only compared with, and never used.
var nothingHeld = new(holdings)

func (p *Scope) holdings() *holdings {
	for {
		h := p.held.Load()
		if h != nil && h != nothingHeld {
			return h
		}
		p.held.CompareAndSwap(h, &holdings{cancelled: h != nil, cleaned: h != nil})
	}
}

// ArtifactDir holds the case's folder for output files, once it has one.
func (p *Scope) ArtifactDir() *atomic.Pointer[string] { return &p.holdings().artifactDir }

// Cleanup has f called when the case ends. It reports false, and does nothing, if it is too late.
func (p *Scope) Cleanup(f func()) bool {
	h := p.holdings()
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.cleaned {
		if h.outer != nil && len(h.cleanups) == 0 {
			h.outer.Cleanup(p.CleanUp) // A part that hangs does not get to its own cleanups.
		}
		h.cleanups = append(h.cleanups, f)
	}
	return !h.cleaned
}

// CleanUp cancels the context and runs the cleanups, the latest first. After a timeout two
// goroutines may call it, and each cleanup still runs once.
func (p *Scope) CleanUp() {
	if p.held.CompareAndSwap(nil, nothingHeld) {
		return
	}
	h := p.holdings()
	h.mu.Lock()
	h.cancelLocked()
	if len(h.cleanups) == 0 {
		h.cleaned = true
		h.mu.Unlock()
		return
	}
	f := h.cleanups[len(h.cleanups)-1]
	h.cleanups = h.cleanups[:len(h.cleanups)-1]
	h.mu.Unlock()

	defer p.CleanUp() // The others run even if f ends the goroutine.
	s := cmp.Or(h.stream, &p.c.Root)
	s.resume(h.outer == nil)
	s.Guard(f)
}

// Context returns the case's context.
func (p *Scope) Context() context.Context {
	h := p.holdings()
	if ctx := h.ctx.Load(); ctx != nil {
		return *ctx // A lock here could hide a race between rules from the race detector.
	}
	ctx := context.Background()
	if p.c.Context != nil {
		ctx = context.WithoutCancel(p.c.Context) // A case that is cut off would seem to fail.
	}
	if h.outer != nil {
		ctx = h.outer.Context()
	}
	if p.c.inOwnBubble() {
		return ctx // The bubble ends before the case does, so it would never see a cancellation.
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.cancel == nil {
		ctx, h.cancel = context.WithCancel(ctx)
		ctx.Done() // This makes the channel now. If a bubble made it, only that bubble could close it.
		h.ctx.Store(&ctx)
		if h.cancelled {
			h.cancel()
		}
	}
	return *h.ctx.Load()
}

// Cancel cancels the case's context.
func (p *Scope) Cancel() {
	h := p.holdings()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.cancelLocked()
}

func (h *holdings) cancelLocked() {
	if !h.cancelled && h.cancel != nil {
		h.cancel()
	}
	h.cancelled = true
}

// Go runs body on a new goroutine that draws from s, and that the case waits for.
func (p *Scope) Go(s *Stream, body func()) {
	group := &p.holdings().goroutines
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
