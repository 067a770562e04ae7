package schedule

import (
	"math/rand/v2"
	"slices"

	"github.com/purehegel/purehegel/internal/stack"
)

// A Search makes the decisions of one case at random.
type Search struct {
	Seed uint64
	// Like, if it is set, is a case that failed. The schedule then has few preemptions, and
	// they tend to be at the same lines.
	Like *Trace
}

// Random returns a plan for a new case.
func Random(seed uint64) Plan {
	return Plan{Seed: uint64(rand.New(rand.NewPCG(seed, 1)).Uint32()), Search: &Search{Seed: seed}}
}

// A chooser gives each goroutine a priority, and runs the highest that is ready. Now and then it
// changes the priority of the one that is running. How it does that is its style, which holds
// for one case, because each style finds bugs that the others seldom do.
type chooser struct {
	random *rand.Rand
	// rate is the probability of a change at a step, if the step is at one of the chosen sites.
	rate float64
	// demotes is whether a change gives the lowest priority so far, and not a random one. One
	// goroutine is then delayed for as long as can be, as in probabilistic concurrency testing (PCT).
	demotes bool
	// stays is whether a goroutine goes on running until its priority changes, even if one with
	// a higher priority has become ready.
	stays bool
	// forgets is whether a goroutine that blocks gets a new priority, so that it may be overtaken once it wakes.
	forgets bool
	// isChosen, if it is set, limits changes to some sites. A line that is rarely reached is then as
	// likely a place as one in a busy loop, and several goroutines can be stopped at the same one.
	isChosen func(site) bool
	lowest   float64
}

// A site stands for a scheduling point in the source. It is the same in every build.
type site uint32

func siteOf(pc uintptr, operation string) site {
	return site(stack.At(pc).Line<<12 ^ len(operation)<<7 ^ int(operation[len(operation)-1]))
}

func newChooser(search *Search) *chooser {
	c := &chooser{random: rand.New(rand.NewPCG(search.Seed, 0)), demotes: true, stays: true}
	c.forgets = c.random.IntN(2) == 0
	oneOf := func(rates ...float64) float64 { return rates[c.random.IntN(len(rates))] }
	if like := search.Like; like != nil {
		c.rate = oneOf(0, 1, 1, 2) / float64(max(like.Steps, 2))
		if len(like.PreemptedAt) > 0 && c.random.IntN(3) > 0 {
			c.rate, c.isChosen = oneOf(1, 0.5, 0.5, 0.2), func(s site) bool { return slices.Contains(like.PreemptedAt, s) }
		}
		return c
	}
	c.stays = c.random.IntN(2) == 0
	switch c.random.IntN(3) {
	case 0:
		c.rate, c.demotes, c.stays = oneOf(1, 1, 0.5, 0.25), false, false
	case 1:
		c.rate = oneOf(0.5, 0.25, 0.125, 1.0/16, 1.0/32, 1.0/256)
	default:
		multiplier, share := c.random.Uint64()|1, oneOf(0.5, 0.25, 0.125)
		c.rate = oneOf(1, 1, 0.5)
		c.isChosen = func(s site) bool {
			hash := (uint64(s) + 1) * multiplier
			return float64((hash^hash>>32)*multiplier>>11) < share*(1<<53)
		}
	}
	return c
}

func (c *chooser) adopt(g *goroutine) { g.priority = c.random.Float64() }

// choose returns one of ready. last is the goroutine that has just stopped.
func (c *chooser) choose(ready []*goroutine, last *goroutine) *goroutine {
	changes := last.stop == yielded ||
		(c.isChosen == nil || last.stop == atPoint && c.isChosen(last.site())) && c.random.Float64() < c.rate
	switch {
	case changes && (c.demotes || last.stop == yielded):
		c.lowest--
		last.priority = c.lowest
	case changes, c.forgets && last.stop == blocked:
		last.priority = c.random.Float64()
	case c.stays && last.canGoOn():
		return last
	}
	best := ready[0]
	for _, g := range ready[1:] {
		if g.priority > best.priority {
			best = g
		}
	}
	return best
}

// promote lets g, which has waited for too long, go on running.
func (c *chooser) promote(g, last *goroutine) {
	c.lowest--
	g.priority, last.priority = c.random.Float64(), c.lowest
}
