package backend

import (
	"bytes"
	"math"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/cache"
	"github.com/purehegel/purehegel/internal/choice"
)

// This file replays the saved failures and tokens of format 1. Their choices include those
// that the engine made inside its own machines, pools and generators, so only the engine can
// replay them.

// A StoredCase is a case of format 1.
type StoredCase struct {
	// Exactly one of Blob, from a token, and Entry, from a database, is set.
	Blob, Entry []byte
	// Portable is whether rules and picks from pools were recorded as ordinary choices.
	Portable bool
}

// Flaky reports whether the engine stored the case as a flaky one, with several ways to fail.
func (c StoredCase) Flaky() bool {
	if c.Blob != nil {
		return c.Blob[0] > 1
	}
	return bytes.HasPrefix(c.Entry, []byte("\xff\xff\xff\xff"))
}

// AsBlob returns the blob for an Entry, or nil if the entry is a flaky one.
func (c StoredCase) AsBlob() []byte {
	if c.Flaky() {
		return nil
	}
	return append([]byte{0}, c.Entry...)
}

// ReplayStored calls execute for each of the engine's attempts to repeat a stored case,
// whose layout is [choice.Layout1]. calls returns how many engine calls the attempt has made.
func ReplayStored(s *Session, stored StoredCase, execute func(source choice.Source, calls func() int) Status) (err error) {
	each := func(source *Source) Status {
		// The first four bytes of format 1 are a seed. A replay needs it only to know how
		// choices of the role More were recorded.
		seed, err := source.ctx.GenerateBytes(source.tc, 4, 4)
		if err != nil {
			return Overrun
		}
		source.drew, source.marks = true, seed[0] < 16
		calls := func() int { return source.calls }
		if stored.Portable {
			return execute(source, calls)
		}
		return execute(scheduler{source}, calls)
	}
	if stored.Blob != nil {
		return s.drive(plan{blob: stored.Blob, mode: format1}, each)
	}
	return s.runEntry(stored.Entry, plan{phases: ffi.PhaseReuse, mode: format1}, each)
}

// A scheduler is a source that is also a [choice.Scheduler].
type scheduler struct{ *Source }

func (s scheduler) Fork() (choice.Source, error) {
	fork, err := s.fork()
	return scheduler{fork}, err
}

func (s scheduler) NewMachine(rules []choice.Rule, workers, steps int) (choice.Machine, error) {
	handle, err := s.ctx.NewStateMachine(s.tc, 1, int64(workers), int64(steps))
	if err != nil {
		return nil, s.check(err)
	}
	s.own(func() { _ = s.root.ctx.StateMachineFree(handle) }) // A free fails only for a bad handle.
	for _, r := range rules {
		if err := s.ctx.StateMachineAddRule(s.tc, handle, validUTF8(r.Name), r.Weight, r.Groups); err != nil {
			return nil, s.check(err)
		}
	}
	_, err = s.ctx.StateMachineStart(s.tc, handle)
	return machine(handle), s.check(err)
}

func (s scheduler) NewPool() (choice.Pool, error) {
	handle, err := s.ctx.NewPool(s.tc)
	if err == nil {
		s.own(func() { _ = s.root.ctx.PoolFree(handle) }) // A free fails only for a bad handle.
	}
	return pool(handle), s.check(err)
}

type machine ffi.StateMachine

func (m machine) NextRound(from choice.Scheduler) (bool, error) {
	s := from.(scheduler)
	group, _, err := s.ctx.StateMachineNextGroup(s.tc, ffi.StateMachine(m))
	return group != ffi.Done, s.check(err)
}

func (m machine) NextRule(from choice.Scheduler, worker int) (int, error) {
	s := from.(scheduler)
	rule, err := s.ctx.StateMachineNextRule(s.tc, ffi.StateMachine(m), int64(worker))
	return int(max(rule, -1)), s.check(err)
}

func (m machine) Reject(from choice.Scheduler, worker int) error {
	s := from.(scheduler)
	return s.check(s.ctx.StateMachineRuleRejected(s.tc, ffi.StateMachine(m), int64(worker)))
}

type pool ffi.Pool

func (p pool) Add(from choice.Scheduler) (int64, error) {
	s := from.(scheduler)
	id, err := s.ctx.PoolAdd(s.tc, ffi.Pool(p))
	return id, s.check(err)
}

func (p pool) Pick(from choice.Scheduler, take bool) (int64, error) {
	s := from.(scheduler)
	id, err := s.ctx.PoolGenerate(s.tc, ffi.Pool(p), take)
	return id, s.check(err)
}

func (p pool) Restore(from choice.Scheduler, id int64) error {
	s := from.(scheduler)
	return s.check(s.ctx.PoolRestore(s.tc, ffi.Pool(p), id))
}

// A Builtin is one of the engine's own generators, as a [choice.Language]. Only
// [choice.Layout1] uses them. An address is given with one character for each of its bytes.
type Builtin struct {
	Kind BuiltinKind
	// MaxLen is the greatest length of a Domain.
	MaxLen int
}

// A BuiltinKind names a [Builtin].
type BuiltinKind uint8

// The kinds of [Builtin].
const (
	Domain BuiltinKind = iota
	URL
	IPv4
	IPv6
)

var builtins cache.Map[Builtin, *stringGenerator]

func (b Builtin) draw(s *Source) (string, error) {
	switch b.Kind {
	case IPv4:
		address, err := s.ctx.GenerateIPv4(s.tc)
		return asCharacters(address[:]), err
	case IPv6:
		address, err := s.ctx.GenerateIPv6(s.tc)
		return asCharacters(address[:]), err
	default:
		return s.drawString(builtins.Get(b, Builtin.build))
	}
}

func (b Builtin) build() (*stringGenerator, error) {
	return newStringGenerator(func(c *ffi.Context) (ffi.StringGenerator, error) {
		if b.Kind == URL {
			return c.StringGeneratorURL()
		}
		return c.StringGeneratorDomain(uint64(b.MaxLen))
	})
}

func asCharacters(data []byte) string {
	runes := make([]rune, len(data))
	for i, b := range data {
		runes[i] = rune(b)
	}
	return string(runes)
}

// Compose implements [choice.Language]. parts gives only a seed for the engine.
func (b Builtin) Compose(dst []byte, parts choice.Parts) ([]byte, error) {
	c, err := Sample(uint64(parts.Number(math.MaxInt32)), &choice.Request{Kind: choice.Text, Language: b})
	return append(dst, c.Data...), err
}

// Contains implements [choice.Language]. It cannot tell, and accepts every string, so a
// record of layout 1 must be replayed as it is and never edited.
func (Builtin) Contains(string) bool { return true }

// Size implements [choice.Language].
func (Builtin) Size() float64 { return math.Inf(1) }
