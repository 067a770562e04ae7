package redis

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
)

// A pair is the two servers.
type pair struct{ redis, mini *client }

func startPair(t *testing.T) pair { return pair{startRedis(t), startMiniredis(t)} }

// ask returns a server's reply, less what two correct servers could differ in.
func ask(t testing.TB, c *client, command ...string) string {
	t.Helper()
	r := c.do(t, command...)
	if slices.Contains(unordered, command[0]) {
		slices.SortFunc(r.elements, func(a, b reply) int { return strings.Compare(a.scalar, b.scalar) })
	}
	if left, _ := strconv.Atoi(strings.TrimPrefix(r.scalar, ":")); command[0] == "TTL" && left > 0 {
		return fmt.Sprint(":", (left+999)/1000*1000) // only the real server's clock runs
	}
	return r.String()
}

// describe returns all that a server holds at key.
func describe(t testing.TB, c *client, key string) string {
	t.Helper()
	var contents []string
	kind := ask(t, c, "TYPE", key)
	switch kind {
	case "+none":
		return "nothing"
	case "+string":
		contents = []string{"GET", key}
	case "+list":
		contents = []string{"LRANGE", key, "0", "-1"}
	case "+hash":
		contents = []string{"HMGET", key, "x", "y", "z"}
	case "+set":
		contents = []string{"SMEMBERS", key}
	case "+zset":
		contents = []string{"ZRANGE", key, "0", "-1", "WITHSCORES"}
	}
	return fmt.Sprintf("%s %s with TTL %s", kind[1:], ask(t, c, contents...), ask(t, c, "TTL", key)[1:])
}

// An outcome is a command's reply, and what it left at each key.
type outcome struct {
	reply string
	keys  [2]string
}

func perform(t testing.TB, c *client, command []string) outcome {
	t.Helper()
	return outcome{ask(t, c, command...), [2]string{describe(t, c, keys[0]), describe(t, c, keys[1])}}
}

// agree is the property: the servers have the same outcome for each command of a history.
// A known difference ends the history instead, since their data may differ from there on.
func (p pair) agree(rules map[string][]argument, tolerated []difference) func(*hegel.T) {
	parts := []hegel.Part{hegel.MaxSteps(20)}
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		parts = append(parts, hegel.Rule(name, func(t *hegel.T) {
			command := strings.Fields(name)[:1]
			for _, argument := range rules[name] {
				word := argument.Draw(t)
				command = append(command, word)
			}
			switch m := (mismatch{command, perform(t, p.redis, command), perform(t, p.mini, command)}); {
			case m.redis == m.mini:
			case slices.ContainsFunc(tolerated, func(d difference) bool { return d.explains(m) }):
				t.Event("ended by a known difference")
				t.EndSteps()
			default:
				t.Fatalf("%q\nredis:     %v\nminiredis: %v", command, m.redis, m.mini)
			}
		}))
	}
	return func(t *hegel.T) {
		p.redis.do(t, "FLUSHALL")
		p.mini.do(t, "FLUSHALL")
		t.Steps(parts...)
	}
}

func allCommands() map[string][]argument {
	all := map[string][]argument{}
	for _, family := range commands {
		maps.Copy(all, family)
	}
	return all
}

// Set HEGEL_DURATION for a longer search.
func TestMiniredisActsLikeRedis(t *testing.T) {
	p := startPair(t)
	for _, family := range slices.Sorted(maps.Keys(commands)) {
		// Alone, a family's commands build up data for each other.
		rules := maps.Clone(commands[family])
		rules["EXPIRE"] = commands["expiry"]["EXPIRE"]
		t.Run(family, func(t *testing.T) { hegel.Test(t, p.agree(rules, known), hegel.Seed(1), hegel.Cases(60)) })
	}
	t.Run("all", func(t *testing.T) { hegel.Test(t, p.agree(allCommands(), known), hegel.Seed(1), hegel.Cases(200)) })
}
