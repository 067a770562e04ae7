package unseen

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/bench/internal/both"
	"github.com/purehegel/purehegel/hegel/gen"
)

func num(n int32) *expr                          { return &expr{op: number, n: n} }
func ref(n int32) *expr                          { return &expr{op: variable, n: n} }
func operation(op byte, left, right *expr) *expr { return &expr{op: op, left: left, right: right} }

func arithmetic(t both.T, child both.Gen[*expr]) *expr {
	return operation(both.Pick(t, []byte("+-*/")), child.Draw(t), child.Draw(t))
}

func interpreterBugs() []bug {
	int32s, names := both.Pair(gen.Int[int32](), rapid.Int32()), both.Pair(gen.Range[int32](0, 2), rapid.Int32Range(0, 2))
	leaves := both.OneOf(both.Map(int32s, num), both.Map(names, ref))
	lets := func(t both.T, child both.Gen[*expr]) *expr {
		return &expr{let, names.Draw(t), child.Draw(t), child.Draw(t)}
	}
	environments := both.Custom(func(t both.T) environment { return environment{int32s.Draw(t), int32s.Draw(t), int32s.Draw(t)} })
	instructions := both.OneOf(
		both.Map(both.Range(-100, 100), func(n int) instruction { return instruction{opPush, n} }),
		both.Map(both.Range(int(opAdd), int(opDrop)), func(n int) instruction { return instruction{code: opcode(n)} }),
		both.Map(both.Range(0, 5), func(n int) instruction { return instruction{opSkipIfZero, n} }))
	return []bug{
		newBug2("merged divisors overflow", both.Recursive(leaves, arithmetic), environments,
			func(e *expr, env environment) bool { return simplify(e).eval(env) == e.eval(env) },
			operation('/', operation('/', ref(0), num(65536)), num(65537)), environment{1 << 20},
			fix{"inner.op == e.op &&", "inner.op == e.op && e.op != '/' &&"}),
		newBug2("renaming captures a variable", both.Recursive(leaves, arithmetic, lets), environments,
			func(e *expr, env environment) bool { return propagateCopies(e).eval(env) == e.eval(env) },
			&expr{let, 0, ref(1), &expr{let, 1, num(7), ref(0)}}, environment{},
			fix{"\tcase e.op == let && e.n == from:", "\tcase e.op == let && e.n == to:\nreturn &expr{let, from, &expr{op: variable, n: to}, e}\ncase e.op == let && e.n == from:"}),
		newBug("jump lands on a folded addition", both.SliceOfN(instructions, 0, 50).Draw,
			func(program []instruction) bool {
				return slices.Equal(execute(foldAdditions(program)), execute(program))
			},
			[]instruction{{opSkipIfZero, 2}, {opPush, 1}, {opPush, 2}, {opAdd, 0}},
			fix{"!landing[pc+1]", "!landing[pc+1] && !landing[pc+2]"}),
	}
}
