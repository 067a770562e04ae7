package gen_test

// This file is also compiled into the program that checks printed values, so it uses
// nothing from the other tests.

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"time"
)

type (
	level   int8
	celsius float32
	label   string
	stamp   time.Time
)

type tree struct {
	Value    level
	Left     *tree
	Children []tree
}

func (n tree) depth() (depth int) {
	for _, child := range n.Children {
		depth = max(depth, 1+child.depth())
	}
	return depth
}

func (n tree) leaves() (count int) {
	for _, child := range n.Children {
		count += child.leaves()
	}
	return max(count, 1)
}

type record struct {
	Name    label
	Level   level
	Heat    celsius
	Ratio   float64
	Small   complex64
	Large   complex128
	Count   uint64
	On      bool
	Raw     []byte
	Pair    [2]uint8
	Index   map[label]*int
	At      time.Time
	Stamp   stamp
	Zone    *time.Location
	Timeout time.Duration
	Big     *big.Int
	Addr    netip.Addr
	Peer    netip.AddrPort
	Net     netip.Prefix
}

// describe returns a text by which values can be compared, even those that hold NaN. It does not
// use the library's printer.
func describe(v any) string {
	switch v := v.(type) {
	case nil:
		return "nil"
	case stamp:
		return describe(time.Time(v))
	case time.Time:
		return fmt.Sprint(v, v.Location())
	case *time.Location, *big.Int, netip.Addr, netip.AddrPort, netip.Prefix:
		return fmt.Sprintf("%T(%[1]v)", v)
	case rand.Source:
		return "a source"
	}
	value := reflect.ValueOf(v)
	name := strings.NewReplacer("gen_test.", "", "main.", "").Replace(value.Type().String())
	var parts []string
	switch kind := value.Kind(); {
	case (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && value.IsNil():
		return name + "(nil)"
	case kind == reflect.Pointer:
		return "&" + describe(value.Elem().Interface())
	case kind == reflect.Struct:
		for field, part := range value.Fields() {
			if field.IsExported() {
				parts = append(parts, describe(part.Interface()))
			}
		}
	case kind == reflect.Slice || kind == reflect.Array:
		for _, element := range value.Seq2() {
			parts = append(parts, describe(element.Interface()))
		}
	case kind == reflect.Map:
		for key, element := range value.Seq2() {
			parts = append(parts, describe(key.Interface())+": "+describe(element.Interface()))
		}
		slices.Sort(parts)
	default:
		return fmt.Sprintf("%s(%#v)", name, v)
	}
	return name + "{" + strings.Join(parts, ", ") + "}"
}
