package ffi

import (
	"strings"
	"unsafe"
)

// A str is the engine's string struct, over Go's memory.
type str struct {
	data *byte
	size uintptr
}

func strOf(s string) str { return str{unsafe.StringData(s), uintptr(len(s))} }

// optionalStr gives NULL for nil.
func optionalStr(s *string) *str {
	if s == nil {
		return nil
	}
	return new(strOf(*s))
}

// strArray gives NULL for a nil slice only: the engine tells that from an empty one.
func strArray(items []string) *str {
	if items == nil {
		return nil
	}
	array := make([]str, len(items)+1) // The extra element gives an empty array an address.
	for i, item := range items {
		array[i] = strOf(item)
	}
	return &array[0]
}

// A foreign is a string or bytes struct over the engine's memory. Its address is
// no Go pointer: an empty result has the address 1.
type foreign struct{ address, size uintptr }

// at returns a pointer to the engine's memory.
func at[T any](address uintptr) *T { return (*T)(unsafe.Add(nil, address)) }

// view is valid only as long as the engine's memory is.
func (f foreign) view() string {
	if f.size == 0 {
		return ""
	}
	return unsafe.String(at[byte](f.address), f.size)
}

func (f foreign) copy() string { return strings.Clone(f.view()) }

// out returns the out-parameter for c's next call. T holds no Go pointer.
func out[T any](c *Context) *T {
	c.out = [2]uint64{}
	return (*T)(unsafe.Pointer(&c.out))
}

// read returns what the call that gave err wrote to [out].
func read[T any](c *Context, err error) (T, error) {
	return *(*T)(unsafe.Pointer(&c.out)), err
}

// readString copies a borrowed string from [out].
func readString(c *Context, err error) (string, error) {
	s, err := read[foreign](c, err)
	return s.copy(), err
}

// readOptionalString copies a borrowed string that may be absent, which gives nil.
func readOptionalString(c *Context, err error) (*string, error) {
	address, err := read[uintptr](c, err)
	if address == 0 {
		return nil, err
	}
	return new(at[foreign](address).copy()), err
}

// takeString copies the string that a call wrote to c.owned, and frees it.
func takeString(c *Context, free *symbol[func(context, *foreign) Code], err error) (string, error) {
	if err != nil {
		return "", err
	}
	s := c.owned.copy()
	return s, call1(c.Queue(), free, &c.owned)
}
