package choice

// A Scheduler is a source that decides rules and picks from pools by itself, without
// requests. Only the engine is one, and only while it replays a case of format 1, which was
// recorded that way. Its errors are those of [Source.Choose].
type Scheduler interface {
	// NewMachine returns a machine that lasts as long as the case.
	NewMachine(rules []Rule, workers, steps int) (Machine, error)
	// NewPool returns a pool that lasts as long as the case.
	NewPool() (Pool, error)
}

// A Rule is what a [Scheduler] needs to know of a rule.
type Rule struct {
	Name   string
	Weight float64
	Groups []int64
}

// A Machine is a [Scheduler]'s state machine. from is the calling goroutine's source.
type Machine interface {
	// NextRound reports whether there is another round.
	NextRound(from Scheduler) (bool, error)
	// NextRule returns the index of the worker's next rule, or -1 at the end of its round.
	NextRule(from Scheduler, worker int) (int, error)
	// Reject says that the worker's last rule did not count.
	Reject(from Scheduler, worker int) error
}

// A Pool is a [Scheduler]'s set of identifiers. from is the calling goroutine's source.
type Pool interface {
	// Add adds a new identifier and returns it.
	Add(from Scheduler) (int64, error)
	// Pick returns one of the identifiers, and removes it if take is true.
	Pick(from Scheduler, take bool) (int64, error)
	// Restore puts back an identifier that was taken.
	Restore(from Scheduler, id int64) error
}
