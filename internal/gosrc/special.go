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
		return durationSource(s, time.Duration(v.Int()), at)
	case reflect.TypeFor[time.Month]():
		return enumeratedSource(s, v, int64(time.January), int64(time.December), time.Month(v.Int()))
	case reflect.TypeFor[time.Weekday]():
		return enumeratedSource(s, v, int64(time.Sunday), int64(time.Saturday), time.Weekday(v.Int()))
	case reflect.TypeFor[*big.Int]():
		return s.follow(v, alone, func(v reflect.Value, _ slot) *node { return s.bigInt(readBigInt(v.Elem())).source })
	}
	if enum := enumSource(s, v); enum != nil {
		return enum
	}
	// This type is in the standard library from Go 1.27.
	if t := v.Type(); t.PkgPath() == "uuid" && t.Name() == "UUID" {
		if id, ok := ask(v, fmt.Stringer.String); ok {
			return textf("%s(%q)", s.std("uuid", "MustParse"), id)
		}
	}
	return s.constructor(v).source
}

// An expression is a piece of source together with its meaning.
type expression struct {
	source *node
	// evaluate does what the source does, so each call allocates what the source would.
	evaluate func() any
}

// fixed returns an expression that gives the same value each time.
func fixed(source string, value any) expression {
	return expression{text(source), func() any { return value }}
}

// constructor returns the expression for a value that a literal cannot build, and
// the zero expression for any other. v must not be nil. If v's type is defined as a
// special one, evaluate leaves the conversion to its caller.
func (s *snapshot) constructor(v reflect.Value) expression {
	switch v.Type() {
	case reflect.TypeFor[*time.Location]():
		return locationExpression(s, readLocation(v))
	case simpleErrorType:
		return s.simpleError(v)
	}
	if e := parsedMessage(s, v); e.evaluate != nil {
		return e
	}
	// A zero struct has a literal, whatever its fields.
	if v.Kind() != reflect.Struct || isZero(v) {
		return expression{}
	}
	var e expression
	var base reflect.Type
	is := func(t reflect.Type) bool {
		base = t
		return v.NumField() == t.NumField() && v.Type().ConvertibleTo(t)
	}
	switch {
	case is(reflect.TypeFor[time.Time]()):
		e = timeExpression(s, v)
	case is(reflect.TypeFor[big.Int]()):
		pointer := s.bigInt(readBigInt(v))
		e = expression{wrapper("*", pointer.source, ""), func() any { return *pointer.evaluate().(*big.Int) }}
	case is(reflect.TypeFor[netip.Addr]()):
		addr := readAddr(v)
		e = fixed(s.addr(addr), addr)
	case is(reflect.TypeFor[netip.Prefix]()):
		prefix := readPrefix(v)
		e = fixed(s.prefix(prefix), prefix)
	case is(reflect.TypeFor[netip.AddrPort]()):
		addrPort := readAddrPort(v)
		e = fixed(s.addrPort(addrPort), addrPort)
	default:
		return expression{}
	}
	e.source = s.constant(e.source, v.Type(), base, alone)
	return e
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

func (s *snapshot) simpleError(v reflect.Value) expression {
	for _, sentinel := range sentinels {
		if reflect.ValueOf(sentinel.err).Pointer() == v.Pointer() {
			return fixed(s.std(sentinel.path, sentinel.name), sentinel.err)
		}
	}
	s.pointers++
	message := readErrorText(v)
	return expression{wrapper(s.std("errors", "New")+"(", quoted(message), ")"), func() any { return errors.New(message) }}
}

func (s *snapshot) bigInt(n *big.Int) expression {
	if n.IsInt64() {
		return expression{textf("%s(%d)", s.std("math/big", "NewInt"), n), func() any { return big.NewInt(n.Int64()) }}
	}
	base := 10
	if n.BitLen() > 1<<12 {
		base = 16 // Unlike decimal digits, these take linear time to write.
	}
	name, digits := s.std("math/big", "Int"), n.Text(base)
	source := wrapper("func() *"+name+" {\n\tdigits := ", quoted(digits),
		fmt.Sprintf("\n\tn, _ := new(%s).SetString(digits, %d)\n\treturn n\n}()", name, base))
	return expression{source, func() any {
		parsed, _ := new(big.Int).SetString(digits, base)
		return parsed
	}}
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
