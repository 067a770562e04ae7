package stack

import (
	"runtime"
	"strconv"
	"strings"
)

// GoroutineID returns the number that tracebacks give the calling goroutine. It is slow.
func GoroutineID() string {
	var head [64]byte
	return strings.Fields(string(head[:runtime.Stack(head[:], false)]))[1]
}

// A Goroutine is what one goroutine is doing.
type Goroutine struct {
	State string   // such as "chan receive"
	Line  *Frame   // its innermost frame in the user's code, or else in a dependency
	Users []*Frame // all its frames in the user's code
}

// Family describes the goroutine id and those that descend from it, apart from any
// that are only running our code. It stops the world.
func Family(id string) []Goroutine {
	dump := make([]byte, 1<<20)
	n := runtime.Stack(dump, true)
	for ; n == len(dump); n = runtime.Stack(dump, true) {
		dump = make([]byte, 4*n)
	}
	var family []Goroutine
	members := map[string]bool{id: true}
	traces := strings.Split(string(dump[:n]), "\n\n")
	// A child may be listed before its parent.
	for grew := true; grew; {
		grew = false
		for i, trace := range traces {
			header, calls, _ := strings.Cut(trace, "\n")
			_, parent, _ := strings.Cut(calls, " in goroutine ")
			parent, _, _ = strings.Cut(parent, "\n")
			words := strings.Fields(header)
			if len(words) < 2 || !members[words[1]] && !members[parent] {
				continue
			}
			members[words[1]], traces[i], grew = true, "", true
			if g := parseCalls(calls); g.Line != nil {
				_, state, _ := strings.Cut(header, "[")
				g.State = strings.TrimSpace(state[:strings.IndexAny(state, "(,]")])
				family = append(family, g)
			}
		}
	}
	return family
}

// parseCalls reads a traceback, in which a function's line precedes "\tfile:line +0x1f".
func parseCalls(calls string) (g Goroutine) {
	calls, _, _ = strings.Cut(calls, "created by ")
	lines := strings.Split(calls, "\n")
	for i := 1; i < len(lines); i++ {
		place, indented := strings.CutPrefix(lines[i], "\t")
		place, _, _ = strings.Cut(place, " +0x")
		colon := strings.LastIndexByte(place, ':')
		line, err := strconv.Atoi(place[colon+1:])
		if !indented || err != nil {
			continue
		}
		f := newFrame(place[:colon], line, lines[i-1])
		if f.owner < standard && (g.Line == nil || f.owner < g.Line.owner) {
			g.Line = f
		}
		if f.owner == user {
			g.Users = append(g.Users, f)
		}
	}
	return g
}
