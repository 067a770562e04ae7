//go:build !hegel_portable && !hegel_noengine

#include "go_asm.h"
#include "textflag.h"

GLOBL ·stubAddress(SB), NOPTR|RODATA, $8
DATA ·stubAddress(SB)/8, $stub<>(SB)

#define ARG(n) (frame_words+8*n)

// void stub(batch *b), in the Windows x64 convention. The first four arguments go in
// the integer and the float registers alike, and the callee reads those that it needs.
TEXT stub<>(SB), NOSPLIT|NOFRAME, $0
	SUBQ $120, SP // twelve argument words and two saved registers; aligns to 16
	MOVQ BX, 96(SP)
	MOVQ R12, 104(SP)
	MOVQ batch_count(CX), R12
	LEAQ batch_frames(CX), BX

next:
	MOVUPS ARG(4)(BX), X0
	MOVUPS X0, 32(SP)
	MOVUPS ARG(6)(BX), X0
	MOVUPS X0, 48(SP)
	MOVUPS ARG(8)(BX), X0
	MOVUPS X0, 64(SP)
	MOVUPS ARG(10)(BX), X0
	MOVUPS X0, 80(SP)
	MOVQ   ARG(0)(BX), CX
	MOVQ   ARG(1)(BX), DX
	MOVQ   ARG(2)(BX), R8
	MOVQ   ARG(3)(BX), R9
	MOVQ   DX, X1
	MOVQ   R8, X2
	MOVQ   R9, X3
	MOVQ   frame_address(BX), AX
	CALL   AX
	MOVL   AX, frame_code(BX)
	ADDQ   $frame__size, BX
	DECQ   R12
	JNZ    next

	MOVQ 96(SP), BX
	MOVQ 104(SP), R12
	ADDQ $120, SP
	RET
