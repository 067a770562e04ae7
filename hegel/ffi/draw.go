package ffi

import (
	"encoding/binary"
	"unsafe"
)

// A FloatSpec describes a float draw. An open end is an infinity. NaN needs both
// ends open, and Infinity needs one.
type FloatSpec struct {
	Width                  uint32 // 32 or 64
	Min, Max               float64
	NaN, Infinity          bool
	ExcludeMin, ExcludeMax bool
	Smallest               float64 // the least magnitude other than 0; positive
}

var (
	generateBoolean         = declare[func(context, TestCase, float64, bool, bool, *bool) Code]("generate_boolean")
	generateInteger         = declare[func(context, TestCase, int64, int64, *int64) Code]("generate_integer")
	generateIntegerBig      = declare[func(context, TestCase, *byte, uintptr, *byte, uintptr, *byte, uintptr, *int) Code]("generate_integer_big")
	generateFloat           = declare[func(context, TestCase, uint32, float64, float64, bool, bool, bool, bool, float64, *float64) Code]("generate_float")
	generateBytes           = declare[func(context, TestCase, uint64, uint64, *foreign) Code]("generate_bytes")
	generateBytesResultFree = declare[func(context, *foreign) Code]("generate_bytes_result_free").pointingIntoContext()
	generateString          = declare[func(context, TestCase, StringGenerator, *foreign) Code]("generate_string")
	ownedStringFree         = declare[func(context, *foreign) Code]("owned_string_free").pointingIntoContext()
	generateUUID            = declare[func(context, TestCase, uint8, bool, *[16]byte) Code]("generate_uuid")
	generateIPv4            = declare[func(context, TestCase, *[4]byte) Code]("generate_ipv4")
	generateIPv6            = declare[func(context, TestCase, *[16]byte) Code]("generate_ipv6")
)

// GenerateBoolean draws true with probability p, or records forced if hasForced.
func (c *Context) GenerateBoolean(tc TestCase, p float64, forced, hasForced bool) (bool, error) {
	return read[bool](c, call5(c, generateBoolean, tc, p, forced, hasForced, out[bool](c)))
}

// GenerateInteger draws from lo to hi inclusive. The simplest is nearest 0.
func (c *Context) GenerateInteger(tc TestCase, lo, hi int64) (int64, error) {
	return read[int64](c, call4(c, generateInteger, tc, lo, hi, out[int64](c)))
}

// GenerateIntegerBig draws from lo to hi inclusive into dst, sign-extended, and returns
// the length that the value needs. All three are two's complement, little-endian.
func (c *Context) GenerateIntegerBig(tc TestCase, lo, hi, dst []byte) (int, error) {
	return read[int](c, call8(c, generateIntegerBig, tc, unsafe.SliceData(lo), uintptr(len(lo)),
		unsafe.SliceData(hi), uintptr(len(hi)), unsafe.SliceData(dst), uintptr(len(dst)), out[int](c)))
}

// GenerateUnsigned is [Context.GenerateIntegerBig] for bounds that fit a uint64.
func (c *Context) GenerateUnsigned(tc TestCase, lo, hi uint64) (uint64, error) {
	// The ninth bytes stay 0, which keeps the numbers positive.
	buffers := &c.unsigned
	binary.LittleEndian.PutUint64(buffers[0][:], lo)
	binary.LittleEndian.PutUint64(buffers[1][:], hi)
	_, err := c.GenerateIntegerBig(tc, buffers[0][:], buffers[1][:], buffers[2][:])
	return binary.LittleEndian.Uint64(buffers[2][:]), err
}

// GenerateFloat draws a float.
func (c *Context) GenerateFloat(tc TestCase, s FloatSpec) (float64, error) {
	return read[float64](c, call10(c, generateFloat, tc, s.Width, s.Min, s.Max, s.NaN, s.Infinity,
		s.ExcludeMin, s.ExcludeMax, s.Smallest, out[float64](c)))
}

// GenerateBytes draws bytes. A minLen that cannot be allocated aborts the process.
func (c *Context) GenerateBytes(tc TestCase, minLen, maxLen uint64) ([]byte, error) {
	if err := call4(c, generateBytes, tc, minLen, maxLen, &c.owned); err != nil {
		return nil, err
	}
	data := make([]byte, c.owned.size)
	copy(data, c.owned.view())
	return data, call1(c.Queue(), generateBytesResultFree, &c.owned)
}

// GenerateString draws a string from g.
func (c *Context) GenerateString(tc TestCase, g StringGenerator) (string, error) {
	return takeString(c, ownedStringFree, call3(c, generateString, tc, g, &c.owned))
}

// GenerateUUID draws a UUID, of the given version if hasVersion.
func (c *Context) GenerateUUID(tc TestCase, version uint8, hasVersion bool) ([16]byte, error) {
	return read[[16]byte](c, call4(c, generateUUID, tc, version, hasVersion, out[[16]byte](c)))
}

// GenerateIPv4 draws an address, in network order.
func (c *Context) GenerateIPv4(tc TestCase) ([4]byte, error) {
	return read[[4]byte](c, call2(c, generateIPv4, tc, out[[4]byte](c)))
}

// GenerateIPv6 draws an address, in network order.
func (c *Context) GenerateIPv6(tc TestCase) ([16]byte, error) {
	return read[[16]byte](c, call2(c, generateIPv6, tc, out[[16]byte](c)))
}
