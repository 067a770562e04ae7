package redis

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
)

// A difference is a way in which miniredis v2.40.0 is known to differ from Redis 7.0.
type difference struct {
	name     string
	commands []string
	// when narrows it down, so that other differences in the same commands are still found.
	when    func(mismatch) bool
	history hegel.Option // as a report gave it
}

// A mismatch is a command whose outcomes differ.
type mismatch struct {
	command     []string
	redis, mini outcome
}

func (d difference) explains(m mismatch) bool {
	return slices.Contains(d.commands, m.command[0]) && d.when(m)
}

func (m mismatch) last() string { return m.command[len(m.command)-1] }

func (m mismatch) onlyRedisRefuses() bool { return m.redis.reply == "-ERR" && m.mini.reply[0] != '-' }

func (o outcome) holds(pattern string) bool {
	return regexp.MustCompile(pattern).MatchString(fmt.Sprint(o.keys))
}

var known = []difference{
	{
		"integers with a plus sign or a leading zero are accepted",
		[]string{"INCR", "DECR", "INCRBY", "DECRBY", "HINCRBY"},
		func(m mismatch) bool { return m.onlyRedisRefuses() && m.redis.holds(`"(\+|0\d)`) },
		hegel.Example(hegel.Step("SET", "a", "01"), hegel.Step("INCR", "a")),
	},
	{
		"DECRBY of the least integer overflows",
		[]string{"DECRBY"},
		func(m mismatch) bool { return m.redis.reply == "-ERR" && m.last() == "-9223372036854775808" },
		hegel.Example(hegel.Step("DECRBY", "a", "-9223372036854775808")),
	},
	{
		"HINCRBY overflows",
		[]string{"HINCRBY"},
		func(m mismatch) bool {
			return m.onlyRedisRefuses() && strings.Contains(fmt.Sprint(m.command, m.redis.keys), "92233720368547758")
		},
		hegel.Example(hegel.Step("HINCRBY", "a", "x", "1"), hegel.Step("HINCRBY", "a", "x", "9223372036854775807")),
	},
	{
		"SETRANGE with no text creates or pads the key",
		[]string{"SETRANGE"},
		func(m mismatch) bool { return m.last() == "" && m.redis.reply[0] == ':' },
		hegel.Example(hegel.Step("SETRANGE", "a", "0", "")),
	},
	{
		"GETRANGE of a backward range before the start gives the first byte",
		[]string{"GETRANGE"},
		func(m mismatch) bool { return m.redis.reply == `""` && m.command[2][0] == '-' && m.last()[0] == '-' },
		hegel.Example(hegel.Step("INCR", "a"), hegel.Step("GETRANGE", "a", "-1", "-2")),
	},
	{
		"GETEX checks its time before its key",
		[]string{"GETEX"},
		func(m mismatch) bool { return m.mini.reply == "-ERR" && (m.last() == "0" || m.last() == "-1") },
		hegel.Example(hegel.Step("GETEX", "a", "EX", "0")),
	},
	{
		"GETEX sets the TTL of a key of the wrong type",
		[]string{"GETEX"},
		func(m mismatch) bool { return m.redis.reply == "-WRONGTYPE" && m.mini.reply == "-WRONGTYPE" },
		hegel.Example(hegel.Step("RPUSH", "a", "x", "x"), hegel.Step("GETEX", "a", "EX", "100000")),
	},
	{
		"moving a key's only element onto itself loses its TTL",
		[]string{"RPOPLPUSH", "LMOVE", "SMOVE"},
		func(m mismatch) bool {
			return m.command[1] == m.command[2] && m.redis.reply == m.mini.reply && m.mini.holds("TTL -1")
		},
		hegel.Example(hegel.Step("LPUSH", "a", "x"), hegel.Step("EXPIRE", "a", "100000"), hegel.Step("RPOPLPUSH", "a", "a")),
	},
	{
		"storing an empty set leaves a key",
		[]string{"SDIFFSTORE", "SINTERSTORE", "SUNIONSTORE"},
		func(m mismatch) bool { return m.mini.holds(`set \[] `) },
		hegel.Example(hegel.Step("SDIFFSTORE", "a", "a", "a")),
	},
	{
		"ZPOPMAX with a count of 0 pops everything",
		[]string{"ZPOPMAX"},
		func(m mismatch) bool { return m.last() == "0" && m.redis.reply == "[]" },
		hegel.Example(hegel.Step("ZADD", "a", "0", "x"), hegel.Step("ZPOPMAX count", "a", "0")),
	},
	{
		"ZINCRBY stores a score that is not a number",
		[]string{"ZINCRBY"},
		func(m mismatch) bool { return m.mini.holds("nan") },
		hegel.Example(hegel.Step("ZADD", "a", "inf", "x"), hegel.Step("ZINCRBY", "a", "-inf", "x")),
	},
}

// When a new version of either server ends a difference, this says which to delete.
func TestKnownDifferencesRemain(t *testing.T) {
	p := startPair(t)
	explicitOnly := hegel.Phases(hegel.PhaseExplicit)
	for i, d := range known {
		t.Run(d.name, func(t *testing.T) {
			others := slices.Concat(known[:i], known[i+1:])
			err := hegel.Run(p.agree(allCommands(), others), d.history, explicitOnly)
			if _, differs := errors.AsType[*hegel.Failure](err); !differs {
				t.Fatalf("got %v, want a difference", err)
			}
			t.Log(err)
			hegel.Test(t, p.agree(allCommands(), []difference{d}), d.history, explicitOnly)
		})
	}
}
