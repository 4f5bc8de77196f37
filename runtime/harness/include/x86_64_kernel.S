/* The program of a sweep whose type is `asm`. The sweep writes the two files
   that it includes. Their lines may change any register but %rsp, so the steps
   are counted in memory. */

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
	.section .note.GNU-stack, "", @progbits
