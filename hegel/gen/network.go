package gen

import (
	"fmt"
	"net/netip"
	"sync"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/backend"
	"github.com/purehegel/purehegel/internal/choice"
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
			return g.finish(s, address(s, backend.IPv6, specialV6()))
		}
		return g.finish(s, address(s, backend.IPv4, specialV4()))
	})
}

// These are the blocks of addresses that have special uses. Their order is part of the format of
// saved failures.
var (
	specialV4 = prefixes("127.0.0.1/32", "127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16",
		"100.64.0.0/10", "192.0.2.0/24", "224.0.0.0/4", "255.255.255.255/32", "0.0.0.0/32")
	specialV6 = prefixes("::1/128", "::ffff:0:0/96", "::ffff:127.0.0.1/128", "64:ff9b::/96", "2001:db8::/32", "2002::/16",
		"fc00::/7", "fe80::/10", "fe80::/112", "ff00::/8", "::/128")
)

func prefixes(blocks ...string) func() []netip.Prefix {
	return sync.OnceValue(func() (parsed []netip.Prefix) {
		for _, block := range blocks {
			parsed = append(parsed, netip.MustParsePrefix(block))
		}
		return parsed
	})
}

// address draws an address that is in one of the special blocks about half of the time.
func address(s *draw.Stream, kind backend.BuiltinKind, special []netip.Prefix) netip.Addr {
	var data []byte
	if s.Layout() == choice.Layout1 {
		for _, b := range s.Member(backend.Builtin{Kind: kind}) {
			data = append(data, byte(b))
		}
	} else {
		size := special[0].Addr().BitLen() / 8
		block := s.Index(choice.Branch, 2*len(special)) - len(special)
		data = []byte(s.Bytes(size, size))
		if block >= 0 {
			for i, b := range special[block].Addr().AsSlice() {
				free := byte(0xFF >> min(max(special[block].Bits()-8*i, 0), 8))
				data[i] = b | data[i]&free
			}
		}
	}
	addr, _ := netip.AddrFromSlice(data) // It has 4 or 16 bytes.
	return addr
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
	u := g.bytes(s)
	return fmt.Sprintf("%x-%x-%x-%x-%x", u[:4], u[4:6], u[6:8], u[8:10], u[10:])
}

func (g UUIDGen) bytes(s *draw.Stream) []byte {
	u := []byte(s.Bytes(16, 16))
	if g.version != 0 {
		u[6], u[8] = u[6]&0x0F|g.version<<4, u[8]&0x3F|0x80
	}
	return u
}
