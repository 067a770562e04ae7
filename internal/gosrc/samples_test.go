package gosrc_test

// This file is also compiled into the program that checks the printed source, so
// it uses the standard library alone.

import (
	"database/sql"
	"errors"
	"image"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata"
)

type (
	label   string
	ratio   float32
	flag    bool
	octet   byte
	blob    []byte
	counts  map[string]int
	handle  *point
	instant time.Time
	point   struct{ X, Y int }
	tree    struct {
		Left, Right *tree
		Value       any
	}
	pair[K, V any] struct {
		Key   K
		Value V
	}
	embedding struct {
		image.Point
		*sql.NullInt16
		_ int
	}
	hidden struct{ value any }
)

var leafTypes = []reflect.Type{
	reflect.TypeFor[bool](), reflect.TypeFor[string](), reflect.TypeFor[int](), reflect.TypeFor[int8](),
	reflect.TypeFor[int32](), reflect.TypeFor[int64](), reflect.TypeFor[uint8](), reflect.TypeFor[uint64](),
	reflect.TypeFor[uintptr](), reflect.TypeFor[float32](), reflect.TypeFor[float64](), reflect.TypeFor[complex64](),
	reflect.TypeFor[complex128](), reflect.TypeFor[any](), reflect.TypeFor[error](), reflect.TypeFor[[]byte](),
	reflect.TypeFor[label](), reflect.TypeFor[ratio](), reflect.TypeFor[flag](), reflect.TypeFor[[]octet](),
	reflect.TypeFor[blob](), reflect.TypeFor[counts](), reflect.TypeFor[handle](), reflect.TypeFor[instant](),
	reflect.TypeFor[point](), reflect.TypeFor[tree](), reflect.TypeFor[embedding](), reflect.TypeFor[hidden](),
	reflect.TypeFor[[]hidden](), reflect.TypeFor[image.Rectangle](), reflect.TypeFor[time.Time](),
	reflect.TypeFor[time.Duration](), reflect.TypeFor[time.Month](), reflect.TypeFor[time.Weekday](),
	reflect.TypeFor[*time.Location](), reflect.TypeFor[*big.Int](), reflect.TypeFor[big.Int](),
	reflect.TypeFor[netip.Addr](), reflect.TypeFor[netip.Prefix](), reflect.TypeFor[netip.AddrPort](),
	reflect.TypeFor[func(int, ...string) (bool, error)](), reflect.TypeFor[func() func()](),
	reflect.TypeFor[chan (<-chan int)](), reflect.TypeFor[chan<- func()](), reflect.TypeFor[struct{ point }](),
	reflect.TypeFor[sql.Null[pair[label, []netip.Addr]]](), reflect.TypeFor[pair[map[string]any, *rand.PCG]](),
	reflect.TypeFor[pair[func(int, ...time.Month) (int, error), <-chan struct{}]](),
	reflect.TypeFor[pair[int, struct {
		image.Point
		LongName []int `a:"b; }"`
		c        struct{ D, E label }
	}]](),
}

// A sampler makes values. The same seed gives the same ones.
type sampler struct{ *rand.Rand }

func samples() []any {
	s := sampler{rand.New(rand.NewPCG(1, 2))}
	var values []any
	for range 4 {
		for _, t := range leafTypes {
			values = append(values, s.value(t, 2).Interface(), hidden{s.value(t, 2).Interface()})
		}
	}
	for range 600 {
		values = append(values, s.value(s.typ(3), 4).Interface())
	}
	return values
}

func pick[T any](s sampler, options ...T) T { return options[s.IntN(len(options))] }

func (s sampler) typ(depth int) reflect.Type {
	if depth == 0 {
		return pick(s, leafTypes...)
	}
	inner := func() reflect.Type { return s.typ(s.IntN(depth)) }
	switch s.IntN(5) {
	case 0:
		return reflect.SliceOf(inner())
	case 1:
		return reflect.ArrayOf(s.IntN(3), inner())
	case 2:
		return reflect.PointerTo(inner())
	case 3:
		return reflect.MapOf(pick(s, reflect.TypeFor[string](), reflect.TypeFor[int8](), reflect.TypeFor[float64](),
			reflect.TypeFor[point](), reflect.TypeFor[[2]flag](), reflect.TypeFor[netip.Addr]()), inner())
	}
	fields := make([]reflect.StructField, s.IntN(5))
	for i := range fields {
		fields[i].Name = pick(s, "A", "Éé", "Longer", strings.Repeat("Long", 12)) + strconv.Itoa(i)
		fields[i].Type, fields[i].Tag = inner(), pick[reflect.StructTag](s, "", "", `json:"a"`, "`\n")
	}
	return reflect.StructOf(fields)
}

