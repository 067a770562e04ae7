package hegel_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func TestFailureThatHappensOnceKeepsItsEvidence(t *testing.T) {
	for name, c := range map[string]struct {
		within func(*hegel.T, func(*hegel.T))
		option hegel.Option
	}{
		"case":    {within: places["case"]},
		"engine":  {places["case"], hegel.Engine(hegel.EngineOnly)},
		"workers": {places["case"], hegel.Workers(3)},
		"Go":      {within: places["Go"]},
		"step":    {within: places["step"]},
	} {
		t.Run(name, func(t *testing.T) {
			var calls atomic.Int32
			f := mustFail(t, func(t *hegel.T) {
				c.within(t, func(t *hegel.T) {
					port := thousand.Draw(t)
					call := calls.Add(1)
					t.Logf("call %d used port %d.", call, port)
					if call == 20 {
						t.Fatal("refused")
					}
				})
			}, c.option)
			port := lastMatch(t, f.Error(), `call 20 used port (\d+)\.`)
			wantText(t, f, "could not be repeated", "port := "+port+" ", "call 20 used", "refused", "flaky: it failed once", "hegel.Replay(")
		})
	}
}

// replayNotice returns what a run says when the case in HEGEL_REPLAY does not fail.
func replayNotice(t *testing.T, property func(*hegel.T), name hegel.Option, token string) string {
	t.Helper()
	t.Setenv("HEGEL_REPLAY", token)
	var output strings.Builder
	mustPass(t, property, name, hegel.Output(&output))
	return output.String()
}

func TestReplayOfAnUnconfirmedFailureNeverSaysThatItIsGone(t *testing.T) {
	name, calls := hegel.Name("rare"), 0
	property := func(t *hegel.T) {
		digit.Draw(t)
		if calls++; calls == 5 {
			t.Fatal("rare")
		}
	}
	wantText(t, replayNotice(t, property, name, mustFail(t, property, name).Token), "may still be there", "flaky")
}

func TestReplayOfAFlakyFailureTriesUntilItFails(t *testing.T) {
	name, calls := hegel.Name("seldom"), 0
	property := func(t *hegel.T) {
		digit.Draw(t)
		if calls++; calls%40 == 0 {
			t.Fatal("seldom")
		}
	}
	t.Setenv("HEGEL_REPLAY", mustFail(t, property, name).Token)
	calls = 0
	wantText(t, mustFail(t, property, name), "the case in HEGEL_REPLAY failed", "seldom", "on replay 40")
}

func TestReplayWhoseGoroutinesDrawOtherValuesNeverSaysThatItIsGone(t *testing.T) {
	// A counter stands for the scheduler, which decides what the goroutine draws.
	name, replays := hegel.Name("scheduled"), -1
	property := func(t *hegel.T) {
		t.Go(func(t *hegel.T) {
			if replays < 0 {
				failsAbove(41)(t)
			} else if replays++; replays%2 == 0 {
				gen.String().Draw(t)
			} else {
				thousand.Draw(t)
			}
		})
	}
	token := mustFail(t, property, name).Token
	replays = 0
	wantText(t, replayNotice(t, property, name, token), "may still be there", "other draws")
}

func TestReplayWhoseStepIsSkippedNeverSaysThatItIsGone(t *testing.T) {
	name := hegel.Name("skipped step")
	token := mustFail(t, machineOf(hegel.Rule("rule", func(t *hegel.T) { t.Fatal("bad") })), name).Token
	skips := machineOf(hegel.Rule("rule", func(t *hegel.T) { t.Skip("no server") }))
	wantText(t, replayNotice(t, skips, name, token), "may still be there", "steps was skipped")
}

func TestFlakyFailureFailsWithACaveat(t *testing.T) {
	for name, fails := range map[string]func(call int) bool{
		"once":      func(call int) bool { return call == 3 },
		"sometimes": func(call int) bool { return call%2 == 0 },
	} {
		t.Run(name, func(t *testing.T) {
			calls := 0
			property := func(t *hegel.T) {
				gen.Bool().Draw(t)
				if calls++; fails(calls) {
					t.Fatal("unlucky")
				}
			}
			f := mustFail(t, property)
			if f.Caveat == "" || f.Message != "unlucky" || len(f.Draws) != 1 {
				t.Errorf("got %#v", f)
			}
			wantText(t, f, "flaky: "+strings.Split(f.Caveat, "\n")[0])
			calls = 0
			wantText(t, seeded(property, hegel.Nondeterminism(hegel.Forbid)), "unlucky", "the run was stopped")
		})
	}
}
