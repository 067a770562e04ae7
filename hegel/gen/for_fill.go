package gen

import (
	"reflect"
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
)

// scalarFiller returns nil unless typ is a boolean, number or string.
func scalarFiller(typ reflect.Type) filler {
	switch zero := reflect.Zero(typ); {
	case zero.CanInt():
		lo := int64(-1) << (typ.Bits() - 1)
		return func(f *filling, dst reflect.Value) { dst.SetInt(f.s.Int(lo, ^lo)) }
	case zero.CanUint():
		hi := ^uint64(0) >> (64 - typ.Bits())
		return func(f *filling, dst reflect.Value) { dst.SetUint(Range(0, hi).draw(f.t)) }
	}
	switch typ.Kind() {
	case reflect.Bool:
		return from(Bool())
	case reflect.String:
		return from[string](String())
	case reflect.Float32:
		return from[float32](Float[float32]())
	case reflect.Float64:
		return from[float64](Float[float64]())
	case reflect.Complex64:
		return from(Complex[complex64]())
	case reflect.Complex128:
		return from(Complex[complex128]())
	default:
		return nil
	}
}

// inSpan returns fill inside a span for typ.
func inSpan(kind uint64, typ reflect.Type, fill filler) filler {
	label := labelOf(kind, typ)
	return func(f *filling, dst reflect.Value) {
		f.s.Open(label)
		fill(f, dst)
		f.s.Close()
	}
}

func structFiller(typ reflect.Type, fields []filler) filler {
	return inSpan(spanParts, typ, func(f *filling, dst reflect.Value) {
		for i, fill := range fields {
			if fill != nil {
				fill(f, dst.Field(i))
			}
		}
	})
}

func arrayFiller(typ reflect.Type, element filler) filler {
	return inSpan(spanParts, typ, func(f *filling, dst reflect.Value) {
		for i := range dst.Len() {
			element(f, dst.Index(i))
		}
	})
}

// uuidFiller fills the standard library's UUID, which is an array of 16 bytes.
func uuidFiller(typ reflect.Type) filler {
	asArray := arrayFiller(typ, scalarFiller(typ.Elem()))
	return inSpan(spanChoice, typ, func(f *filling, dst reflect.Value) {
		if f.s.Layout() == choice.Layout1 {
			asArray(f, dst)
			return
		}
		versions := [...]uint8{0, 4, 7}
		copy(dst.Bytes(), UUIDGen{version: versions[f.s.Index(choice.Branch, len(versions))]}.bytes(f.s))
	})
}

// A recursive value stops growing at either of these.
const (
	maxForDepth = 12
	maxForNodes = 50
)

func (f *filling) full() bool { return f.depth >= maxForDepth || f.nodes >= maxForNodes }

// counted returns fill, counting each call toward those limits if it recurs.
func counted(fill filler, recurs bool) filler {
	if !recurs {
		return fill
	}
	return func(f *filling, dst reflect.Value) {
		f.nodes++
		f.depth++
		fill(f, dst)
		f.depth--
	}
}

func (f *filling) lengths(recurs bool) lengths {
	if recurs && f.full() {
		return lengths{}
	}
	return anyLength
}

func sliceFiller(typ reflect.Type, element filler, recurs bool) filler {
	label, single := labelOf(spanCollection, typ), scalarFiller(typ.Elem()) != nil
	element = counted(element, recurs)
	return func(f *filling, dst reflect.Value) {
		q := f.lengths(recurs).sequence(f.s, label, single)
		for n := 0; q.More(); n++ {
			dst.Grow(1)
			dst.SetLen(n + 1)
			element(f, dst.Index(n))
		}
		dst.SetCap(dst.Len())
		if !q.End() && dst.IsNil() {
			dst.Set(reflect.MakeSlice(typ, 0, 0))
		}
	}
}

func mapFiller(typ reflect.Type, key, value filler, recurs bool) filler {
	label := labelOf(spanCollection, typ)
	key, value = counted(key, recurs), counted(value, recurs)
	return func(f *filling, dst reflect.Value) {
		q, entries := f.lengths(recurs).sequence(f.s, label, false), reflect.MakeMap(typ)
		for q.More() {
			k := reflect.New(typ.Key()).Elem()
			key(f, k)
			// An interface may have come to hold something that cannot be a key.
			if q.KeepIf(k.Comparable() && !entries.MapIndex(k).IsValid()) {
				v := reflect.New(typ.Elem()).Elem()
				value(f, v)
				entries.SetMapIndex(k, v)
			}
		}
		if !q.End() {
			dst.Set(entries)
		}
	}
}

// allocating fills a pointer that is never nil.
func allocating(typ reflect.Type, element filler) filler {
	return func(f *filling, dst reflect.Value) {
		dst.Set(reflect.New(typ.Elem()))
		element(f, dst.Elem())
	}
}

func pointerFiller(typ reflect.Type, element filler, recurs bool) filler {
	fill, share := counted(allocating(typ, element), recurs), nonNilShare
	if recurs {
		share = 0.6
	}
	return inSpan(spanChoice, typ, func(f *filling, dst reflect.Value) {
		decision := draw.Undecided
		if recurs && f.full() {
			decision = draw.ForcedNo
		}
		if f.s.More(share, decision) {
			fill(f, dst)
		}
	})
}

// boxing fills an interface with a value of typ.
func boxing(typ reflect.Type, fill filler) filler {
	return func(f *filling, dst reflect.Value) {
		v := reflect.New(typ).Elem()
		fill(f, v)
		dst.Set(v)
	}
}

func interfaceFiller(typ reflect.Type, ending, recurring []filler) filler {
	all := slices.Clone(ending)
	for _, fill := range recurring {
		all = append(all, counted(fill, true))
	}
	return inSpan(spanChoice, typ, func(f *filling, dst reflect.Value) {
		choices := all
		if f.full() && len(ending) > 0 {
			choices = ending
		} else if f.depth > 4*maxForDepth {
			f.s.Misusef("every implementation of %v holds another %[1]v: add one that does not, or nil", typ)
		}
		choices[f.s.Index(choice.Branch, len(choices))](f, dst)
	})
}
