package ffi

import (
	"fmt"
	"math"
	"net/netip"
	"slices"
	"testing"
)

func TestBooleans(t *testing.T) {
	r := newRig(t)
	boolean := func(p float64, forced, hasForced bool) func(TestCase) (bool, error) {
		return func(tc TestCase) (bool, error) { return r.GenerateBoolean(tc, p, forced, hasForced) }
	}
	drawsExactly(r, boolean(0, true, false), "false")
	drawsExactly(r, boolean(1, false, false), "true")
	drawsExactly(r, boolean(0.5, true, false), "false", "true")
	drawsExactly(r, boolean(0.5, true, true), "true")
	drawsExactly(r, boolean(0.5, false, true), "false")
}

func TestIntegers(t *testing.T) {
	r := newRig(t)
	drawsExactly(r, func(tc TestCase) (int64, error) { return r.GenerateInteger(tc, -1, 1) }, "-1", "0", "1")
	drawsExactly(r, func(tc TestCase) (int64, error) { return r.GenerateInteger(tc, math.MinInt64, math.MinInt64+1) },
		"-9223372036854775808", "-9223372036854775807")
	drawsExactly(r, func(tc TestCase) (uint64, error) { return r.GenerateUnsigned(tc, math.MaxUint64-1, math.MaxUint64) },
		"18446744073709551614", "18446744073709551615")
	drawsExactly(r, func(tc TestCase) (uint64, error) { return r.GenerateUnsigned(tc, 0, 1) }, "0", "1")
	// The range is from -129 to -128, whose encodings differ in length.
	drawsExactly(r, func(tc TestCase) (string, error) {
		value := make([]byte, 3)
		size, err := r.GenerateIntegerBig(tc, []byte{0x7f, 0xff}, []byte{0x80}, value)
		return fmt.Sprintf("%x in %d", value, size), err
	}, "7fffff in 2", "80ffff in 1")
}

func TestFloats(t *testing.T) {
	r := newRig(t)
	float := func(s FloatSpec) func(TestCase) (float64, error) {
		return func(tc TestCase) (float64, error) { return r.GenerateFloat(tc, s) }
	}
	const tiny = math.SmallestNonzeroFloat64
	// At each width, the range holds three neighbouring floats, and one end is excluded.
	drawsExactly(r, float(FloatSpec{Width: 64, Min: 1 << 53, Max: 1<<53 + 4, ExcludeMin: true, Smallest: tiny}),
		"9.007199254740994e+15", "9.007199254740996e+15")
	drawsExactly(r, float(FloatSpec{Width: 32, Min: 1 << 24, Max: 1<<24 + 4, ExcludeMax: true, Smallest: tiny}),
		"1.6777216e+07", "1.6777218e+07")
	drawsExactly(r, float(FloatSpec{Width: 64, Min: 1, Max: 2.5, Smallest: 2.5}), "2.5")

	class := func(f float64) string {
		if math.IsNaN(f) || math.IsInf(f, 0) {
			return fmt.Sprint(math.Abs(f))
		}
		return "finite"
	}
	check(r.SettingsSetTestCases(r.settings, 500))
	open := FloatSpec{Width: 64, Min: math.Inf(-1), Max: math.Inf(1), NaN: true, Smallest: tiny}
	equal(t, kinds(r, class, float(open)), setOf("finite", "NaN"))
	open.NaN, open.Infinity = false, true
	equal(t, kinds(r, class, float(open)), setOf("finite", "+Inf"))
}

func TestBytes(t *testing.T) {
	r := newRig(t)
	length := func(data []byte) string { return fmt.Sprint(len(data)) }
	equal(t, kinds(r, length, func(tc TestCase) ([]byte, error) { return r.GenerateBytes(tc, 0, 2) }), setOf("0", "1", "2"))

	long := sample(r, func(tc TestCase) ([]byte, error) { return r.GenerateBytes(tc, 64, 64) })
	equal(t, long[0], make([]byte, 64)) // Later draws must not have overwritten the first one.
	equal(t, slices.ContainsFunc(long, func(data []byte) bool { return data[0] != 0 && data[63] != 0 }), true)
	if r.owned != (foreign{}) {
		t.Errorf("the last result was not freed: %+v", r.owned)
	}
	refused(t, errorOf(r.GenerateBytes(r.openCase(), 2, 1)), CodeInvalidArg)
}

func TestIdentifiers(t *testing.T) {
	r := newRig(t)
	versionOf := func(uuid [16]byte) string { return fmt.Sprint(uuid[6] >> 4) }
	equal(t, kinds(r, versionOf, func(tc TestCase) ([16]byte, error) { return r.GenerateUUID(tc, 7, true) }), setOf("7"))
	if got := kinds(r, versionOf, func(tc TestCase) ([16]byte, error) { return r.GenerateUUID(tc, 7, false) }); len(got) < 4 {
		t.Errorf("without a version, got only %v", got)
	}
	// The engine favours special ranges, which only network order puts where they belong.
	check(r.SettingsSetTestCases(r.settings, 300))
	equal(t, slices.ContainsFunc(sample(r, r.GenerateIPv4), func(a [4]byte) bool { return a[0] == 192 && a[1] == 168 && a[3] != 0 }), true)
	equal(t, slices.ContainsFunc(sample(r, r.GenerateIPv6), func(a [16]byte) bool { return netip.AddrFrom16(a) == netip.IPv6Loopback() }), true)
}

// Each range holds two values, and no two fields of a bound are alike.
func TestCalendar(t *testing.T) {
	r := newRig(t)
	drawsExactly(r, func(tc TestCase) (Date, error) {
		return r.GenerateDate(tc, Date{-987654, 12, 31}, Date{-987653, 1, 1})
	}, "{-987654 12 31}", "{-987653 1 1}")
	drawsExactly(r, func(tc TestCase) (Time, error) {
		return r.GenerateTime(tc, Time{13, 47, 58, 123456789}, Time{13, 47, 58, 123456790})
	}, "{13 47 58 123456789}", "{13 47 58 123456790}")
	drawsExactly(r, func(tc TestCase) (DateTime, error) {
		return r.GenerateDatetime(tc, DateTime{Date{123456, 11, 27}, Time{21, 34, 55, 999999999}}, DateTime{Date{123456, 11, 27}, Time{21, 34, 56, 0}})
	}, "{{123456 11 27} {21 34 55 999999999}}", "{{123456 11 27} {21 34 56 0}}")
	drawsExactly(r, func(tc TestCase) (DateTime, error) {
		return r.GenerateDatetime(tc, DateTime{Date{-5, 12, 31}, Time{23, 59, 59, 999999999}}, DateTime{Date: Date{-4, 1, 1}})
	}, "{{-5 12 31} {23 59 59 999999999}}", "{{-4 1 1} {0 0 0 0}}")
}

// These numbers must be the same on every platform and on both call paths.
func TestSeedFixesTheDraws(t *testing.T) {
	r := newRig(t)
	check(r.SettingsSetTestCases(r.settings, 3))
	equal(t, sample(r, func(tc TestCase) (string, error) {
		return fmt.Sprintf("%d %v %v %x", must(r.GenerateInteger(tc, -1000, 1000)), must(r.GenerateBoolean(tc, 0.5, false, false)),
			must(r.GenerateFloat(tc, FloatSpec{Width: 64, Min: 1, Max: 2, Smallest: 1})), must(r.GenerateBytes(tc, 4, 4))), nil
	}), []string{"0 false 1 00000000", "57 true 1.9464029220174646 dbe43ca4", "352 false 1.129143168312067 0f0c9480"})
}
