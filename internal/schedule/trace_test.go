package schedule

import "testing"

func TestPreemptionsCountBeforeSwitches(t *testing.T) {
	trace := func(preemptions, switches int) *Trace {
		return &Trace{Preemptions: preemptions, Plan: Plan{Switches: make([]Switch, switches)}}
	}
	ordered := []*Trace{trace(0, 0), trace(0, 5), trace(1, 1), trace(1, 2)}
	for i, a := range ordered {
		for j, b := range ordered {
			if got := Simpler(a, b); got != (i < j) {
				t.Errorf("Simpler(%+v, %+v) = %v", a, b, got)
			}
		}
	}
}

func TestALongTraceKeepsBothEnds(t *testing.T) {
	for _, n := range []int{1, 2 * keptTurns, 2*keptTurns + 1, 4*keptTurns + 1, 1000} {
		var trace Trace
		for i := range n {
			trace.endTurn(&goroutine{Identity: &Identity{Stream: i}, stop: yielded}, false)
		}
		first, omitted, rest := trace.Turns()
		if omitted != max(n-2*keptTurns, 0) || len(first)+omitted+len(rest) != n {
			t.Fatalf("%d turns became %d, %d omitted, and %d", n, len(first), omitted, len(rest))
		}
		for i, turn := range append(first, rest...) {
			if i >= len(first) {
				i += omitted
			}
			if turn.Stream != i {
				t.Fatalf("of %d turns, number %d is in place %d", n, turn.Stream, i)
			}
		}
	}
}
