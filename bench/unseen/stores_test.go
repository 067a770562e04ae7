package unseen

import (
	"maps"
	"slices"
	"strconv"

	"github.com/purehegel/purehegel/bench/internal/both"
)

func lruSystem() map[string]rule {
	const capacity = 8
	cache := lru{capacity: capacity, values: map[int]int{}}
	values, used, clock := map[int]int{}, map[int]int{}, 0
	keys := both.Range(0, 50)
	return map[string]rule{
		"put": newRule(func(args []int) bool {
			cache.put(args[0], args[1])
			clock++
			values[args[0]], used[args[0]] = args[1], clock
			if len(values) > capacity {
				delete(values, slices.MinFunc(slices.Collect(maps.Keys(values)), func(a, b int) int { return used[a] - used[b] }))
			}
			return true
		}, keys, both.Int()),
		"get": newRule(func(args []int) bool {
			clock++
			used[args[0]] = clock
			got, found := cache.get(args[0])
			want, present := values[args[0]]
			return got == want && found == present
		}, keys),
	}
}

func queueSystem() map[string]rule {
	var q queue
	var model []int
	return map[string]rule{
		"push": newRule(func(args []int) bool {
			q.push(args[0])
			model = append(model, args[0])
			return q.count == len(model)
		}, both.Int()),
		"pop": newRule(func([]int) bool {
			if len(model) == 0 {
				return q.count == 0
			}
			want := model[0]
			model = model[1:]
			return q.pop() == want
		}),
	}
}

func setSystem() map[string]rule {
	var set idSet
	model, ids := map[int]bool{}, both.Range(1, 1_000_000)
	agrees := func() bool {
		return !slices.ContainsFunc(slices.Collect(maps.Keys(model)), func(id int) bool { return !set.has(id) })
	}
	return map[string]rule{
		"add": newRule(func(args []int) bool {
			if len(model) < slots*3/4 {
				set.add(args[0])
				model[args[0]] = true
			}
			return agrees()
		}, ids),
		"remove": newRule(func(args []int) bool {
			set.remove(args[0])
			delete(model, args[0])
			return agrees() && !set.has(args[0])
		}, ids),
	}
}

// idsAt returns two ids that hash to slot.
func idsAt(slot int) (ids []int) {
	for id := 1; len(ids) < 2; id++ {
		if home(id) == slot {
			ids = append(ids, id)
		}
	}
	return ids
}

func transactionSystem() map[string]rule {
	store, snapshots := layeredStore{{}}, []map[int]int{{}}
	keys := both.Range(0, 9)
	current := func() map[int]int { return snapshots[len(snapshots)-1] }
	return map[string]rule{
		"set": newRule(func(args []int) bool {
			store.set(strconv.Itoa(args[0]), &args[1])
			current()[args[0]] = args[1]
			return true
		}, keys, both.Int()),
		"delete": newRule(func(args []int) bool {
			store.set(strconv.Itoa(args[0]), nil)
			delete(current(), args[0])
			return true
		}, keys),
		"get": newRule(func(args []int) bool {
			got := store.get(strconv.Itoa(args[0]))
			want, present := current()[args[0]]
			return (got != nil) == present && (got == nil || *got == want)
		}, keys),
		"begin": newRule(func([]int) bool {
			store.begin()
			snapshots = append(snapshots, maps.Clone(current()))
			return true
		}),
		"commit": newRule(func([]int) bool {
			if n := len(snapshots); n > 1 {
				store.commit()
				snapshots = slices.Delete(snapshots, n-2, n-1)
			}
			return true
		}),
		"rollback": newRule(func([]int) bool {
			if n := len(snapshots); n > 1 {
				store.rollback()
				snapshots = snapshots[:n-1]
			}
			return true
		}),
	}
}

func leaseSystem() map[string]rule {
	l, remaining := leases{due: map[int]int{}}, map[int]int{}
	keys := both.Range(0, 9)
	return map[string]rule{
		"grant": newRule(func(args []int) bool {
			l.grant(args[0], args[1])
			remaining[args[0]] = args[1]
			return len(l.due) == len(remaining)
		}, keys, both.Range(1, 60)),
		"revoke": newRule(func(args []int) bool {
			l.revoke(args[0])
			delete(remaining, args[0])
			return len(l.due) == len(remaining)
		}, keys),
		"advance": newRule(func(args []int) bool {
			l.advance(args[0])
			for key := range remaining {
				if remaining[key] -= args[0]; remaining[key] <= 0 {
					delete(remaining, key)
				}
			}
			return len(l.due) == len(remaining)
		}, both.Range(0, 60)),
	}
}

func storeBugs() []bug {
	var puts []step
	for _, key := range []int{0, 1, 2, 3, 4, 5, 6, 7, 0, 8} {
		puts = append(puts, do("put", key, 1))
	}
	push, pop := []step{do("push", 1)}, []step{do("pop")}
	lastSlot := idsAt(slots - 1)
	return []bug{
		newMachineBug("update does not count as a use", lruSystem, append(puts, do("get", 0)),
			fix{"\tc.values[key] = value", "\tc.values[key] = value\nc.touch(key)"}),
		newMachineBug("ring shrinks while it wraps", queueSystem, slices.Concat(slices.Repeat(push, 16), slices.Repeat(pop, 8), slices.Repeat(push, 2), slices.Repeat(pop, 10)),
			fix{"copy(shrunk, q.ring[q.head:])", "copy(shrunk[copy(shrunk, q.ring[q.head:]):], q.ring)"}),
		newMachineBug("removal at the end of the table", setSystem, []step{do("add", lastSlot[0]), do("add", idsAt(0)[0]), do("remove", lastSlot[0])},
			fix{"home(s[i]) <= hole", "(i-home(s[i])+slots)%slots >= (i-hole+slots)%slots"}),
		newMachineBug("nested commit forgets a deletion", transactionSystem,
			[]step{do("set", 1, 1), do("begin"), do("begin"), do("delete", 1), do("commit"), do("get", 1)},
			fix{"\t\tif v == nil {", "\t\tif v == nil && len(*s) == 2 {"}),
		newMachineBug("revoked lease keeps its timer", leaseSystem, []step{do("grant", 1, 5), do("revoke", 1), do("grant", 1, 50), do("advance", 10)},
			fix{"delete(l.due, key)\n\tl.cancelTimer(key)", "l.cancelTimer(key)\ndelete(l.due, key)"}),
	}
}
