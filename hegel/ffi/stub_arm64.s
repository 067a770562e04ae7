//go:build !hegel_portable && !hegel_noengine && !android && !ios && (linux || darwin)

#include "go_asm.h"
#include "textflag.h"

GLOBL ·stubAddress(SB), NOPTR|RODATA, $8
DATA ·stubAddress(SB)/8, $stub<>(SB)

#define ARG(n) (frame_words+8*n)

// void stub(batch *b), in the AAPCS64 convention. Linux and macOS differ only in how
// they pack narrow stack arguments; the one that we pass is a pointer.
TEXT stub<>(SB), NOSPLIT|NOFRAME, $0
	SUB  $32, RSP // one stack argument and three saved registers
	MOVD R30, 8(RSP)
	STP  (R19, R20), 16(RSP)
	MOVD batch_count(R0), R20
	ADD  $batch_frames, R0, R19

next:
	LDP   ARG(0)(R19), (R0, R1)
	LDP   ARG(2)(R19), (R2, R3)
	LDP   ARG(4)(R19), (R4, R5)
	LDP   ARG(6)(R19), (R6, R7)
	MOVD  ARG(8)(R19), R9
	MOVD  R9, 0(RSP)
	FMOVD ARG(9)(R19), F0
	FMOVD ARG(10)(R19), F1
	FMOVD ARG(11)(R19), F2
	MOVD  frame_address(R19), R9
	CALL  (R9)
	MOVW  R0, frame_code(R19)
	ADD   $frame__size, R19
	SUB   $1, R20
	CBNZ  R20, next

	LDP  16(RSP), (R19, R20)
	MOVD 8(RSP), R30
	ADD  $32, RSP
	RET
