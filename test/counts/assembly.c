// The work of inline assembly is counted, and work that is not understood is
// null, never 0.
//
// RUN: %check_loops '-O0 %avx2' '-O2 %avx2' '-O3 %avx2'

#include <immintrin.h>

#define KEEP __attribute__((noinline))

float X[1024] __attribute__((aligned(32)));
double Wide[4];
volatile int Size = 100;

KEEP __m256 packed(int N, __m256 Sum, __m256 Factor) {
  // LOOP: flops == 100 * 16 and int_ops == 0 and vectorized_by == "intrinsics"
  for (int I = 0; I < N; ++I)
    __asm__("# comment; with a semicolon\n\tvfmadd231ps %[f], %[f], %[s]"
            : [s] "+x"(Sum)
            : [f] "x"(Factor));

  // LOOP: flops == 100 * (8 + 2 + 1) and bytes == 100 * (32 + 16 + 4 + 32)
  for (int I = 0; I < N; ++I)
    __asm__ volatile(
        "vmulps (%0), %%ymm1, %%ymm2; vaddpd 16(%0,%1,8), %%xmm1, %%xmm2\n"
        "vsubss (%0), %%xmm1, %%xmm2; vmovaps %%ymm2, 64(%0)"
        :
        : "r"(X), "r"(0L)
        : "xmm1", "xmm2", "memory");

  // LOOP: (flops, int_ops) == (0, 100 * (8 + 4 * 8))
  for (int I = 0; I < N; ++I)
    __asm__ volatile("vpaddd %0, %0, %0\n vpmaddwd %0, %0, %0" : "+x"(Factor));
  return Sum;
}

KEEP double scalar(int N, double Sum) {
  // LOOP: flops == 100 * 2 and bytes == 100 * 8
  for (int I = 0; I < N; ++I)
    __asm__ volatile("vfnmadd213sd %1, %0, %0" : "+x"(Sum) : "m"(Wide[1]));

  // LOOP: flops == 100 and int_ops == 0 and bytes == 0
  for (int I = 0; I < N; ++I) {
    Sum += 3;
    __asm__ volatile("" : "+x"(Sum) : : "memory");
    __asm__ volatile("prefetcht0 (%0); lfence" : : "r"(X));
  }
  return Sum;
}

KEEP float notUnderstood(int N, __m128 Value) {
  // LOOP: iterations == 100 and (flops, int_ops, bytes) == (None, None, None)
  // LOOP: "not understood" in uncounted_reason
  for (int I = 0; I < N; ++I)
    __asm__ volatile("mov $4, %%ecx\n1: vaddps %0, %0, %0\n dec %%ecx\n jnz 1b"
                     : "+x"(Value)
                     :
                     : "ecx", "cc");

  // LOOP: iterations == 100 and flops is None
  for (int I = 0; I < N; ++I)
    __asm__ volatile(".byte 0x0f, 0x58, 0xc0" : : : "xmm0");

  // LOOP: iterations == 100 and flops == 0 and bytes is None
  for (int I = 0; I < N; ++I)
    __asm__ volatile("lock incl (%0)" : : "r"(X) : "memory", "cc");
  return Value[0];
}

// No CPU need have these, since they do not run.
__attribute__((target("avx512f"))) __m512 scale(int N, __m512 Value) {
  // LOOP: iterations == 0 and flops is None
  for (int I = 0; I < N; ++I)
    Value = _mm512_scalef_ps(Value, Value);
  // LOOP: iterations == 0 and flops == 0
  for (int I = 0; I < N; ++I)
    Value =
        _mm512_roundscale_ps(_mm512_permutevar_ps(Value, (__m512i)Value), 1);
  return Value;
}

KEEP double fifthPower(int N, double Value) {
  // LOOP: flops == 100 * 3
  for (int I = 0; I < N; ++I)
    Value = __builtin_powi(Value, 5);
  return Value;
}

int main(void) {
  packed(Size, _mm256_set1_ps(1), _mm256_set1_ps(0));
  Wide[0] = scalar(Size, 1) + fifthPower(Size, Wide[2]);
  X[0] = notUnderstood(Size, _mm_set1_ps(0));
}
