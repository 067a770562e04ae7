package gosrc

import (
	"cmp"
	"reflect"
	"slices"
)

const (
	// maxDepth is the longest chain of references that is followed. It bounds
	// the stack that printing needs.
	maxDepth = 1000
	// shortRepeat is the size up to which a shared value is always shown again.
	shortRepeat = 200
	// maxRepeated bounds the bytes spent on longer repeats, which keep a value exact.
	maxRepeated = 1 << 20
)

// references keeps the walk finite and linear where values are shared.
type references struct {
	open     map[identity]bool // the chain from the root to the current value
	done     map[occurrence]shown
	repeated int
	extents  []extent

	// Counts of what has been written.
	pointers  int // and other values whose source does not equal them under ==
	variables int // the targets of pointers, and maps
}

type identity struct {
	typ     reflect.Type
	address uintptr
	length  int
	box     reflect.Value // equal for the contents of copies of one interface value
}

type occurrence struct {
	identity
	slot
}

// shown is how a value was printed, and what printing it again would duplicate.
type shown struct {
	node                      *node
	hasPointers, hasVariables bool
}

// An extent is the memory that a reference leads to.
type extent struct {
	start, end uintptr
	isSlice    bool
}

// identify returns the identity of v, and records the memory that it leads to.
func (r *references) identify(v reflect.Value) identity {
	id := identity{typ: v.Type()}
	var size uintptr
	switch v.Kind() {
	case reflect.Pointer:
		r.pointers++
		size = v.Type().Elem().Size()
	case reflect.Slice:
		id.length = v.Len()
		size = uintptr(v.Len()) * v.Type().Elem().Size()
	case reflect.Map:
		size = 1
	default:
		id.box = v
		return id
	}
	id.address = v.Pointer()
	if size > 0 && v.Kind() != reflect.Slice {
		r.variables++
	}
	if size > 0 {
		r.extents = append(r.extents, extent{id.address, id.address + size, v.Kind() == reflect.Slice})
	}
	return id
}

// hasAliases reports whether a pointer or map shares memory with another reference.
func (r *references) hasAliases() bool {
	slices.SortFunc(r.extents, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	var sliceEnd, otherEnd uintptr
	for _, e := range r.extents {
		switch {
		case e.start < otherEnd, e.start < sliceEnd && !e.isSlice:
			return true
		case e.isSlice:
			sliceEnd = max(sliceEnd, e.end)
		default:
			otherEnd = e.end
		}
	}
	return false
}
