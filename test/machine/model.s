# Cycles by arithmetic. Skylake issues 6 micro-operations a cycle in LLVM's model,
# and has two ports for loads, one for stores and two for floating point. An add
# or a multiply-add takes 4 cycles, a load 5, and a divide of doubles 4 of the
# divider.
#
# RUN: %check_static 'clang -c -I%S/Inputs -- --cpu skylake'

.include "macros.inc"

# The load is not on the chain. Four lanes would share each add.
# LOOP: (modelled_cycles_per_trip, bottleneck, model_cpu) == (4, "dependency chain", "skylake")
# LOOP: speedups["fully_vectorized"] == 4 and speedups["no_scalar_integer"] == 1
# LOOP: modelled_cycles is None and "fp-reduction-order" in found
function sum
1:
  vaddsd (%rsi,%rax), %xmm0, %xmm0
  repeat 8
endfunction sum

# Ten independent sums fill two ports.
# LOOP: modelled_cycles_per_trip == 10 / 2 and bottleneck == "SKLPort01"
# LOOP: versions[0]["limited_by"] == "floating-point arithmetic"
# LOOP: set(speedups.values()) == {1}
function sums
1:
  .irp sum, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  vfmadd231pd %ymm14, %ymm15, %ymm\sum
  .endr
  repeat 8
endfunction sums

# Each value goes round two registers, so a multiply and an add take two trips.
# LOOP: modelled_cycles_per_trip == (4 + 1 + 4) / 2
function twoTrips
1:
  vmulsd %xmm5, %xmm1, %xmm2
  vaddsd %xmm5, %xmm0, %xmm1
  vmovapd %xmm2, %xmm0
  repeat 8
endfunction twoTrips

# A zeroing idiom ends the chain.
# LOOP: modelled_cycles_per_trip < 2 and bottleneck != "dependency chain"
function zeroed
1:
  vxorpd %xmm0, %xmm0, %xmm0
  vaddsd (%rsi,%rax), %xmm0, %xmm0
  repeat 8
endfunction zeroed

# a[i + 2] = a[i] * c goes through memory: a store, a load and a multiply.
# LOOP: modelled_cycles_per_trip == (1 + 5 + 4) / 2
# LOOP: speedups["fully_vectorized"] == 1 and "loop-carried-dependence" in found
function throughMemory
1:
  vmulsd (%rdi,%rax), %xmm0, %xmm1
  vmovsd %xmm1, 16(%rdi,%rax)
  repeat 8
endfunction throughMemory

# a[i] = a[i + 2] * c does not.
# LOOP: modelled_cycles_per_trip < 2 and "loop-carried-dependence" not in found
function ahead
1:
  vmulsd 16(%rdi,%rax), %xmm0, %xmm1
  vmovsd %xmm1, (%rdi,%rax)
  repeat 8
endfunction ahead

# LOOP: modelled_cycles_per_trip == 5 and streams == {"indirect": 1}
function list
1:
  movq 8(%rdi), %rdi
  testq %rdi, %rdi
  jne 1b
endfunction list

# LOOP: (modelled_cycles_per_trip, bottleneck) == (3, "SKLPort4")
function stores
1:
  .irp base, rdi, rsi, rdx
  vmovapd %ymm0, (%\base,%rax)
  .endr
  repeat 32
endfunction stores

# Six multiplies take the one port that can, and without them one store is left.
# LOOP: (modelled_cycles_per_trip, bottleneck) == (6, "SKLPort1")
# LOOP: speedups["no_scalar_integer"] == 6
function addressing
1:
  .rept 6
  imulq $8, %rax, %rdx
  .endr
  vmovsd %xmm0, (%rdi,%rdx)
  repeat 1
endfunction addressing

# LOOP: modelled_cycles_per_trip is None and vectorized
# LOOP: unmodelled_reason == "skylake cannot run its `vaddpd`"
function tooNew
1:
  vaddpd (%rsi,%rax), %zmm0, %zmm0
  repeat 64
endfunction tooNew

# The call only sets errno, so the model goes round it.
# LOOP: paths == 2 and bottleneck == "SKLFPDivider"
function coldCall
1:
  vmovsd (%rsi,%rax), %xmm0
  vucomisd %xmm1, %xmm0
  jb 3f
  vsqrtsd %xmm0, %xmm0, %xmm0
2:
  vmovsd %xmm0, (%rdi,%rax)
  repeat 8
  retq
3:
  callq sqrt
  jmp 2b
endfunction coldCall
