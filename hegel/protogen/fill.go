package protogen

import (
	"hash/crc32"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
)

// A filling is the state of one draw.
type filling struct {
	t *hegel.T
	s *draw.Stream
	// density is how likely an optional field is to be set. It holds for the whole draw, so that
	// nearly empty and nearly full messages both turn up.
	density float64
	// depth counts the messages that are being filled, and messages those so far. inBranch counts
	// those within the current field of the outermost message.
	depth, messages, inBranch int
}

// A message stops growing at any of these. The outermost one can still set each of its fields.
const (
	maxDepth    = 8
	maxMessages = 100
	maxInBranch = 25
)

// The kinds of span.
const (
	spanMessage = iota + 0x70
	spanField
	spanCollection
)

// label names the spans that the shrinker may swap for one another. It is even.
func label(kind uint64, d protoreflect.Descriptor) uint64 {
	return kind<<56 | uint64(crc32.ChecksumIEEE([]byte(d.FullName())))<<8
}

func (f *filling) isFull() bool {
	return f.depth > 1 && (f.depth >= maxDepth || f.messages >= maxMessages || f.inBranch >= maxInBranch)
}

// message fills m, which is empty.
func (f *filling) message(m protoreflect.Message, paths *pathTree) {
	d := m.Descriptor()
	if f.depth == 0 {
		densities := [...]float64{0.5, 0.15, 0.9, 0.3}
		f.density = densities[f.s.Index(choice.Tuning, len(densities))]
	}
	if f.depth > 10*maxDepth {
		f.s.Misusef("no %s is valid, since its required fields lead back to it without end", d.FullName())
	}
	f.depth++
	f.messages++
	f.inBranch++
	f.s.Open(label(spanMessage, d))
	if fill, isSpecial := wellKnown[d.FullName()]; isSpecial {
		fill(f, m)
	} else {
		f.fields(m, paths)
	}
	f.s.Close()
	f.depth--
}

func (f *filling) fields(m protoreflect.Message, paths *pathTree) {
	fields := m.Descriptor().Fields()
	for i := range fields.Len() {
		if f.depth == 1 {
			f.inBranch = 0
		}
		field := fields.Get(i)
		if oneof := field.ContainingOneof(); oneof == nil {
			f.oneOf(m, []protoreflect.FieldDescriptor{field}, paths)
		} else if oneof.Fields().Get(0) == field {
			var members []protoreflect.FieldDescriptor
			for j := range oneof.Fields().Len() {
				members = append(members, oneof.Fields().Get(j))
			}
			f.oneOf(m, members, paths)
		}
	}
}

// oneOf sets one of members, or none.
func (f *filling) oneOf(m protoreflect.Message, members []protoreflect.FieldDescriptor, paths *pathTree) {
	first := members[0]
	isGiven := func(field protoreflect.FieldDescriptor) bool { return paths.of(field).isGiven() }
	needed := first.Cardinality() == protoreflect.Required || slices.ContainsFunc(members, isGiven)
	members = slices.DeleteFunc(members, func(field protoreflect.FieldDescriptor) bool {
		if needed {
			return field.Cardinality() != protoreflect.Required && !isGiven(field)
		}
		return paths.of(field).isUnset() || elementOf(field).Message() != nil && f.isFull()
	})
	if len(members) == 0 {
		return
	}
	f.s.Open(label(spanField, first))
	if needed || f.s.More(f.density, draw.Undecided) {
		field := members[0]
		if len(members) > 1 {
			field = members[f.s.Index(choice.Branch, len(members))]
		}
		f.field(m, field, paths.of(field))
	}
	f.s.Close()
}

// field sets one field of m.
func (f *filling) field(m protoreflect.Message, field protoreflect.FieldDescriptor, paths *pathTree) {
	switch {
	case paths.isGiven() && paths.whole:
		f.setWhole(m, field, paths.own.draw(f.t))
	case field.IsList():
		f.list(m, field, paths)
	case field.IsMap():
		f.entries(m, field, paths)
	default:
		if v := f.value(field, paths, func() protoreflect.Value { return m.NewField(field) }); v.IsValid() {
			m.Set(field, v)
		}
	}
}

// sequence starts the elements of a field that is set. It has at least one, unless the user gives them.
func (f *filling) sequence(field protoreflect.FieldDescriptor, paths *pathTree) draw.Sequence {
	least, most := 1, choice.NoLimit
	if paths.isGiven() {
		least = 0
	}
	return draw.NewSequence(f.s, label(spanCollection, field), least, most, false)
}

// more reports whether the sequence q of field has another element. Messages stop at the limits.
func (f *filling) more(q *draw.Sequence, field protoreflect.FieldDescriptor) bool {
	if elementOf(field).Message() != nil && (f.isFull() || f.messages >= maxMessages) {
		q.Stop()
	}
	return q.More()
}

func (f *filling) list(m protoreflect.Message, field protoreflect.FieldDescriptor, paths *pathTree) {
	q := f.sequence(field, paths)
	for f.more(&q, field) {
		list := m.Mutable(field).List()
		if v := f.value(field, paths, list.NewElement); v.IsValid() {
			list.Append(v)
		}
	}
	q.End()
}

func (f *filling) entries(m protoreflect.Message, field protoreflect.FieldDescriptor, paths *pathTree) {
	q := f.sequence(field, paths)
	for f.more(&q, field) {
		entries, key := m.Mutable(field).Map(), f.scalar(field.MapKey()).MapKey()
		if !q.KeepIf(!entries.Has(key)) {
			continue
		}
		if v := f.value(field.MapValue(), paths, entries.NewValue); v.IsValid() {
			entries.Set(key, v)
		}
	}
	q.End()
}

// value draws one value of field. empty returns a new message of its type.
func (f *filling) value(field protoreflect.FieldDescriptor, paths *pathTree, empty func() protoreflect.Value) protoreflect.Value {
	switch {
	case paths.isGiven():
		return f.given(paths.own.draw(f.t), field)
	case field.Message() != nil:
		v := empty()
		f.message(v.Message(), paths)
		return v
	default:
		return f.scalar(field)
	}
}
