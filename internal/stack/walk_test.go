package stack

import (
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

func guarded(body func()) { Guard(body, func(panicked any) { panic(panicked) }) }

func onNewGoroutine(body func()) {
	var wg sync.WaitGroup
	wg.Go(body)
	wg.Wait()
}

// pulled calls body on a coroutine. It passes resume the function that runs the coroutine.
func pulled(body func(), resume func(next func())) {
	next, stop := iter.Pull(func(func(int) bool) { body() })
	defer stop()
	resume(func() { next() })
}

func call(body func()) { body() }

func inPull(body func()) { pulled(body, call) }

func inPull2(body func()) {
	next, stop := iter.Pull2(func(func(int, int) bool) { body() })
	defer stop()
	next()
}

func duringStop(body func()) {
	next, stop := iter.Pull(func(yield func(int) bool) {
		yield(0)
		body()
	})
	next()
	stop()
}

func pulledByNewGoroutine(body func()) { pulled(body, onNewGoroutine) }

func pulledByGuardedGoroutine(body func()) {
	pulled(body, func(next func()) { onNewGoroutine(func() { guarded(next) }) })
}

func deep(body func()) { recurse(300, body) }

func recurse(depth int, body func()) {
	if depth == 0 {
		body()
		return
	}
	recurse(depth-1, body)
}

func TestLocateKnowsWhetherAPanicWouldReachAGuard(t *testing.T) {
	type wrappers = []func(func())
	for name, c := range map[string]struct {
		outermostFirst   wrappers
		guarded, primary bool
	}{
		"test":                        {nil, false, true},
		"guard":                       {wrappers{guarded}, true, false},
		"deep in a guard":             {wrappers{guarded, deep}, true, false},
		"goroutine":                   {wrappers{guarded, onNewGoroutine}, false, false},
		"Pull in a test":              {wrappers{inPull}, false, true},
		"Pull in a guard":             {wrappers{guarded, inPull}, true, false},
		"Pull deep in a guard":        {wrappers{guarded, deep, inPull, deep}, true, false},
		"nested Pull2":                {wrappers{guarded, inPull, inPull2, inPull}, true, false},
		"guard between Pulls":         {wrappers{inPull, guarded, inPull}, true, false},
		"stop":                        {wrappers{guarded, duringStop}, true, false},
		"Pull on a goroutine":         {wrappers{guarded, onNewGoroutine, inPull}, false, false},
		"goroutine in a Pull":         {wrappers{guarded, inPull, onNewGoroutine}, false, false},
		"next on a plain goroutine":   {wrappers{guarded, pulledByNewGoroutine}, false, false},
		"next on a guarded goroutine": {wrappers{pulledByGuardedGoroutine}, true, false},
	} {
		var spot Spot
		body := func() { spot = Locate() }
		for _, wrap := range slices.Backward(c.outermostFirst) {
			inner := body
			body = func() { wrap(inner) }
		}
		body()
		if spot.Guarded != c.guarded || spot.Primary != c.primary {
			t.Errorf("%s: Guarded is %t and Primary is %t", name, spot.Guarded, spot.Primary)
		}
	}
}

func markHelper() { MarkHelper() }

// throughHelpers returns the results of Line and Locate from under depth helper frames.
func throughHelpers(depth int) (line, located *Frame) {
	markHelper()
	if depth > 1 {
		return throughHelpers(depth - 1)
	}
	return Line(), Locate().Line
}

func TestLineSkipsHelpers(t *testing.T) {
	for depth := 1; depth < 100; depth++ {
		line, located := throughHelpers(depth)
		if _, _, next, _ := runtime.Caller(0); line != located || line.Line != next-1 {
			t.Fatalf("under %d helpers, Line is %v and Locate finds %v", depth, line, located)
		}
	}
}

func TestLineIsAHelperIfThereIsNothingElse(t *testing.T) {
	var line, located *Frame
	guarded(func() {
		markHelper()
		line, located = throughHelpers(1)
	})
	if !strings.HasSuffix(line.Function, ".throughHelpers") || line.Place != located.Place {
		t.Errorf("Line is %v in %s, and Locate finds %v", line, line.Function, located)
	}
}

func TestLineAndLocateDoNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(100, func() { throughHelpers(30) }); n != 0 {
		t.Errorf("they allocate %v times", n)
	}
}
