package stack

import (
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestInBubble(t *testing.T) {
	if InBubble() {
		t.Error("InBubble is true outside a bubble")
	}
	synctest.Test(t, func(t *testing.T) {
		if !InBubble() {
			t.Error("InBubble is false inside a bubble")
		}
	})
}

// awaitFamily runs body on a new goroutine, and returns its family once ready accepts it.
func awaitFamily(t *testing.T, body func(), ready func([]Goroutine) bool) (family []Goroutine) {
	t.Helper()
	ids := make(chan string, 1)
	go guarded(func() {
		ids <- GoroutineID()
		body()
	})
	id := <-ids
	for start := time.Now(); time.Since(start) < 20*time.Second; time.Sleep(time.Millisecond) {
		if family = Family(id); ready(family) {
			return family
		}
	}
	t.Fatalf("the family is still %+v", family)
	return nil
}

func TestFamilyShowsLibraryFrames(t *testing.T) {
	reader, writer := io.Pipe()
	defer writer.Close()
	g := awaitFamily(t, func() {
		defer func() {
			_ = recover()
			_, _ = reader.Read(make([]byte, 1))
		}()
		panic("so that the traceback has a frame of the runtime")
	}, func(family []Goroutine) bool { return len(family) == 1 && family[0].State == "select" })[0]
	var functions []string
	for _, f := range g.Calls {
		functions = append(functions, strings.TrimPrefix(f.Function, g.Line.Package()+"."))
	}
	const body = "TestFamilyShowsLibraryFrames.func1"
	want := []string{"io.(*pipe).read", "io.(*PipeReader).Read", body + ".1", body, "awaitFamily.func1"}
	if !slices.Equal(functions, want) || g.Running || g.Line != g.Calls[2] || !slices.Equal(g.Users, g.Calls[2:]) {
		t.Errorf("the calls are %q in %+v", functions, g)
	}
}

func TestFamilyListsStandardCodeOnlyIfItRuns(t *testing.T) {
	for state, running := range map[string]bool{"runnable": true, "running": true, "sleep": false} {
		calls := "sort.Sort({0x1, 0x2})\n\t" + roots().std + "sort/sort.go:54 +0x1f"
		g := traceback{state: state, calls: calls}.goroutine()
		if g.Running != running || g.Line.Function != "sort.Sort" || g.isListed() != running {
			t.Errorf("in the state %s, the goroutine is %+v", state, g)
		}
	}
}

func TestFamilyFindsASpinningChild(t *testing.T) {
	done := make(chan struct{})
	defer close(done)
	family := awaitFamily(t, func() {
		go func() {
			for {
				select {
				case <-done:
					return
				default:
					runtime.Gosched()
				}
			}
		}()
		<-done
	}, func(family []Goroutine) bool { return len(family) == 2 && family[0].State == "chan receive" })
	if family[0].Running || !family[1].Running {
		t.Errorf("the family is %+v", family)
	}
}
