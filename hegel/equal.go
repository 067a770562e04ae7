package hegel

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/purehegel/purehegel/internal/equal"
)

// Equal stops the case like [T.Fatal], with a diff, unless got equals want under
// [cmp.Equal] with the given options. Unlike there, unexported fields are compared,
// a pointer always equals itself, and these values are compared by what they mean:
//
//   - NaN equals NaN. Maps with NaN keys are equal if their entries can be paired.
//   - A big.Int, big.Rat or big.Float goes by its value, whatever its precision.
//   - A protobuf message goes by its fields, extensions and unknown fields. Options can
//     name the Go fields of a message that has the open API and no extensions. For any
//     other message, use the options of package protocmp.
//   - A bytes.Buffer, strings.Builder, list.List, sync.Map or atomic.Pointer goes by what
//     it holds, and a sync.Pool is ignored.
//
// An Equal method, comparer or transformer for such a type replaces the rule for it,
// except that two NaNs, or two *big.Int of one value, are always equal.
func Equal[V any](t testing.TB, got, want V, options ...cmp.Option) {
	if !equal.Values(got, want, options) {
		t.Helper()
		t.Fatalf("not equal (-want +got):\n%v", equal.Diff{Want: want, Got: got, Options: options})
	}
}
