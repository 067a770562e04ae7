package schedule

import (
	"errors"
	"math"
	"reflect"
	"testing"
)

// Tokens hold plans, so these texts must never change.
var encodedPlans = map[string]Plan{
	"\x00":                                 {},
	"\xac\x02\x01\x02\x03\x00\x80\x01\x04": {Seed: 300, Switches: []Switch{{1, 2, 3}, {0, 128, 4}}},
	"\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01\x00\xff\xff\xff\xff\x07\x00": {Seed: math.MaxUint64, Switches: []Switch{{Step: math.MaxInt32}}},
}

func TestThePlansFormatIsStable(t *testing.T) {
	for text, want := range encodedPlans {
		if got, err := DecodePlan(text); !reflect.DeepEqual(got, want) || err != nil || want.Encode() != text {
			t.Errorf("%q reads as %+v, %v; %+v is written %q", text, got, err, want, want.Encode())
		}
	}
}

func TestADamagedPlanIsRefused(t *testing.T) {
	for name, text := range map[string]string{
		"no seed":             "",
		"half a number":       "\x80",
		"a third of a switch": "\x00\x01",
		"no target":           "\x00\x01\x02",
		"half a target":       "\x00\x01\x02\x80",
		"a step too large":    "\x00\x00\x80\x80\x80\x80\x08\x00",
		"a seed too large":    "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02",
	} {
		if got, err := DecodePlan(text); !errors.Is(err, errDamaged) {
			t.Errorf("a plan with %s reads as %+v, %v", name, got, err)
		}
	}
}

func FuzzDecodePlan(f *testing.F) {
	for text := range encodedPlans {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if first, err := DecodePlan(text); err == nil {
			if second, err := DecodePlan(first.Encode()); !reflect.DeepEqual(first, second) || err != nil {
				t.Errorf("%q reads as %+v, and then as %+v, %v", text, first, second, err)
			}
		}
	})
}
