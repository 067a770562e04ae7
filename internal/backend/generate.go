package backend

import (
	"errors"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/stats"
)

// A Generator gives new cases from the engine, without end. Calls of [Generator.Next] and
// [Generator.Complete] must alternate.
type Generator struct {
	session *Session
	plan    plan
	run     *run
}

// Generate returns a generator, which the caller must close. It starts a new engine run
// after each runLength cases that pass. Each run starts with the simplest case, unless
// runLength is 1. If targets is true, the later part of each run aims at high scores.
func Generate(s *Session, seed uint64, runLength int, targets bool) *Generator {
	// The engine remembers every case of a run, so runs are kept short.
	const longestRun = 5000
	p := plan{seed: seed, cases: min(runLength, longestRun), phases: ffi.PhaseGenerate}
	if targets {
		p.phases |= ffi.PhaseTarget
	}
	return &Generator{session: s, plan: p}
}

// Next returns the source for a new case. It is valid until the next call of Complete or Close.
func (g *Generator) Next() (*Source, error) {
	for {
		if g.run == nil {
			r, err := g.session.start(g.plan)
			if err != nil {
				return nil, err
			}
			g.run = r
			g.plan.seed = g.plan.seed*6364136223846793005 + 1442695040888963407
		}
		source, err := g.run.next()
		if source != nil || err != nil {
			return source, err
		}
		err = g.run.check()
		g.Close()
		if err != nil {
			return nil, err
		}
	}
}

// Complete ends the current case. The engine is not told of a failure, because it would
// then stop generating. It is told each label's highest Target score.
func (g *Generator) Complete(status Status, observations []stats.Observation) (err error) {
	if status == Passed {
		for _, score := range stats.BestScores(nil, observations) {
			err = errors.Join(err, g.session.ctx.Target(g.run.source.tc, score.Value, validUTF8(score.Label)))
		}
	}
	if status == Failed {
		status = Passed
	}
	g.run.complete(status)
	return err
}

// Close frees the current run.
func (g *Generator) Close() {
	if g.run != nil {
		g.run.free()
		g.run = nil
	}
}

// Sample is the [choice.Sampler]: it answers r as the engine would in a random case made from seed.
func Sample(seed uint64, r *choice.Request) (choice.Choice, error) {
	return firstAnswer(plan{seed: seed, cases: 1}, r)
}

// simplest answers r as the engine would in its simplest case, which starts any longer run.
func simplest(r *choice.Request) (choice.Choice, error) { return firstAnswer(plan{cases: 2}, r) }

func firstAnswer(p plan, r *choice.Request) (choice.Choice, error) {
	if !isLoaded.Load() {
		return choice.Choice{}, errNotLoaded
	}
	p.phases, p.mode = ffi.PhaseGenerate, sampling
	s := quietSession()
	defer s.Close()
	c, drawErr := choice.Choice{}, choice.ErrRejected
	err := s.drive(p, func(source *Source) Status {
		c, drawErr = source.Choose(r, nil)
		if errors.Is(drawErr, choice.ErrRejected) || errors.Is(drawErr, choice.ErrOverrun) {
			return Rejected
		}
		return Stop
	})
	if err != nil {
		return c, err
	}
	return c, drawErr
}
