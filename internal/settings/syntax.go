package settings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A syntax is how values of one type are written in hegel.toml and in a variable. Each
// function reports whether the value is valid, and each want describes the valid values.
type syntax[V any] struct {
	fromFile       func(*node) (V, bool)
	wantInFile     string
	fromVariable   func(string) (V, bool)
	wantInVariable string
}

var boolean = syntax[bool]{
	fromFile:       (*node).boolean,
	wantInFile:     "true or false",
	fromVariable:   words[bool]{{"true", true}, {"1", true}, {"yes", true}, {"false", false}, {"0", false}, {"no", false}}.find,
	wantInVariable: "true, 1, yes, false, 0 or no",
}

// anythingButZero is the engine's syntax for HEGEL_STATISTICS, which even "false" turns on.
var anythingButZero = syntax[bool]{
	fromVariable: func(text string) (bool, bool) { return text != "0", true },
}

// goBoolean takes what the engine takes for a boolean, and what Go's flags take.
var goBoolean = syntax[bool]{
	fromVariable: func(text string) (bool, bool) {
		if on, err := strconv.ParseBool(text); err == nil {
			return on, true
		}
		return boolean.fromVariable(text)
	},
	wantInVariable: "1 or 0",
}

var count = syntax[uint64]{
	fromFile: func(n *node) (uint64, bool) {
		value, ok := n.unsigned()
		return value, ok && value > 0
	},
	wantInFile: "a positive integer",
	fromVariable: func(text string) (uint64, bool) {
		value, ok := decimal(text)
		return value, ok && value > 0
	},
	wantInVariable: "a positive integer",
}

func decimal(text string) (uint64, bool) {
	value, err := strconv.ParseUint(strings.TrimPrefix(text, "+"), 10, 64)
	return value, err == nil
}

type seed struct {
	value uint64
	set   bool
}

var optionalSeed = syntax[seed]{
	fromFile: func(n *node) (seed, bool) {
		if text, ok := n.text(); ok {
			return seed{}, text == "none"
		}
		value, ok := n.unsigned()
		return seed{value, true}, ok
	},
	wantInFile: `an integer from 0 to 2^64-1, or "none"`,
	fromVariable: func(text string) (seed, bool) {
		value, ok := decimal(text)
		return seed{value, ok}, ok || text == "none"
	},
	wantInVariable: "an integer from 0 to 2^64-1, or none",
}

// folder gives "" for no database. Only in hegel.toml is "default" more than a path.
var folder = syntax[string]{
	fromFile: func(n *node) (string, bool) {
		switch text, ok := n.text(); text {
		case "disabled":
			return "", true
		case "default":
			return defaultDatabase, true
		default:
			return text, ok && text != ""
		}
	},
	wantInFile: `a path in quotes, "disabled" or "default"`,
	fromVariable: func(text string) (string, bool) {
		if text == "disabled" {
			return "", true
		}
		return strings.ToValidUTF8(text, "\uFFFD"), true // The engine takes only UTF-8.
	},
}

var workers = syntax[int]{
	fromVariable: func(text string) (int, bool) {
		n, err := strconv.Atoi(text)
		return n, err == nil && 1 <= n && n <= MaxWorkers
	},
	wantInVariable: "a number from 1 to " + strconv.Itoa(MaxWorkers),
}

func positiveTime(example string) syntax[time.Duration] {
	return syntax[time.Duration]{
		fromVariable: func(text string) (time.Duration, bool) {
			d, err := time.ParseDuration(text)
			return d, err == nil && d > 0
		},
		wantInVariable: "a positive time, such as " + example,
	}
}

// words are the names of values, in the order in which an error lists them.
type words[V any] []struct {
	name  string
	value V
}

func (w words[V]) find(name string) (value V, ok bool) {
	for _, word := range w {
		if word.name == name {
			return word.value, true
		}
	}
	return value, false
}

// list joins the names, each written with format.
func (w words[V]) list(format string) string {
	names := make([]string, len(w))
	for i, word := range w {
		names[i] = fmt.Sprintf(format, word.name)
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

func oneOf[V any](w words[V]) syntax[V] {
	return syntax[V]{
		fromFile: func(n *node) (V, bool) {
			name, _ := n.text()
			return w.find(name)
		},
		wantInFile:     w.list("%q"),
		fromVariable:   w.find,
		wantInVariable: w.list("%s"),
	}
}

// setOf is the syntax of a list of flags. Unless all is 0, a list of the one word "all"
// stands for it.
func setOf[F ~uint32](all F, w words[F]) syntax[F] {
	union := func(names []string) (flags F, ok bool) {
		if all != 0 && slices.Equal(names, []string{"all"}) {
			return all, true
		}
		for _, name := range names {
			flag, ok := w.find(name)
			if !ok {
				return 0, false
			}
			flags |= flag
		}
		return flags, true
	}
	form := syntax[F]{
		fromFile: func(n *node) (F, bool) {
			names, ok := n.texts()
			if !ok {
				return 0, false
			}
			return union(names)
		},
		wantInFile: "an array of " + w.list("%q"),
		fromVariable: func(text string) (F, bool) {
			if text == "none" {
				return 0, true
			}
			names := strings.Split(text, ",")
			for i, name := range names {
				names[i] = strings.TrimSpace(name)
			}
			return union(names)
		},
		wantInVariable: "a comma-separated list of " + w.list("%s") + ", or none",
	}
	if all != 0 {
		form.wantInFile += `, or ["all"]`
		form.wantInVariable += ", or all"
	}
	return form
}
