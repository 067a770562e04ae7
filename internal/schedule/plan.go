package schedule

import (
	"encoding/binary"
	"errors"
	"math"
)

// A Plan decides the schedule of one case. It is immutable. Its zero value gives the simplest
// schedule: each goroutine runs until it blocks or ends, and the next one in order then follows.
//
// A plan is kept apart from the record of the case's draws, so that each can shrink by itself, and
// so that a stored case has the same draws in either build.
type Plan struct {
	// Seed decides the order of selects, timers and maps, and the numbers of math/rand.
	Seed uint64
	// Switches are the decisions that differ from the simplest schedule.
	Switches []Switch
	// Search, if it is set, makes every decision at random instead.
	Search *Search
}

// A Switch says which goroutine runs after the given step of another. Goroutines are numbered in
// the order in which they start, and each counts its own steps, so that a switch keeps its
// meaning when another is deleted.
type Switch struct{ From, Step, To int32 }

// Encode returns the seed and the switches as varints. This is a stored format.
func (p Plan) Encode() string {
	data := binary.AppendUvarint(nil, p.Seed)
	for _, s := range p.Switches {
		for _, n := range [...]int32{s.From, s.Step, s.To} {
			data = binary.AppendUvarint(data, uint64(n))
		}
	}
	return string(data)
}

// DecodePlan is the inverse of [Plan.Encode].
func DecodePlan(encoded string) (Plan, error) {
	var numbers []uint64
	for data := []byte(encoded); len(data) > 0; {
		n, size := binary.Uvarint(data)
		if size <= 0 || len(numbers) > 0 && n > math.MaxInt32 {
			return Plan{}, errDamaged
		}
		numbers, data = append(numbers, n), data[size:]
	}
	if len(numbers)%3 != 1 {
		return Plan{}, errDamaged
	}
	p := Plan{Seed: numbers[0]}
	for rest := numbers[1:]; len(rest) > 0; rest = rest[3:] {
		p.Switches = append(p.Switches, Switch{int32(rest[0]), int32(rest[1]), int32(rest[2])})
	}
	return p, nil
}

var errDamaged = errors.New("its schedule is damaged")
