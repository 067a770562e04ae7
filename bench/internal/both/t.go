// Package both lets a property be written once, and searched with purehegel and with rapid.
// Each generator is the one that a user of either library would write.
package both

import (
	"maps"
	"slices"

	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// A T is a case of one of the libraries. Exactly one of its fields is set.
type T struct {
	ours   *hegel.T
	theirs *rapid.T
}

// Assume rejects the case unless ok.
func (t T) Assume(ok bool) {
	if t.ours != nil {
		t.ours.Assume(ok)
	} else if !ok {
		t.theirs.SkipNow()
	}
}

// Steps runs a state machine of the library's default length, and reports whether every step
// returned true. No rule is called after one has returned false.
func (t T) Steps(rules map[string]func(T) bool) bool {
	ok := true
	if t.ours == nil {
		actions := map[string]func(*rapid.T){}
		for name, rule := range rules {
			actions[name] = func(t *rapid.T) { ok = ok && rule(T{theirs: t}) }
		}
		t.theirs.Repeat(actions)
		return ok
	}
	var parts []hegel.Part
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		parts = append(parts, hegel.Rule(name, func(t *hegel.T) {
			if ok = rules[name](T{ours: t}); !ok {
				t.EndSteps()
			}
		}))
	}
	t.ours.Steps(parts...)
	return ok
}

// Pick draws one of values. Like Choose, it builds a generator for the library of t alone, so
// that neither library pays for the other.
func Pick[V any](t T, values []V) V {
	if t.ours != nil {
		return gen.SampledFrom(values).Draw(t.ours)
	}
	return rapid.SampledFrom(values).Draw(t.theirs, "v")
}

// Choose draws from a OneOf that has a Custom generator for each of builds.
func Choose[V any](t T, builds ...func(T) V) V {
	if t.ours != nil {
		return gen.OneOf(each(builds, ourCustom)...).Draw(t.ours)
	}
	return rapid.OneOf(each(builds, theirCustom)...).Draw(t.theirs, "v")
}

func each[From, To any](values []From, f func(From) To) []To {
	results := make([]To, len(values))
	for i, v := range values {
		results[i] = f(v)
	}
	return results
}
