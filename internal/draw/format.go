package draw

import (
	"fmt"
	"maps"
	"reflect"

	"github.com/purehegel/purehegel/internal/gosrc"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/schedule"
)

// This file gives values the text that the user has chosen for them.

// formats holds the texts for the outermost draw that is under way, in a case that is captured.
type formats struct {
	// whole, if it is set, formats the draw's value, and next that of the draw that is about to begin.
	whole, next func(any) string
	// parts holds the values that were formatted inside the draw.
	parts []formatted
}

type formatted struct {
	typ          reflect.Type
	source, text string
}

// FormatNext has the next outermost draw of s read as format says, unless another format has been given.
func FormatNext[V any](s *Stream, format func(V) string) {
	if !s.c.Capture {
		return
	}
	s.lock()
	defer s.mu.Unlock()
	if !s.Generating() && s.formats.next == nil {
		s.formats.next = func(v any) string {
			typed, _ := v.(V) // A nil interface is the zero V.
			return safely(format, typed)
		}
	}
}

// FormatPart has v read as format says, if it becomes a part of the value that s is drawing.
func FormatPart[V any](s *Stream, v V, format func(V) string) {
	if !s.c.Capture {
		return
	}
	var part formatted
	schedule.WithoutPoints(func() { part = formatted{reflect.TypeOf(v), gosrc.Of(v, "").Line(), safely(format, v)} })
	s.lock()
	defer s.mu.Unlock()
	s.formats.parts = append(s.formats.parts, part)
}

// safely is format(v). A panic in it must not fail the case, since only some executions call it.
func safely[V any](format func(V) string, v V) (text string) {
	defer func() {
		if p := recover(); p != nil {
			text = fmt.Sprintf("%s /* its Format panicked: %v */", gosrc.Of(v, "").Line(), p)
		}
	}()
	return format(v)
}

// applyFormats gives shown, which is for the outermost draw v, its text if it has one.
func applyFormats(s *Stream, shown *journal.Shown, v any) {
	s.lock()
	f := s.formats
	s.formats = formats{}
	s.mu.Unlock()
	schedule.WithoutPoints(func() {
		switch {
		case f.whole != nil:
			shown.Formatted = new(gosrc.Verbatim(f.whole(v)))
		case len(f.parts) > 0:
			shown.Formatted = withParts(v, s.c.Package, f.parts)
		}
	})
}

// withParts returns the source of v with the text of parts in their places. A value does not say
// where it was drawn, so a type is formatted only if all its values in v are among parts.
func withParts(v any, pkg string, parts []formatted) *gosrc.Value {
	type key struct {
		typ    reflect.Type
		source string
	}
	texts, unused, usable := map[key]string{}, map[key]int{}, map[reflect.Type]bool{}
	for _, part := range parts {
		k := key{part.typ, part.source}
		texts[k], usable[k.typ] = part.text, true
		unused[k]++
	}
	types := maps.Clone(usable)
	gosrc.Replacing(v, pkg, types, func(typ reflect.Type, source string) (string, bool) {
		unused[key{typ, source}]--
		usable[typ] = usable[typ] && unused[key{typ, source}] >= 0
		return "", unused[key{typ, source}] >= 0
	})
	return new(gosrc.Replacing(v, pkg, types, func(typ reflect.Type, source string) (string, bool) {
		return texts[key{typ, source}], usable[typ]
	}))
}
