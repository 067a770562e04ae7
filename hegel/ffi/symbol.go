package ffi

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
)

// A symbol is one function of the engine. F is its C signature.
type symbol[F any] struct {
	entry
	viaPurego F
}

// An entry is the part of a symbol that does not depend on its signature.
type entry struct {
	name    string
	address uintptr
	fn      any               // the symbol's *F
	direct  bool              // whether the stub can call it
	canWait bool              // whether it may be queued
	slots   [frameWords]uint8 // the frame word of each argument
}

// symbols lists everything that is declared.
var symbols []*entry

// declare names the symbol hegel_<name>.
func declare[F any](name string) *symbol[F] {
	s := &symbol[F]{}
	s.name, s.fn = "hegel_"+name, &s.viaPurego
	symbols = append(symbols, &s.entry)
	return s
}

// pointingIntoContext lets s be queued although it takes a pointer, since its
// callers only give it memory that the Context keeps.
func (s *symbol[F]) pointingIntoContext() *symbol[F] {
	s.canWait = true
	return s
}

func (e *entry) bind(library uintptr) (err error) {
	if e.address, err = findSymbol(library, e.name); err != nil {
		return fmt.Errorf("it lacks %s: %w", e.name, err)
	}
	registerFunc(e.fn, e.address)
	signature := reflect.TypeOf(e.fn).Elem()
	e.direct = hasStub && e.assignSlots(signature)
	// Nothing would keep a queued call's pointer alive, or wait for what it writes there.
	e.canWait = e.canWait || !takesPointer(signature)
	return nil
}

func takesPointer(signature reflect.Type) bool {
	for arg := range signature.Ins() {
		if arg.Kind() == reflect.Pointer || arg == reflect.TypeFor[str]() {
			return true
		}
	}
	return false
}

// The stub passes frameWords words. On Windows they are the arguments in order.
// Elsewhere the first integerWords are the integer arguments and the rest are
// the floating-point ones. generate_integer_big has that many integers, and
// generate_float the three floats.
const (
	frameWords   = 12
	integerWords = 9
	// A 16-byte struct that starts by this word is in registers under every
	// convention. A later one may have to move to the stack as a whole.
	lastPairWord = 4
)

// assignSlots places the arguments in a frame and reports whether they fit.
func (e *entry) assignSlots(signature reflect.Type) bool {
	if signature.NumIn() > frameWords {
		return false
	}
	integer, float := uint8(0), uint8(integerWords)
	for i := range signature.NumIn() {
		arg := signature.In(i)
		pair := arg.Size() > 8 // Such an argument is a struct of two words.
		switch {
		case !slices.Contains([]uintptr{1, 4, 8, 16}, arg.Size()), pair && (runtime.GOOS == "windows" || integer > lastPairWord):
			return false
		case runtime.GOOS == "windows":
			e.slots[i] = uint8(i)
		case arg.Kind() == reflect.Float64:
			e.slots[i] = float
			float++
		case pair:
			e.slots[i] = integer
			integer += 2
		default:
			e.slots[i] = integer
			integer++
		}
	}
	return integer <= integerWords && float <= frameWords
}
