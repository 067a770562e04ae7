package gosrc_test

import (
	"errors"
	"io"
	"math"
	"math/big"
	"reflect"
	"testing"
	"time"

	"github.com/purehegel/purehegel/internal/gosrc"
)

// TestSourceCompilesAndEqualsOriginal shows that the source evaluates to the sample,
// so a copy that has the same source is equal to both.
func TestCopyHasTheSameSourceAndSharesNothing(t *testing.T) {
	for _, value := range samples() {
		copied := gosrc.Copy(value, here)
		line := gosrc.Of(value, here).Line()
		if got := gosrc.Of(copied, here); got.Line() != line || !got.Exact() || reflect.TypeOf(copied) != reflect.TypeOf(value) {
			t.Fatalf("the copy of %s is %s", line, got.Line())
		}
		original := map[uintptr]bool{}
		eachReference(reflect.ValueOf(value), func(v reflect.Value) { original[v.Pointer()] = true })
		eachReference(reflect.ValueOf(copied), func(v reflect.Value) {
			if original[v.Pointer()] {
				t.Fatalf("the copy of %s shares a %v with it", line, v.Type())
			}
		})
	}
}

// eachReference visits the pointers, slices and maps in v that lead to memory of their own.
func eachReference(v reflect.Value, visit func(reflect.Value)) {
	if !v.IsValid() || v.IsZero() || v.Type().PkgPath() == "unique" {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.Type() == reflect.TypeFor[*time.Location]() || v.Pointer() == reflect.ValueOf(io.EOF).Pointer() {
			return
		}
		if v.Type().Elem().Size() > 0 {
			visit(v)
		}
		fallthrough
	case reflect.Interface:
		eachReference(v.Elem(), visit)
	case reflect.Struct:
		for _, field := range v.Fields() {
			eachReference(field, visit)
		}
	case reflect.Map:
		visit(v)
		for key, value := range v.Seq2() {
			eachReference(key, visit)
			eachReference(value, visit)
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice && v.Len() > 0 && v.Type().Elem().Size() > 0 {
			visit(v)
		}
		for _, element := range v.Seq2() {
			eachReference(element, visit)
		}
	}
}

func copyOf[V any](v V) V { return gosrc.Copy(hidden{v}, here).(hidden).value.(V) }

func TestCopyLosesWhatTheSourceLoses(t *testing.T) {
	roomy := make([]int, 2, 10)
	if got := copyOf([][]int{roomy, roomy, roomy[:0]}); cap(got[0]) != 2 || cap(got[2]) != 0 || got[2] == nil || &got[0][0] == &got[1][0] {
		t.Error("the copy keeps spare capacity or a shared array")
	}
	mine := errors.New("mine")
	if got := copyOf([]error{mine, mine}); errors.Is(got[0], mine) || errors.Is(got[0], got[1]) || got[0].Error() != "mine" {
		t.Errorf("the copies of an error are not new errors with its text: %v", got)
	}
	now := time.Now()
	if got := copyOf(now); got != now.Round(0) {
		t.Errorf("the copy of %v is %v", now, got)
	}
	if got := copyOf(math.Float64frombits(0x7ff8 << 48)); math.Float64bits(got) != math.Float64bits(math.NaN()) {
		t.Errorf("the copy of a NaN has the bits %#x", math.Float64bits(got))
	}
	if got := copyOf(new(big.Int).Sub(big.NewInt(5), big.NewInt(5))); !reflect.DeepEqual(got, big.NewInt(0)) {
		t.Errorf("the copy of a computed zero is %#v", *got)
	}
	named, err := time.LoadLocation("Europe/Paris")
	if err != nil {
		t.Fatal(err)
	}
	for _, zone := range []*time.Location{named, time.FixedZone("A", 60)} {
		if copyOf(zone) == zone || copyOf(now.In(zone)).Location() == zone {
			t.Errorf("the zone %v is shared", zone)
		}
	}
}

func TestCopyKeepsPackageVariables(t *testing.T) {
	for _, variable := range []any{io.EOF, time.UTC, time.Local} {
		if copyOf(variable) != variable {
			t.Errorf("%v lost its identity", variable)
		}
	}
	if got := gosrc.Copy(nil, here); got != nil {
		t.Errorf("the copy of nil is %v", got)
	}
}

func TestCopyOfInexactValueEnds(t *testing.T) {
	for _, c := range inexactCases() {
		if got := gosrc.Of(gosrc.Copy(c.value, here), here).Line(); got != c.want {
			t.Errorf("the copy of %s is %s", c.want, got)
		}
	}
}