func (s sampler) value(t reflect.Type, depth int) reflect.Value {
	v := reflect.New(t).Elem()
	if s.IntN(8) == 0 {
		return v
	}
	if special := s.special(v.Addr().Interface(), depth); special != nil {
		v.Set(reflect.ValueOf(special).Convert(t))
		return v
	}
	switch {
	case t.Kind() == reflect.Int: // The checker may have another word size.
		v.SetInt(int64(int32(s.Uint32())) >> pick(s, 0, 28))
	case t.Kind() == reflect.Uintptr:
		v.SetUint(uint64(s.Uint32()))
	case v.CanInt():
		v.SetInt(int64(s.Uint64()) >> pick(s, 0, 32, 60))
	case v.CanUint():
		v.SetUint(s.Uint64() >> pick(s, 0, 32, 60))
	case v.CanFloat():
		v.SetFloat(s.float())
	case v.CanComplex():
		v.SetComplex(complex(s.float(), s.float()))
	case t.Kind() == reflect.Bool:
		v.SetBool(true)
	case t.Kind() == reflect.String:
		v.SetString(s.string())
	case depth > 0:
		s.fill(v, depth-1)
	}
	return v
}

func (s sampler) fill(v reflect.Value, depth int) {
	switch t := v.Type(); t.Kind() {
	case reflect.Interface:
		v.Set(s.value(s.typ(s.IntN(2)), depth))
	case reflect.Pointer:
		v.Set(s.value(t.Elem(), depth).Addr())
	case reflect.Slice:
		length := pick(s, 0, 1, 2, 3, 9)
		v.Set(reflect.MakeSlice(t, length, length))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			v.Index(i).Set(s.value(t.Elem(), depth))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range pick(s, 0, 1, 2, 7) {
			v.SetMapIndex(s.value(t.Key(), 1), s.value(t.Elem(), depth))
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				field.Set(s.value(field.Type(), depth))
			}
		}
	}
}

func (s sampler) special(target any, depth int) any {
	switch target.(type) {
	case *hidden:
		return hidden{s.value(reflect.TypeFor[any](), depth).Interface()}
	case *error:
		return pick(s, io.EOF, errors.New(s.string()))
	case *[]byte, *blob:
		return []byte(s.string())
	case *time.Time, *instant:
		// New York's clocks showed the hour before this moment again after it.
		fallBack := time.Date(2021, time.November, 7, 6, 0, 0, 0, time.UTC)
		return pick(s, fallBack, fallBack.Add(-time.Hour), time.Unix(s.Int64()>>pick(s, 0, 28), s.Int64N(1e9))).In(s.zone())
	case *time.Duration:
		return time.Duration(s.IntN(200)-100) * pick(s, 1, time.Millisecond, time.Second, time.Hour)
	case **time.Location:
		return s.zone()
	case **big.Int:
		return new(big.Int).Lsh(big.NewInt(s.Int64N(200)-100), pick[uint](s, 0, 70, 5000))
	case *big.Int:
		return *new(big.Int).Lsh(big.NewInt(s.Int64N(200)-100), pick[uint](s, 0, 70))
	case *netip.Addr:
		return s.addr()
	case *netip.Prefix:
		return netip.PrefixFrom(s.addr(), s.IntN(50))
	case *netip.AddrPort:
		return netip.AddrPortFrom(s.addr(), uint16(s.IntN(3)))
	}
	return nil
}

func (s sampler) float() float64 {
	return pick(s, 1, -0.1, 1e6, 1e21, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat32,
		math.SmallestNonzeroFloat64, math.Float64frombits(0xfff8<<48), math.Float64frombits(s.Uint64()), s.Float64())
}

func (s sampler) string() string {
	var b strings.Builder
	for range pick(s, 0, 1, 3, 12, 40) {
		b.WriteString(pick(s, "a", "word ", "é", "e\u0301", "世", "\xff", "\x00", "\n", "\"", "`", "\\", "*/", "\u200b", "\ufeff", "{\n"))
	}
	return b.String()
}

func (s sampler) zone() *time.Location {
	named, err := time.LoadLocation(pick(s, "America/New_York", "America/New_York", "America/Argentina/ComodRivadavia", "Etc/GMT+5"))
	if err != nil {
		panic(err)
	}
	return pick(s, time.UTC, time.Local, named, named, time.FixedZone("", -90), time.FixedZone("CET", 3600), time.FixedZone("UTC", 60))
}

func (s sampler) addr() netip.Addr {
	v4 := netip.AddrFrom4([4]byte{10, 0, 0, byte(s.IntN(256))})
	v6 := netip.AddrFrom16([16]byte{0xfe, 0x80, 15: byte(s.IntN(256))})
	return pick(s, netip.Addr{}, v4, netip.AddrFrom16(v4.As16()), v6, v6.WithZone("eth0"))
}
