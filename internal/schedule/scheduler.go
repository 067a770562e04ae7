package schedule

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/purehegel/purehegel/internal/stack"
)

// MaxSteps is the most scheduling steps that a case may take, unless the user lifts the limit.
const MaxSteps = 200_000

// A Case is what a [Scheduler] needs of the case that it runs.
type Case interface {
	// Decided reports whether the case has failed, or will not count.
	Decided() bool
	// Panicked fails the case. It is called on the goroutine that panicked, with its stack as it was.
	Panicked(value any)
	// OutOfSteps says that the case has reached the limit on steps. deadlocked is whether some of
	// its goroutines have long been waiting for locks that none of the others holds.
	OutOfSteps(deadlocked bool, waiting []Waiting)
	// Cancel cancels the case's context, and CleanUp runs its cleanups. Both are called in the bubble.
	Cancel()
	CleanUp()
}

// Options say how a [Scheduler] is to work.
type Options struct {
	Plan Plan
	// Unbounded lifts [MaxSteps].
	Unbounded bool
	// Traced is whether to find the user's line for a preemption inside a dependency, which is slow.
	Traced bool
	// OnSwitch, if it is set, sees each switch before it is made.
	OnSwitch func(Switch)
}

// A Scheduler runs the goroutines of one case, one at a time.
type Scheduler struct {
	c       Case
	options Options
	bubble  bubble
	chooser *chooser // nil unless the plan is a search
	// planned maps each switch of the plan, without its To, to that.
	planned map[Switch]int32

	mu sync.Mutex // guards the rest; it is not held while a goroutine of the case runs
	// known holds the goroutines that have not exited.
	known map[task]*goroutine
	// ready holds those that can run and take turns, in the order of their numbers, and helpers the others.
	ready, helpers []*goroutine
	// last took the latest step.
	last *goroutine
	// idled is whether a time has passed since then in which nothing was ready.
	idled bool
	// others counts the goroutines that have no stream.
	others int
	steps  int
	// patience is how many steps a goroutine may be kept waiting.
	patience int
	// decidedAt is the number of steps after which the case was decided, or 0.
	decidedAt int
	trace     Trace
}

// A goroutine is one of the case. A helper is one that this library started for its own work.
// It has no scheduling points, runs as soon as it can, and is no part of the schedule.
type goroutine struct {
	task
	*Identity // nil for a helper
	number    int32
	steps     int32
	isReady   bool
	readyAt   int // the step at which it became ready
	priority  float64

	stop      stop
	operation string
	at        callers
}

func (g *goroutine) canGoOn() bool { return g.isReady && g.stop == atPoint }

func (g *goroutine) site() site { return siteOf(g.at[0], g.operation) }

// New returns a scheduler for c.
func New(c Case, options Options) *Scheduler {
	s := &Scheduler{c: c, options: options, known: map[task]*goroutine{}, patience: 1024}
	s.trace.Plan.Seed = options.Plan.Seed
	if options.Plan.Search != nil {
		s.chooser = newChooser(options.Plan.Search)
	}
	s.planned = make(map[Switch]int32, len(options.Plan.Switches))
	for _, w := range options.Plan.Switches {
		s.planned[Switch{From: w.From, Step: w.Step}] = w.To
	}
	return s
}

// Control calls makeBubble, and schedules the goroutines of the synctest bubble that it makes.
func (s *Scheduler) Control(makeBubble func()) {
	s.bubble = controlNextBubble(s.start, s.drive, s.c.Panicked, isPoint, s.options.Traced)
	defer func() { s.bubble.End(s.c.Decided()) }()
	// A goroutine may be waiting for another in a way that the runtime cannot see, as in a system
	// call or a loop without scheduling points. After a time, the others are let run beside it.
	const interval, whileWaiting, whileRunning = 100 * time.Millisecond, 3, 20
	ticker, done := time.NewTicker(interval), make(chan struct{})
	defer close(done)
	go func() {
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				s.bubble.Nudge(whileWaiting, whileRunning)
			case <-done:
				return
			}
		}
	}()
	makeBubble()
}

