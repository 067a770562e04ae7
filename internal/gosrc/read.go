package gosrc

import (
	"encoding/binary"
	"math/big"
	"net/netip"
	"reflect"
	"time"
)

// Reflection will not hand over a value from an unexported field, but it will
// read that value's own fields. These functions rebuild the standard library's
// values that way. The tests hold them to its layout, and a reachable value never
// depends on it.

// reach returns v as a T, if it is exported.
func reach[T any](v reflect.Value) (value T, ok bool) {
	if !v.CanInterface() {
		return value, false
	}
	return reflect.TypeAssert[T](v.Convert(reflect.TypeFor[T]()))
}

func readTime(v reflect.Value) time.Time {
	if t, ok := reach[time.Time](v); ok {
		return t
	}
	const nanosecondBits = 30
	wall, seconds := v.FieldByName("wall").Uint(), v.FieldByName("ext").Int()
	epoch := time.Time{}
	// With a monotonic reading, wall has a flag and the seconds since 1885 too.
	if hasMonotonicReading(v) {
		epoch, seconds = time.Date(1885, time.January, 1, 0, 0, 0, 0, time.UTC), int64(wall<<1>>(nanosecondBits+1))
	}
	return time.Unix(epoch.Unix()+seconds, int64(wall&(1<<nanosecondBits-1))).In(readLocation(v.FieldByName("loc")))
}

func hasMonotonicReading(v reflect.Value) bool {
	if t, ok := reach[time.Time](v); ok {
		return t != t.Round(0)
	}
	return v.FieldByName("wall").Uint()>>63 != 0
}

func readLocation(v reflect.Value) *time.Location {
	if v.IsNil() {
		return time.UTC
	}
	return (*time.Location)(v.UnsafePointer())
}

func readBigInt(v reflect.Value) *big.Int {
	if n, ok := reach[big.Int](v); ok {
		return &n
	}
	var words []big.Word
	for _, word := range v.FieldByName("abs").Seq2() {
		words = append(words, big.Word(word.Uint()))
	}
	n := new(big.Int).SetBits(words)
	if v.FieldByName("neg").Bool() {
		n.Neg(n)
	}
	return n
}

func readAddr(v reflect.Value) netip.Addr {
	if a, ok := reach[netip.Addr](v); ok {
		return a
	}
	detail := v.FieldByName("z").FieldByName("value").Elem()
	if !detail.IsValid() {
		return netip.Addr{}
	}
	var raw [16]byte
	binary.BigEndian.PutUint64(raw[:8], v.FieldByName("addr").FieldByName("hi").Uint())
	binary.BigEndian.PutUint64(raw[8:], v.FieldByName("addr").FieldByName("lo").Uint())
	if !detail.FieldByName("isV6").Bool() {
		return netip.AddrFrom16(raw).Unmap()
	}
	return netip.AddrFrom16(raw).WithZone(detail.FieldByName("zoneV6").String())
}

func readPrefix(v reflect.Value) netip.Prefix {
	if p, ok := reach[netip.Prefix](v); ok {
		return p
	}
	return netip.PrefixFrom(readAddr(v.FieldByName("ip")), int(v.FieldByName("bitsPlusOne").Uint())-1)
}

func readAddrPort(v reflect.Value) netip.AddrPort {
	if p, ok := reach[netip.AddrPort](v); ok {
		return p
	}
	return netip.AddrPortFrom(readAddr(v.FieldByName("ip")), uint16(v.FieldByName("port").Uint()))
}

func readErrorText(v reflect.Value) string {
	if err, ok := reach[error](v); ok {
		return err.Error()
	}
	return v.Elem().FieldByName("s").String()
}
