package gen

import (
	"fmt"
	"net/netip"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/draw"
)

// A NetGen generates values that hold an IP address: see [Addr], [AddrPort] and [Prefix].
type NetGen[V any] struct {
	version int // 0 for either
	finish  func(*draw.Stream, netip.Addr) V
}

// Addr generates valid IPv4 and IPv6 addresses without zones. Unspecified, loopback,
// private, multicast and IPv4-mapped ones turn up. The simplest is 0.0.0.0.
func Addr() NetGen[netip.Addr] {
	return NetGen[netip.Addr]{finish: func(_ *draw.Stream, addr netip.Addr) netip.Addr { return addr }}
}

// AddrPort is [Addr] with any port, 0 and 65535 included.
func AddrPort() NetGen[netip.AddrPort] {
	return NetGen[netip.AddrPort]{finish: func(s *draw.Stream, addr netip.Addr) netip.AddrPort {
		return netip.AddrPortFrom(addr, uint16(s.Int(0, 65535)))
	}}
}

// Prefix is [Addr] with any valid number of bits. The host bits may be set: to clear
// them, map it through [netip.Prefix.Masked].
func Prefix() NetGen[netip.Prefix] {
	return NetGen[netip.Prefix]{finish: func(s *draw.Stream, addr netip.Addr) netip.Prefix {
		return netip.PrefixFrom(addr, int(s.Int(0, int64(addr.BitLen()))))
	}}
}

// V4 keeps to IPv4.
func (g NetGen[V]) V4() NetGen[V] { return NetGen[V]{4, g.finish} }

// V6 keeps to IPv6.
func (g NetGen[V]) V6() NetGen[V] { return NetGen[V]{6, g.finish} }

// Draw returns a value for the case t.
func (g NetGen[V]) Draw(t *hegel.T) V { return drawn(t, g) }

func (g NetGen[V]) draw(t *hegel.T) V {
	return within(t, spanParts, func(s *draw.Stream) V {
		if g.version == 6 || g.version == 0 && s.Bool(0.5) {
			return g.finish(s, netip.AddrFrom16(draw.Unguided(s, (*ffi.Context).GenerateIPv6)))
		}
		return g.finish(s, netip.AddrFrom4(draw.Unguided(s, (*ffi.Context).GenerateIPv4)))
	})
}

// A UUIDGen generates UUIDs.
type UUIDGen struct {
	version uint8 // 0 for any bits at all
	bad     *draw.Misuse
}

// UUID generates UUIDs in their usual lower-case form, of any bits. A value can repeat.
// The simplest is all zeros.
func UUID() UUIDGen { return UUIDGen{} }

// Version sets the version, from 1 to 15, and the variant of RFC 9562.
func (UUIDGen) Version(n int) UUIDGen {
	if n < 1 || n > 15 {
		return UUIDGen{bad: draw.Misusef("the UUID version %d must be from 1 to 15", n)}
	}
	return UUIDGen{version: uint8(n)}
}

// Draw returns a value for the case t.
func (g UUIDGen) Draw(t *hegel.T) string { return drawn(t, g) }

func (g UUIDGen) draw(t *hegel.T) string {
	s := draw.Of(t)
	s.Misuse(g.bad)
	// The engine's own UUIDs are two small integers, so nearly all zeros.
	u := draw.With(s, func(l *draw.Locked) []byte { return l.Bytes(16, 16) })
	if g.version != 0 {
		u[6], u[8] = u[6]&0x0F|g.version<<4, u[8]&0x3F|0x80
	}
	return fmt.Sprintf("%x-%x-%x-%x-%x", u[:4], u[4:6], u[6:8], u[8:10], u[10:])
}
