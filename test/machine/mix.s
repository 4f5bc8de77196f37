# What each kind of instruction counts as, from x87 to AMX.
#
# RUN: %check_static 'clang -c -I%S/Inputs -- --cpu sapphirerapids'

.include "macros.inc"

# A scalar double is an eighth of 512 bits. Loop control is left out.
# LOOP: not vectorized and (vector_ratio_pct, vector_length_use_pct) == (0, 12.5)
# LOOP: sorts == dict(loads=2, stores=1, fp_adds=1, fp_multiplies=1, fusable=1, branches=1)
function scalar
1:
  movsd (%rsi,%rax), %xmm1
  mulsd %xmm0, %xmm1
  addsd (%rdi,%rax), %xmm1
  movsd %xmm1, (%rdi,%rax)
  repeat 8
endfunction scalar

# Three instructions of 256 bits and one of 32; the address arithmetic is in neither.
# LOOP: vectorized and lanes == 8 and vector_ratio_pct == 75
# LOOP: vector_length_use_pct == 100 * (3 * 256 + 32) / 4 / 512
# LOOP: (mix["fmas"], mix["scalar_integer"], mix["unaligned_loads"]) == (1, 1, 1)
function mostlyPacked
1:
  leaq (%rsi,%rax), %rdx
  vmovups (%rdx), %ymm1
  vfmadd213ps %ymm0, %ymm0, %ymm1
  vmovaps %ymm1, (%rdi,%rax)
  vaddss %xmm3, %xmm2, %xmm2
  repeat 32
endfunction mostlyPacked

# The absolute value of a scalar takes a whole-register `and`.
# LOOP: not vectorized and vector_ratio_pct == 0
function absolute
1:
  movss (%rsi,%rax), %xmm1
  andps %xmm0, %xmm1
  movaps %xmm1, %xmm2
  movss %xmm2, (%rdi,%rax)
  repeat 4
endfunction absolute

# LOOP: vectorized and lanes == 2
function twoFloats
1:
  movq (%rsi,%rax), %xmm1
  addps %xmm0, %xmm1
  movlps %xmm1, (%rdi,%rax)
  repeat 8
endfunction twoFloats

# LOOP: not vectorized and (mix["fp_multiplies"], mix["expensive_fp"]) == (1, 1)
# LOOP: streams == {"unit": 2}
function x87
1:
  fldl (%rsi,%rax)
  fmul %st(0), %st
  fsqrt
  fstpl (%rdi,%rax)
  repeat 8
endfunction x87

# LOOP: (mix["expensive_fp"], mix["fp_conversions"], mix["integer_divides"]) == (3, 2, 1)
function expensive
1:
  vcvtps2pd (%rsi,%rax), %ymm1
  vdivpd %ymm0, %ymm1, %ymm1
  vsqrtpd %ymm1, %ymm1
  vcvtpd2ps %ymm1, %xmm1
  vrcpps %xmm1, %xmm1
  vcvtps2dq %xmm1, %xmm1
  vmovups %xmm1, (%rdi,%rax)
  movq %rax, %r9
  xorl %edx, %edx
  divq %r8
  movq %r9, %rax
  repeat 16
endfunction expensive

# A gather's mask is part of it. Spills are not data.
# LOOP: lanes == 16 and vector_ratio_pct == vector_length_use_pct == 100
# LOOP: (mix["gathers"], mix["scatters"], mix["masked"]) == (1, 1, 2)
# LOOP: (mix["stack_loads"], mix["stack_stores"], mix["loads"]) == (1, 1, 4)
# LOOP: streams == {"unit": 2, "indirect": 2}
function masks
1:
  vmovdqu32 (%rdx,%rax), %zmm2
  kxnorw %k0, %k0, %k1
  vgatherdps (%rsi,%zmm2,4), %zmm1 {%k1}
  vmovups %zmm1, 64(%rsp)
  vcmpltps %zmm0, %zmm1, %k2
  vmovups (%r8,%rax), %zmm3 {%k2} {z}
  vaddps 128(%rsp), %zmm3, %zmm1 {%k2}
  kxnorw %k0, %k0, %k1
  vscatterdps %zmm1, (%rdi,%zmm2,4) {%k1}
  repeat 64
endfunction masks

# LOOP: mix["masked"] == 2 and (mix["loads"], mix["stores"]) == (1, 1)
function avxMasks
1:
  vmaskmovps (%rsi,%rax), %ymm0, %ymm1
  vmaskmovps %ymm1, %ymm0, (%rdi,%rax)
  repeat 32
endfunction avxMasks

# A broadcast from memory is only a load. Only port 5 crosses 128-bit lanes.
# LOOP: (mix["shuffles"], mix["single_port"], mix["loads"]) == (3, 2, 1)
function shuffles
1:
  vbroadcastss (%rsi,%rax), %ymm1
  vpermps %ymm1, %ymm0, %ymm1
  vshufps $27, %ymm1, %ymm1, %ymm1
  vextractf128 $1, %ymm1, %xmm2
  vaddps %xmm2, %xmm3, %xmm3
  repeat 4
endfunction shuffles

# LOOP: lanes == 64 and (mix["dot_products"], mix["packed_integer"]) == (1, 2)
function vnni
1:
  vpandd (%rsi,%rax), %zmm0, %zmm1
  vpdpbusd (%rdi,%rax), %zmm1, %zmm2
  repeat 64
endfunction vnni

# LLVM has no timings for these, and a guess would be wrong.
# LOOP: vectorized and vector_ratio_pct == vector_length_use_pct == 100
# LOOP: mix["matrix"] == 1 and speedups is None and "no figures" in unmodelled_reason
function amx
1:
  tileloadd (%rsi,%rdx), %tmm1
  tileloadd (%rdi,%rdx), %tmm2
  tdpbssd %tmm2, %tmm1, %tmm0
  addq $1024, %rsi
  addq $1024, %rdi
  repeat 1024
endfunction amx

# LOOP: (mix["vector_loads"], mix["unaligned_loads"], mix["misaligned_loads"]) == (4, 2, 1)
function alignment
  leaq table(%rip), %rdx
1:
  vmovups (%rdx,%rax), %ymm1
  vaddps 4(%rdx,%rax), %ymm1, %ymm1
  vaddps (%rsi,%rax), %ymm1, %ymm1
  vmovaps (%rdi,%rax), %ymm2
  repeat 32
endfunction alignment

# Integer work on data could be packed, and is not overhead.
# LOOP: vector_length_use_pct == 100 * 32 / 512 and mix["scalar_integer"] == 0
function integers
1:
  movl (%rsi,%rax), %edx
  imull %edx, %edx
  addl %edx, %r8d
  repeat 4
endfunction integers

.bss
.balign 64
table:
.zero 4096
