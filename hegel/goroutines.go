package hegel

import (
	"sync"
	"time"

	"github.com/purehegel/purehegel/internal/draw"
)

// spawn runs body on a goroutine that draws from s.
func (x *execution) spawn(group *sync.WaitGroup, s *draw.Stream, body func(*T)) {
	t := new(T)
	t.init(x, s)
	group.Add(1)
	go func() {
		defer func() {
			if !s.Running() {
				x.cancelContext() // the others may be waiting for this one
			}
			group.Done()
		}()
		s.Guard(func() { body(t) })
	}()
}

// Once a case has been cut short, its goroutines get this long to notice.
const grace = 250 * time.Millisecond

// join waits for group, but not for ever if the case has been cut short: a goroutine may
// then be waiting for one that has gone. It reports whether all of them returned.
func (x *execution) join(group *sync.WaitGroup) bool {
	done := make(chan struct{})
	go func() {
		group.Wait()
		close(done)
	}()
	select {
	case <-done:
		return true
	case <-x.context().Done():
	}
	select {
	case <-done:
		return true
	case <-time.After(grace):
		return false
	}
}

// Go calls f on a new goroutine, with a T that has its own stream of draws: they are the
// same in a replay however goroutines are scheduled. A panic in f fails the case.
//
// When the property returns, the case waits for f before it cancels its context. If the
// case is cut short, it cancels first, and waits only a moment.
func (t *T) Go(f func(*T)) {
	s := draw.Of(t)
	s.SideEffect()
	fork := s.Fork("goroutine", 0)
	t.x.spawned.Store(true)
	t.x.spawn(&t.x.goroutines, fork, f)
}
