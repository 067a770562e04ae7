package shrink

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/gosrc"
	"github.com/purehegel/purehegel/internal/journal"
)

// This file finds the fields of a draw that do not matter. A record does not say which choices made
// which field, so each part of the draw is varied, and the value is compared with the original.

// mayHaveFields reports whether a value of typ, which may be nil, can hold a struct.
func mayHaveFields(typ reflect.Type) bool {
	const deepest = 8 // A type may be a slice of itself.
	for depth := 0; typ != nil && depth < deepest; depth++ {
		switch typ.Kind() {
		case reflect.Struct, reflect.Interface:
			return true
		case reflect.Pointer, reflect.Slice, reflect.Array:
			typ = typ.Elem()
		default:
			return false
		}
	}
	return false
}

func valueOf(entries []journal.Entry, span journal.Span) (gosrc.Value, bool) {
	for _, e := range entries {
		if e.Kind == journal.Draw && e.Span.Stream == span.Stream && e.Span.Start == span.Start && e.Span.End > e.Span.Start && e.Shown != nil {
			return e.Shown.Source, true
		}
	}
	return gosrc.Value{}, false
}

// addParts makes suspects of the parts of a draw, the outermost first.
func (x *explainer) addParts(whole *suspect) {
	if x.captured == nil {
		v := x.run(x.record, 0, true)
		if v == nil {
			return
		}
		x.captured = slices.Clone(v.Entries)
	}
	d, r := whole.draw, x.stream(x.record, whole)
	value, ok := valueOf(x.captured, d.span)
	if !ok || !value.HasFields() {
		return
	}
	d.value = value
	const mostParts = 40
	var parts []*suspect
	for queue := partsOf(r, whole.start, whole.end, 0); len(queue) > 0; queue = queue[1:] {
		p, first := queue[0], r.Choices[queue[0].Start]
		s := &suspect{draw: d, start: p.Start, end: p.End, leaf: p.Depth == 0, fields: map[string]bool{}}
		if !s.leaf {
			queue = append(queue, partsOf(r, p.Start, p.End, p.Depth)...)
		}
		// A choice of structure is varied only with all that follows from it.
		isStructure := first.Role == choice.More || first.Role == choice.Branch
		switch {
		case s.leaf && (isStructure || first.Forced || first.Kind == choice.Fork):
		case !s.leaf && (!isStructure || p.IsElement() || p.Start == whole.start && p.End == whole.end):
		case len(parts) == mostParts:
			return // A field can be called free only if every part that changes it has been tried.
		default:
			parts = append(parts, s)
		}
	}
	x.suspects = append(x.suspects, parts...)
}

// noteFields notes which fields a variation of s changed, and whether they matter.
func (x *explainer) noteFields(s *suspect, v *Variation) {
	if value, ok := valueOf(v.Entries, s.draw.span); ok {
		changed := s.draw.value.Differences(value)
		if !s.leaf && len(changed) > 1 {
			changed = []string{commonField(changed)} // The fields inside it have suspects of their own.
		}
		for _, field := range changed {
			s.fields[field] = true
		}
	}
}

// holds reports whether inner is the selector outer, or one inside it.
func holds(outer, inner string) bool {
	rest, ok := strings.CutPrefix(inner, outer)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func commonField(fields []string) string {
	common := fields[0]
	for slices.ContainsFunc(fields, func(field string) bool { return !holds(common, field) }) {
		common = common[:max(strings.LastIndexAny(common, ".["), 0)]
	}
	for strings.HasSuffix(common, "]") {
		common = common[:strings.LastIndexByte(common, '[')]
	}
	return common
}

// freeFields returns the fields that s changed, and in which no other part of its draw is in doubt.
func (x *explainer) freeFields(s *suspect) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.fields)), func(field string) bool {
		return field == "" || slices.ContainsFunc(x.suspects, func(other *suspect) bool {
			inDoubt := other.draw == s.draw && !other.whole && (other.matters || other.tries < leastTries)
			return inDoubt && slices.ContainsFunc(slices.Collect(maps.Keys(other.fields)), func(inner string) bool { return holds(field, inner) })
		})
	})
}

// addFields adds fields to list, which then has none that is inside another.
func addFields(list, fields []string) []string {
	for _, field := range fields {
		if !slices.ContainsFunc(list, func(outer string) bool { return holds(outer, field) }) {
			list = append(slices.DeleteFunc(list, func(inner string) bool { return holds(field, inner) }), field)
		}
	}
	return list
}
