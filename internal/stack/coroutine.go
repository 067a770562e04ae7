package stack

import (
	"slices"
	"strings"
)

// describeResumer returns [Spot.Guarded] and [Spot.Primary] for the goroutine that is
// waiting for the calling coroutine. Tracebacks do not say which that is, so it is taken to
// be the coroutine's creator if that is waiting for a coroutine. Otherwise a result is true
// only if it holds for every goroutine that is.
func describeResumer() (guarded, primary bool) {
	all := tracebacks()
	waiting := slices.DeleteFunc(slices.Clone(all), func(t traceback) bool { return !t.waitsForCoroutine() })
	for current := all[0]; ; {
		i := slices.IndexFunc(waiting, func(t traceback) bool { return t.id == current.parent })
		if i < 0 {
			break
		}
		current = waiting[i]
		if guarded, primary = current.describe(); guarded || !current.isCoroutine() {
			return guarded, primary
		}
	}
	// A coroutine that is waiting was itself resumed by one of the others.
	waiting = slices.DeleteFunc(waiting, traceback.isCoroutine)
	guarded, primary = len(waiting) > 0, len(waiting) > 0
	for _, t := range waiting {
		isGuarded, isPrimary := t.describe()
		guarded, primary = guarded && isGuarded, primary && isPrimary
	}
	return guarded, primary
}

func (t traceback) isCoroutine() bool { return strings.HasPrefix(t.creator, "iter.Pull") }

// waitsForCoroutine reports whether the goroutine is in a next or stop function. A
// coroutine that has yielded is in the same state, but inside the first closure of Pull.
func (t traceback) waitsForCoroutine() bool {
	if t.state != "coroutine" {
		return false
	}
	for _, f := range t.frames() {
		if f.Package() == "iter" {
			return !strings.Contains(f.Function, ".func1")
		}
	}
	return false
}

// describe returns [Spot.Guarded] and [Spot.Primary] for the goroutine's own frames.
func (t traceback) describe() (guarded, primary bool) {
	const mainGoroutine = "1" // Its traceback leaves out runtime.main.
	frames := t.frames()
	if slices.ContainsFunc(frames, func(f *Frame) bool { return f.owner == guard }) {
		return true, false
	}
	return false, t.id == mainGoroutine || slices.ContainsFunc(frames, (*Frame).startsPrimary)
}
