package gosrc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/big"
	"net/netip"
	"reflect"
	"time"
)

var simpleErrorType = reflect.TypeOf(errors.New(""))

// special returns the source for a value of the standard library that a literal
// cannot build or would obscure, and nil for any other.
func (s *snapshot) special(v reflect.Value, at slot) *node {
	switch v.Type() {
	case reflect.TypeFor[time.Duration]():
		return s.duration(time.Duration(v.Int()), at)
	case reflect.TypeFor[time.Month]():
		return s.enumerated(v, int64(time.January), int64(time.December), time.Month(v.Int()))
	case reflect.TypeFor[time.Weekday]():
		return s.enumerated(v, int64(time.Sunday), int64(time.Saturday), time.Weekday(v.Int()))
	case reflect.TypeFor[*time.Location]():
		return text(s.location(readLocation(v)))
	case reflect.TypeFor[*big.Int]():
		return s.follow(v, alone, func(v reflect.Value, _ slot) *node { return s.bigInt(readBigInt(v.Elem())) })
	case simpleErrorType:
		return s.simpleError(v)
	}
	// A zero struct has a literal, whatever its fields.
	if v.Kind() != reflect.Struct || isZero(v) {
		return nil
	}
	return s.specialStruct(v)
}

// specialStruct also serves types that are defined as a special one.
func (s *snapshot) specialStruct(v reflect.Value) *node {
	var n *node
	var base reflect.Type
	is := func(t reflect.Type) bool {
		base = t
		return v.NumField() == t.NumField() && v.Type().ConvertibleTo(t)
	}
	switch {
	case is(reflect.TypeFor[time.Time]()):
		n = s.time(v)
	case is(reflect.TypeFor[big.Int]()):
		n = wrapper("*", s.bigInt(readBigInt(v)), "")
	case is(reflect.TypeFor[netip.Addr]()):
		n = text(s.addr(readAddr(v)))
	case is(reflect.TypeFor[netip.Prefix]()):
		n = text(s.prefix(readPrefix(v)))
	case is(reflect.TypeFor[netip.AddrPort]()):
		n = text(s.addrPort(readAddrPort(v)))
	default:
		return nil
	}
	return s.constant(n, v.Type(), base, alone)
}

// sentinels are the errors that code commonly compares by identity.
var sentinels = []struct {
	err        error
	path, name string
}{
	{io.EOF, "io", "EOF"},
	{io.ErrUnexpectedEOF, "io", "ErrUnexpectedEOF"},
	{io.ErrShortWrite, "io", "ErrShortWrite"},
	{io.ErrClosedPipe, "io", "ErrClosedPipe"},
	{io.ErrNoProgress, "io", "ErrNoProgress"},
	{fs.ErrNotExist, "io/fs", "ErrNotExist"},
	{fs.ErrExist, "io/fs", "ErrExist"},
	{fs.ErrPermission, "io/fs", "ErrPermission"},
	{fs.ErrClosed, "io/fs", "ErrClosed"},
	{context.Canceled, "context", "Canceled"},
	{errors.ErrUnsupported, "errors", "ErrUnsupported"},
}

func (s *snapshot) simpleError(v reflect.Value) *node {
	for _, sentinel := range sentinels {
		if reflect.ValueOf(sentinel.err).Pointer() == v.Pointer() {
			return text(s.std(sentinel.path, sentinel.name))
		}
	}
	s.pointers++
	return wrapper(s.std("errors", "New")+"(", quoted(readErrorText(v)), ")")
}

func (s *snapshot) bigInt(n *big.Int) *node {
	if n.IsInt64() {
		return textf("%s(%d)", s.std("math/big", "NewInt"), n)
	}
	base := 10
	if n.BitLen() > 1<<12 {
		base = 16 // which takes linear time
	}
	name := s.std("math/big", "Int")
	return wrapper("func() *"+name+" {\n\tdigits := ", quoted(n.Text(base)),
		fmt.Sprintf("\n\tn, _ := new(%s).SetString(digits, %d)\n\treturn n\n}()", name, base))
}

func (s *snapshot) addr(a netip.Addr) string {
	if !a.IsValid() {
		return s.std("net/netip", "Addr") + "{}"
	}
	return s.parsed("MustParseAddr", a)
}

func (s *snapshot) prefix(p netip.Prefix) string {
	if !p.IsValid() {
		return fmt.Sprintf("%s(%s, -1)", s.std("net/netip", "PrefixFrom"), s.addr(p.Addr()))
	}
	return s.parsed("MustParsePrefix", p)
}

func (s *snapshot) addrPort(p netip.AddrPort) string {
	if !p.IsValid() {
		return fmt.Sprintf("%s(%s, %d)", s.std("net/netip", "AddrPortFrom"), s.addr(p.Addr()), p.Port())
	}
	return s.parsed("MustParseAddrPort", p)
}

func (s *snapshot) parsed(parser string, v fmt.Stringer) string {
	return s.std("net/netip", parser) + "(" + quote(v.String()) + ")"
}
