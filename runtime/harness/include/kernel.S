/* The program of a sweep whose type is `asm`. The sweep writes the two files
   that it includes. Their lines may change any register but the stack
   pointer, so the steps are counted in memory. */

#ifdef __aarch64__
	.text
	.globl main
	.type main, %function
main:
	.irp saved, "x29, x30", "x19, x20", "x21, x22", "x23, x24", "x25, x26", "x27, x28", \
		"d8, d9", "d10, d11", "d12, d13", "d14, d15"
	stp \saved, [sp, -16]!
	.endr
#if MARTA_FLUSH_DATA
	bl loopreport_flush_caches
#endif
	bl loopreport_events_begin
	bl loopreport_region_begin
	ldr x30, =TSTEPS
	str x30, [sp, -16]!
#include "asm_init.inc"

	.p2align 6
loopreport_step_begin_0:
	.rept LOOPREPORT_UNROLL
#include "asm_body.inc"
	.endr
loopreport_step_end_0:
	ldr x30, [sp]
	sub x30, x30, 1
	str x30, [sp]
	cbz x30, 1f
	b loopreport_step_begin_0

1:	add sp, sp, 16
	ldr x0, =TSTEPS
	bl loopreport_region_end
	bl loopreport_events_end
	ldr x0, =TSTEPS
	bl loopreport_region_settle
	.irp saved, "d14, d15", "d12, d13", "d10, d11", "d8, d9", \
		"x27, x28", "x25, x26", "x23, x24", "x21, x22", "x19, x20", "x29, x30"
	ldp \saved, [sp], 16
	.endr
	mov w0, 0
	ret
	.size main, . - main
#else
	.att_syntax
	.text
	.globl main
	.type main, @function
main:
	.irp saved, rbx, rbp, r12, r13, r14, r15, rax
	pushq %\saved
	.endr
#if MARTA_FLUSH_DATA
	call loopreport_flush_caches@PLT
#endif
	call loopreport_events_begin@PLT
	call loopreport_region_begin@PLT
	movq $(TSTEPS), loopreport_left(%rip)

	/* What the harness left there might be denormal, and slow. */
#ifdef __AVX__
	vzeroall
#else
	.irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	pxor %xmm\number, %xmm\number
	.endr
#endif
#include "asm_init.inc"

	.p2align 6
loopreport_step_begin_0:
	.rept LOOPREPORT_UNROLL
#include "asm_body.inc"
	.endr
	.att_syntax
loopreport_step_end_0:
	decq loopreport_left(%rip)
	jnz loopreport_step_begin_0

	movq $(TSTEPS), %rdi
	call loopreport_region_end@PLT
	call loopreport_events_end@PLT
	movq $(TSTEPS), %rdi
	call loopreport_region_settle@PLT
	.irp saved, rax, r15, r14, r13, r12, rbp, rbx
	popq %\saved
	.endr
	xorl %eax, %eax
	ret
	.size main, . - main

	.lcomm loopreport_left, 8
#endif
	.section .note.GNU-stack, "", @progbits
