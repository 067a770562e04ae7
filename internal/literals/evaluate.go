package literals

import (
	"go/token"
	"strconv"
)

// evaluate returns the value, modulo 2^64, of an expression such as 64*1024 or 1<<31 - 1,
// and the index of its last token. Its first literal is at index i. If first is less
// than i, a minus sign is there. It reports false for a literal of more than 64 bits.
func (s *fileScanner) evaluate(first, i int) (value int64, last int, ok bool) {
	value, ok = s.integerAt(i)
	if !ok {
		return 0, i, false
	}
	if first < i {
		value = -value
	}
	// An operator that binds at least as tightly takes the first literal for itself, as in
	// x / 2 * 3. The factors of x * 60 * 1000 can still be combined.
	before := s.at(first - 1).kind
	if before.Precedence() == token.MUL.Precedence() && before != token.MUL {
		return value, i, true
	}
	for last = i; ; last += 2 {
		operator := s.at(last + 1).kind
		operand, ok := s.integerAt(last + 2)
		if ok && operator == token.MUL {
			value *= operand
		} else if ok && operator == token.SHL {
			value <<= uint64(operand)
		} else {
			break
		}
	}
	operand, ok := s.integerAt(last + 2)
	if !ok || before.Precedence() >= token.ADD.Precedence() || s.at(last+3).kind.Precedence() > token.ADD.Precedence() {
		return value, last, true
	}
	switch s.at(last + 1).kind {
	case token.ADD:
		return value + operand, last + 2, true
	case token.SUB:
		return value - operand, last + 2, true
	default:
		return value, last, true
	}
}

func (s *fileScanner) integerAt(i int) (int64, bool) {
	t := s.at(i)
	if t.kind != token.INT {
		return 0, false
	}
	value, err := strconv.ParseUint(t.text, 0, 64)
	return int64(value), err == nil
}