// start is the function of every goroutine in the bubble.
func (s *Scheduler) start() {
	defer func() {
		if value := recover(); value != nil {
			s.c.Panicked(value)
		}
	}()
	currentTask().Body()()
}

// drive runs goroutines until all are durably blocked. It returns false if the case will not end.
func (s *Scheduler) drive() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		for t := s.bubble.Ready(); t != nil; t = s.bubble.Ready() {
			s.admit(t.(task))
		}
		g := s.next()
		if g == nil {
			s.idled = true
			if !unlocked(&s.mu, s.bubble.Wait) {
				return true
			}
			continue
		}
		unlocked(&s.mu, func() bool { g.Run(); return true })
		g.stop, g.operation, g.at = g.Stopped()
		if g.stop == exited {
			delete(s.known, g.task)
		}
		if g.Identity != nil && !s.countStep() {
			return false
		}
	}
}

func unlocked(mu *sync.Mutex, f func() bool) bool {
	mu.Unlock()
	defer mu.Lock()
	return f()
}

// admit makes the goroutine of t ready.
func (s *Scheduler) admit(t task) {
	g := s.known[t]
	if g == nil {
		g = &goroutine{task: t}
		s.known[t] = g
		g.stop, _, g.at = t.Stopped()
	}
	switch {
	case g.Identity != nil:
	case g.stop == named:
		s.identify(g, Identity{Stream: t.Stream()})
	case g.stop == created && !startsHelpers(stack.At(g.at[0])):
		s.others++
		s.identify(g, Identity{Other: s.others, startedAt: g.at})
	default:
		if g.stop == created {
			t.Mute(1)
		}
		s.helpers = append(s.helpers, g)
		return
	}
	g.isReady, g.readyAt = true, s.steps
	s.ready = slices.Insert(s.ready, s.placeOf(g.number), g)
}

func startsHelpers(f *stack.Frame) bool {
	return isLibrary(f) || f.Package() == "testing" || f.Package() == "testing/synctest"
}

func (s *Scheduler) identify(g *goroutine, identity Identity) {
	g.Identity, g.number = &identity, int32(s.trace.Goroutines)
	s.trace.Goroutines++
	g.Seed(s.options.Plan.Seed + uint64(g.number)<<32)
	if s.chooser != nil {
		s.chooser.adopt(g)
	}
}

// placeOf returns the index in s.ready of the first goroutine with at least the given number.
func (s *Scheduler) placeOf(number int32) int {
	i, _ := slices.BinarySearchFunc(s.ready, number, func(g *goroutine, number int32) int { return cmp.Compare(g.number, number) })
	return i
}

// next returns the goroutine to run, which is then no longer ready, or nil if there is none.
func (s *Scheduler) next() *goroutine {
	if len(s.helpers) > 0 {
		g := s.helpers[0]
		s.helpers = slices.Delete(s.helpers, 0, 1)
		return g
	}
	if len(s.ready) == 0 {
		return nil
	}
	g := s.ready[0]
	if last := s.last; last != nil && last.isReady && last.stop == blocked && !s.idled {
		g = last // It waited only for a helper.
	} else if last != nil {
		g = s.decide(last)
	}
	i := s.placeOf(g.number)
	s.ready, g.isReady = slices.Delete(s.ready, i, i+1), false
	s.last, s.idled = g, false
	return g
}

// decide returns the goroutine that runs after last.
func (s *Scheduler) decide(last *goroutine) *goroutine {
	last.steps++
	if s.decidedAt == 0 && s.c.Decided() { // A helper has found a deadlock.
		s.decidedAt = s.steps
		s.trace.end(last, false)
	}
	simplest, overdue := s.simplest(last)
	g, key := simplest, Switch{From: last.number, Step: last.steps}
	switch to, isPlanned := s.planned[key]; {
	case s.decidedAt > 0:
		return g
	case len(s.ready) == 1:
	case isPlanned:
		if i := s.placeOf(to); i < len(s.ready) && s.ready[i].number == to {
			g = s.ready[i]
		}
	case s.chooser != nil && overdue:
		s.chooser.promote(g, last)
	case s.chooser != nil:
		g = s.chooser.choose(s.ready, last)
	}
	if g != simplest {
		key.To = g.number
		s.trace.Plan.Switches = append(s.trace.Plan.Switches, key)
		if s.options.OnSwitch != nil {
			s.options.OnSwitch(key)
		}
	}
	if g != last {
		s.trace.endTurn(last, g != simplest && last.canGoOn())
	}
	return g
}

