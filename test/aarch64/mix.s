// What NEON's and SVE's instructions count as. Neoverse V1 has 256-bit SVE.
//
// RUN: %check_static 'clang %arm -march=armv8.6-a+sve -c -- --cpu neoverse-v1'

.macro function name
  .globl \name
  .type \name, %function
\name:
  mov x8, 0
.endm
.macro endfunction name
  ret
  .size \name, . - \name
.endm

// A pair is one load of two vectors, and the step of its pointer is no chain.
// LOOP: lanes == 4 and (vector_ratio_pct, vector_length_use_pct) == (100, 50)
// LOOP: (mix["loads"], mix["stores"], mix["fmas"]) == (2, 1, 2) and streams == {"unit": 2}
// LOOP: bottleneck != "dependency chain"
function pairs
1:
  ldp q1, q2, [x1], 32
  ldp q3, q4, [x0]
  fmla v3.4s, v1.4s, v0.s[0]
  fmla v4.4s, v2.4s, v0.s[0]
  stp q3, q4, [x0], 32
  subs x2, x2, 8
  b.ne 1b
endfunction pairs

// LOOP: lanes == 4 and vector_length_use_pct == 100 and mix["gathers"] == 1
// LOOP: streams == {"unit": 2, "indirect": 1} and "early-exit" not in found
function gather
1:
  ld1d {z0.d}, p0/z, [x1, x8, lsl 3]
  ld1d {z0.d}, p0/z, [x2, z0.d, lsl 3]
  fmul z0.d, z0.d, z1.d
  st1d {z0.d}, p0, [x0, x8, lsl 3]
  incd x8
  whilelo p0.d, x8, x3
  b.mi 1b
endfunction gather

// LOOP: lanes == 16 and mix["dot_products"] == 1 and streams == {"unit": 1}
function bytes
1:
  ld1 {v1.16b}, [x0], 16
  sdot v0.4s, v1.16b, v1.16b
  subs x2, x2, 16
  b.ne 1b
endfunction bytes

// Two multiplies of 3 cycles each, as Arm's optimization guide has them.
// LOOP: not vectorized and vector_length_use_pct == 25 and modelled_cycles_per_trip == 2 * 3
// LOOP: streams == {"constant": 1}
function product
1:
  ldr d1, [x0, 64]!
  fmul d0, d0, d1
  fmul d0, d0, d1
  subs x2, x2, 1
  b.ne 1b
endfunction product
