package gen_test

import (
	"reflect"
	"sync"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// forField returns a hook for EachField that gives g to the fields with one name.
func forField(name string, g any) func(reflect.StructField) any {
	return func(field reflect.StructField) any {
		if field.Name == name {
			return g
		}
		return nil
	}
}

func TestEachFieldYieldsToMoreExactOverrides(t *testing.T) {
	type point struct{ X, Y int }
	type line struct {
		From, To point
		Width    float32
		Layer    uint8
		Order    int
		hidden   int
	}
	everything := gen.EachField(func(field reflect.StructField) any {
		if field.Type.Kind() == reflect.Struct {
			return gen.Just(point{7, 7})
		}
		return gen.Just(1)
	})
	g := gen.For[line](gen.Field("To.X", gen.Just(2)), gen.Zero("Order"), everything, gen.EachField(forField("Layer", gen.Just(3))), gen.ZeroUnexported())
	hegel.Equal(t, sample(t, g, 1)[0], line{From: point{7, 7}, To: point{2, 1}, Width: 1, Layer: 3, hidden: 0})
}

func TestEachFieldIsNotCachedAcrossHooks(t *testing.T) {
	for n := range level(3) {
		hegel.Equal(t, sample(t, gen.For[tree](gen.EachField(forField("Value", gen.Just(n)))), 1)[0].Value, n)
	}
}

func TestZeroUnexportedFillsOnlyExportedFieldsAtEveryDepth(t *testing.T) {
	type bank struct {
		account
		Others []account
		Lock   *sync.Mutex
		done   chan int
	}
	g := gen.For[bank](gen.ZeroUnexported())
	for _, v := range sample(t, g, 50) {
		if v.done != nil || !all(append(v.Others, v.account), func(a account) bool { return a.secret == "" }) || v.Lock != nil && !v.Lock.TryLock() {
			t.Fatalf("an unexported field is set in %+v", v)
		}
	}
	expectAll(t, g, edges[bank]{
		"a promoted field": func(v bank) bool { return v.Name != "" },
		"a nested field":   func(v bank) bool { return len(v.Others) > 0 && v.Others[0].Name != "" },
	})
}
