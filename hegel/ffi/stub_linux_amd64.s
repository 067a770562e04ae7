//go:build !hegel_portable && !hegel_noengine && !android

#include "go_asm.h"
#include "textflag.h"

GLOBL ·stubAddress(SB), NOPTR|RODATA, $8
DATA ·stubAddress(SB)/8, $stub<>(SB)

#define ARG(n) (frame_words+8*n)

// void stub(batch *b), in the System V convention.
TEXT stub<>(SB), NOSPLIT|NOFRAME, $0
	SUBQ $40, SP // three stack arguments and two saved registers; aligns to 16
	MOVQ BX, 24(SP)
	MOVQ R12, 32(SP)
	MOVQ batch_count(DI), R12
	LEAQ batch_frames(DI), BX

next:
	MOVQ  ARG(0)(BX), DI
	MOVQ  ARG(1)(BX), SI
	MOVQ  ARG(2)(BX), DX
	MOVQ  ARG(3)(BX), CX
	MOVQ  ARG(4)(BX), R8
	MOVQ  ARG(5)(BX), R9
	MOVQ  ARG(6)(BX), AX
	MOVQ  AX, 0(SP)
	MOVQ  ARG(7)(BX), AX
	MOVQ  AX, 8(SP)
	MOVQ  ARG(8)(BX), AX
	MOVQ  AX, 16(SP)
	MOVSD ARG(9)(BX), X0
	MOVSD ARG(10)(BX), X1
	MOVSD ARG(11)(BX), X2
	MOVQ  frame_address(BX), AX
	CALL  AX
	MOVL  AX, frame_code(BX)
	ADDQ  $frame__size, BX
	DECQ  R12
	JNZ   next

	MOVQ 24(SP), BX
	MOVQ 32(SP), R12
	ADDQ $40, SP
	RET
