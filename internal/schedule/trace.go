package schedule

import (
	"cmp"
	"slices"

	"github.com/purehegel/purehegel/internal/stack"
)

// A Trace is the schedule that one case had, up to the step that decided it.
type Trace struct {
	// Plan repeats the schedule.
	Plan Plan
	// Preemptions counts the switches away from a goroutine that could have gone on.
	Preemptions int
	// Goroutines counts those that took turns, and Steps their steps.
	Goroutines, Steps int

	// PreemptedAt holds the first few places of preemptions.
	PreemptedAt []site
	// turns holds the first and the latest turns, and omitted counts those in between.
	turns   []turn
	omitted int
}

// Simpler reports whether a has fewer preemptions than b or, with as many, fewer switches.
func Simpler(a, b *Trace) bool {
	return cmp.Or(cmp.Compare(a.Preemptions, b.Preemptions), cmp.Compare(len(a.Plan.Switches), len(b.Plan.Switches))) < 0
}

// An Identity tells one goroutine from the others of its case.
type Identity struct {
	// Stream is the number that the goroutine gave to [Begin].
	Stream int
	// Other is 0 for such a goroutine. It counts from 1 those that other code started.
	Other     int
	startedAt callers
}

// StartedAt returns the line of the user's code that started a goroutine which has no stream, or
// the nearest thing to one.
func (i *Identity) StartedAt() *stack.Frame { return stack.GoroutineAt("", i.startedAt[:]).Line }

// An Ending is why a turn ended.
type Ending uint8

// The endings.
const (
	Preempted Ending = iota
	TimeSlice        // another goroutine had waited for too long
	Yielded
	Blocked
	Uncontrolled // it did not reach a scheduling point in time, and ran on beside the others
	Returned
	Decided // it failed the case
)

// A Turn is the steps that one goroutine took in a row.
type Turn struct {
	*Identity
	Ending Ending
	// Line is where it stopped, and State the operation there.
	stack.Goroutine
}

// A turn is a [Turn] whose place has not been looked up.
type turn struct {
	*Identity
	ending    Ending
	operation string
	at        callers
}

// keptTurns is how many turns are kept from each end of a trace, at least.
const keptTurns = 40

func (t *Trace) endTurn(g *goroutine, preempted bool) {
	ending := [...]Ending{atPoint: TimeSlice, yielded: Yielded, blocked: Blocked, detached: Uncontrolled, exited: Returned}[g.stop]
	if preempted {
		ending = Preempted
		t.Preemptions++
		const mostSites = 8
		if site := g.site(); len(t.PreemptedAt) < mostSites && !slices.Contains(t.PreemptedAt, site) {
			t.PreemptedAt = append(t.PreemptedAt, site)
		}
	}
	if len(t.turns) == 4*keptTurns {
		t.turns, t.omitted = slices.Concat(t.turns[:keptTurns], t.turns[3*keptTurns:]), t.omitted+2*keptTurns
	}
	t.turns = append(t.turns, turn{g.Identity, ending, g.operation, g.at})
}

// end ends the last turn, that of g. decided says whether it was g that decided the case.
func (t *Trace) end(g *goroutine, decided bool) {
	if g == nil || g.stop < atPoint {
		return
	}
	t.endTurn(g, false)
	if decided {
		t.turns[len(t.turns)-1].ending = Decided
	}
}

// Turns returns the first turns, the number of those that it leaves out, and the rest.
func (t *Trace) Turns() (first []Turn, omitted int, rest []Turn) {
	var all []Turn
	for _, u := range t.turns {
		all = append(all, Turn{u.Identity, u.ending, stack.GoroutineAt(u.operation, u.at[:])})
	}
	if len(all) <= 2*keptTurns {
		return all, 0, nil
	}
	return all[:keptTurns], t.omitted + len(all) - 2*keptTurns, all[len(all)-keptTurns:]
}