// simplest returns the goroutine that runs after last if nothing says otherwise. Go's scheduler
// is fair, so that is one which is overdue, if there is one.
func (s *Scheduler) simplest(last *goroutine) (g *goroutine, overdue bool) {
	const checkEvery = 8
	if s.steps%checkEvery == 0 {
		g = slices.MinFunc(s.ready, func(a, b *goroutine) int { return cmp.Compare(a.readyAt, b.readyAt) })
		if s.steps-g.readyAt > s.patience*len(s.ready)/2 {
			// Goroutines that spin while they wait for each other would otherwise soon use up the steps.
			s.patience = max(s.patience/2, 2*checkEvery)
			return g, true
		}
	}
	if last.canGoOn() {
		return last, false
	}
	return s.ready[s.placeOf(last.number+1)%len(s.ready)], false
}

// countStep counts the step that s.last has taken, and reports whether to go on. Once the case is
// decided, its goroutines get a while to end by themselves, so that they release their locks.
func (s *Scheduler) countStep() bool {
	s.steps++
	if s.decidedAt == 0 {
		s.trace.Steps = s.steps
		if s.steps >= MaxSteps && !s.options.Unbounded {
			s.c.OutOfSteps(s.hasLockCycle(), s.waiting())
		}
		if s.c.Decided() {
			s.decidedAt = s.steps
			s.trace.end(s.last, s.steps != MaxSteps)
		}
		return true
	}
	const grace = 10_000
	switch s.steps - s.decidedAt {
	case grace:
		go s.c.Cancel()
	case 2 * grace:
		go func() {
			Begin(0)
			s.c.CleanUp()
		}()
	case 3 * grace:
		return false
	}
	return true
}

// hasLockCycle reports whether goroutines have been waiting, for half of the steps, for locks that
// are held by each other or by one that has exited. A ticker keeps such a case from ever being idle.
func (s *Scheduler) hasLockCycle() bool {
	for _, g := range s.known {
		for range len(s.known) + 1 {
			holder, isHeld := g.LockHolder().(task)
			if !isHeld || g.readyAt > s.steps/2 {
				g = nil
				break
			}
			if g = s.known[holder]; g == nil {
				return true
			}
		}
		if g != nil {
			return true
		}
	}
	return false
}

// Trace returns what has happened so far. It is safe from any goroutine.
func (s *Scheduler) Trace() *Trace {
	s.mu.Lock()
	defer s.mu.Unlock()
	trace := s.trace
	trace.Plan.Switches, trace.turns = slices.Clip(trace.Plan.Switches), slices.Clip(trace.turns)
	if s.decidedAt == 0 {
		trace.end(s.last, false)
	}
	return &trace
}

// A Waiting is a goroutine that has not ended.
type Waiting struct {
	*Identity
	stack.Goroutine
	// ForEarlierCase is whether it waits for a lock that another case left held.
	ForEarlierCase bool
}

// Waiting lists the goroutines that are blocked, in the order in which they started. It is safe
// from any goroutine.
func (s *Scheduler) Waiting() []Waiting {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.waiting()
}

func (s *Scheduler) waiting() (waiting []Waiting) {
	var left []*goroutine
	for _, g := range s.known {
		if g.Identity != nil && g.stop == blocked {
			left = append(left, g)
		}
	}
	slices.SortFunc(left, func(a, b *goroutine) int { return cmp.Compare(a.number, b.number) })
	for _, g := range left {
		waiting = append(waiting, Waiting{g.Identity, stack.GoroutineAt(g.operation, g.at[:]), g.WaitsForEarlierBubble()})
	}
	return waiting
}
