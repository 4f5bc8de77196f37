# `function f` ... `repeat` ... `endfunction f`, where the loop starts at 1: and
# %rax counts bytes up to %rcx.

.macro function name
  .globl \name
  .type \name, @function
\name:
  xorl %eax, %eax
.endm

.macro repeat step
  addq $\step, %rax
  cmpq %rcx, %rax
  jne 1b
.endm

.macro endfunction name
  retq
  .size \name, . - \name
.endm

.section .note.GNU-stack, "", @progbits
.text
