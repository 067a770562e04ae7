package stack

import (
	"runtime"
	"strconv"
	"strings"
)

// A traceback is the part of the output of [runtime.Stack] that describes one goroutine.
type traceback struct {
	id, state string
	parent    string // the id of the goroutine that created it
	creator   string // the function that created it
	calls     string
}

// tracebacks describes every goroutine, starting with the caller's. It stops the world.
func tracebacks() []traceback {
	dump := make([]byte, 64<<10)
	n := runtime.Stack(dump, true)
	for ; n == len(dump); n = runtime.Stack(dump, true) {
		dump = make([]byte, 4*n)
	}
	return parseTracebacks(string(dump[:n]))
}

// ParseCrash reads what the runtime prints when a process dies of a panic or a fatal error. It
// returns the message, and the goroutine that died. It reports false if output has no such thing.
func ParseCrash(output string) (headline string, g Goroutine, ok bool) {
	output = "\n" + output
	start := max(strings.LastIndex(output, "\npanic: "), strings.LastIndex(output, "\nfatal error: "))
	if start < 0 {
		return "", g, false
	}
	headline, _, _ = strings.Cut(output[start+1:], "\n\n")
	if _, dump, found := strings.Cut(output[start:], "\n\ngoroutine "); found {
		g = parseTracebacks("goroutine " + dump)[0].goroutine()
	}
	return strings.TrimSpace(headline), g, true
}

func parseTracebacks(dump string) (all []traceback) {
	for text := range strings.SplitSeq(dump, "\n\n") {
		header, body, _ := strings.Cut(text, "\n")
		words := strings.Fields(header)
		_, state, _ := strings.Cut(header, "[")
		state, _, _ = strings.Cut(state, " labels:")
		if len(words) < 2 {
			continue
		}
		t := traceback{id: words[1], state: plainState(state)}
		t.calls, body, _ = strings.Cut(body, "\ncreated by ")
		creation, _, _ := strings.Cut(body, "\n")
		t.creator, t.parent, _ = strings.Cut(creation, " in goroutine ")
		all = append(all, t)
	}
	return all
}

// plainState returns a goroutine's state without the remarks that the runtime adds to it.
func plainState(state string) string {
	if end := strings.IndexAny(state, "(,]"); end >= 0 {
		state = state[:end]
	}
	return strings.TrimSpace(state)
}

// frames returns the goroutine's frames, innermost first. The runtime leaves out most of
// its own, and the middle of a stack of more than 100.
func (t traceback) frames() (frames []*Frame) {
	// A line "function(arguments)" precedes each "\tfile:line +0x1f".
	lines := strings.Split(t.calls, "\n")
	for i := 1; i < len(lines); i++ {
		place, indented := strings.CutPrefix(lines[i], "\t")
		place, _, _ = strings.Cut(place, " +0x")
		place, _, _ = strings.Cut(place, " fp=0x")
		colon, arguments := strings.LastIndexByte(place, ':'), strings.LastIndexByte(lines[i-1], '(')
		line, err := strconv.Atoi(place[colon+1:])
		if !indented || err != nil || colon < 0 || arguments < 0 {
			continue
		}
		function := lines[i-1][:arguments]
		if function == "panic" {
			function = "runtime.gopanic"
		}
		frames = append(frames, NewFrame(place[:colon], line, function))
	}
	return frames
}
