# Loops that take more than following branches.
#
# RUN: %check_static 'clang -c -I%S/Inputs' 'clang -shared -I%S/Inputs'

.include "macros.inc"

# LOOP: len(rows) == 1 and paths == 2 * 2 * 2
function diamonds
1:
  .irp bit, 1, 2, 4
  testb $\bit, (%rsi,%rax)
  je 2f
  incl (%rdi)
2:
  .endr
  repeat 1
endfunction diamonds

# LOOP: paths == 2 ** 53
function saturates
1:
  .rept 70
  testb $1, (%rsi,%rax)
  je 2f
  incl (%rdi)
2:
  .endr
  repeat 1
endfunction saturates

# An inner loop is one node of the outer one.
# LOOP: sorted((row["paths"], row["innermost"]) for row in rows) == [(1, True), (2, False)]
function nest
1:
  movq %r8, %rdx
  testq %rdx, %rdx
  je 3f
2:
  incl (%rdi,%rdx,4)
  decq %rdx
  jne 2b
3:
  repeat 1
endfunction nest

# LOOP: len(rows) == 1 and instructions == 5 and streams == {"unit": 2}
function enteredTwice
  testq %rdx, %rdx
  je 2f
1:
  incl (%rdi,%rax)
2:
  incl (%rsi,%rax)
  repeat 4
endfunction enteredTwice

# Were these calls to return, the code after them would lead back into the loop.
# LOOP: len(rows) == 1 and paths == 1 and mix["calls"] == 0 and "early-exit" not in found
function checks
  jmp 1f
2:
  callq abort
3:
  callq giveUp
1:
  cmpl $0, (%rdi,%rax)
  jl 2b
  jg 3b
  repeat 4
endfunction checks

.type giveUp, @function
giveUp:
  pushq %rax
  jmp abort
.size giveUp, . - giveUp

# A jump backwards need not be a loop.
# LOOP: len(rows) == 1 and instructions == 3
function backwards
  jmp 3f
2:
  retq
3:
  testq %rcx, %rcx
  je 2b
1:
  repeat 1
endfunction backwards

# Its counter lives in the frame, also while an argument is pushed.
# LOOP: streams == {"unit": 1}
function spilled
  movq %rdi, 8(%rsp)
1:
  pushq %rsi
  movq 16(%rsp), %rdx
  incl (%rdx)
  popq %rsi
  addq $4, 8(%rsp)
  repeat 1
endfunction spilled

# Two registers walk one array, a vector apart.
# LOOP: streams == {"unit": 1}
function twoPointers
  leaq 32(%rdi), %rsi
1:
  vmovups %ymm0, (%rdi)
  vmovups %ymm0, (%rsi)
  addq $64, %rdi
  addq $64, %rsi
  repeat 1
endfunction twoPointers
