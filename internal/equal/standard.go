package equal

import (
	"bytes"
	"container/list"
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"sync"
	"time"
)

// A standardType is a struct of the standard library that has several representations of one value.
type standardType struct {
	pointerType reflect.Type
	meaning     func(pointer reflect.Value) any
}

func standard[T any](meaning func(*T) any) standardType {
	pointerType := reflect.TypeFor[*T]()
	return standardType{pointerType, func(pointer reflect.Value) any {
		return meaning(pointer.Convert(pointerType).Interface().(*T))
	}}
}

func standardTypes() []standardType {
	return []standardType{
		standard(func(n *big.Int) any { return n.String() }),
		standard(func(r *big.Rat) any { return r.RatString() }),
		standard(floatMeaning),
		// time.Time has an Equal method, but a type that is defined as one does not.
		standard(func(t *time.Time) any { return *t }),
		standard(func(b *bytes.Buffer) any { return b.String() }),
		standard(func(b *strings.Builder) any { return b.String() }),
		standard(listMeaning),
		standard(syncMapMeaning),
		standard(func(*sync.Pool) any { return nil }),
	}
}

// standardMeaning returns [traits.meaning] for a struct that is, or is defined as, one of
// the standard types. It returns nil for any other.
func standardMeaning(t reflect.Type) func(reflect.Value) any {
	if t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer[") {
		return func(pointer reflect.Value) any { return pointer.MethodByName("Load").Call(nil)[0].Interface() }
	}
	for _, s := range standardTypes() {
		if reflect.PointerTo(t).ConvertibleTo(s.pointerType) {
			return s.meaning
		}
	}
	return nil
}

// floatMeaning gives the nearest float64 for the reader, and then the exact value. The
// shortest decimal would not do, because it depends on the precision.
func floatMeaning(f *big.Float) any {
	if f.Sign() == 0 {
		return "0"
	}
	nearest, _ := f.Float64()
	return fmt.Sprintf("%g (%s)", nearest, f.Text('p', 0))
}

func listMeaning(l *list.List) any {
	var values []any
	for e := l.Front(); e != nil; e = e.Next() {
		values = append(values, e.Value)
	}
	return values
}

func syncMapMeaning(m *sync.Map) any {
	entries := map[any]any{}
	for key, value := range m.Range {
		entries[key] = value
	}
	return entries
}
