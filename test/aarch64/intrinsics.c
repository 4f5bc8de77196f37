// The work of NEON's and SVE's intrinsics.
//
// RUN: %check_loops '-O2 -march=armv8.4-a+sve @max,sve256=on' '-O2 -march=armv8.4-a+sve @max,sve512=on'

#ifdef __aarch64__
#include <arm_neon.h>
#include <arm_sve.h>

#define KEEP __attribute__((noinline))

float X[1024], Y[1024];
int8_t Bytes[1024];

KEEP void scalable(long N) {
  svbool_t All = svptrue_b32();
  // LOOP: (flops, bytes) == (2 * 1024, 12 * 1024) and iterations * lanes == 1024
  // LOOP: vectorized_by == "intrinsics" and lanes == (8 if "256" in flags[-1] else 16)
  for (long I = 0; I < N; I += (long)svcntw())
    svst1(All, Y + I, svmla_x(All, svld1(All, Y + I), svld1(All, X + I), 3.0F));
}

KEEP int dot(long N) {
  int32x4_t Sum = vdupq_n_s32(0);
  // LOOP: counts == (1, 64) and (int_ops, bytes) == (2 * 1024, 1024)
  for (long I = 0; I < N; I += 16)
    Sum = vdotq_s32(Sum, vld1q_s8(Bytes + I), vld1q_s8(Bytes + I));
  return vaddvq_s32(Sum);
}

KEEP void pairs(long N) {
  // LOOP: counts == (1, 128) and (flops, bytes) == (512, 4096 + 2048)
  for (long I = 0; I < N; I += 8) {
    float32x4x2_t Both = vld2q_f32(X + I);
    vst1q_f32(Y + I / 2, vmulq_f32(Both.val[0], Both.val[1]));
  }
}

KEEP float32x4_t assembly(long N, float32x4_t Sum) {
  // LOOP: flops == 1024 * (2 * 4 + 1)
  for (long I = 0; I < N; ++I)
    __asm__ volatile("fmla %0.4s, %0.4s, %0.s[1] // four lanes\n"
                     "fadd %s0, %s0, %s0"
                     : "+w"(Sum));
  // LOOP: iterations == 1024 and flops is None
  for (long I = 0; I < N; ++I)
    __asm__ volatile("fadd z1.s, z1.s, z1.s" : : : "z1");
  // LOOP: iterations == 1024 and flops is None
  for (long I = 0; I < N; ++I)
    Sum = vcaddq_rot90_f32(Sum, Sum);
  return Sum;
}

int main(int argc, char **argv) {
  Y[0] = assembly(1023 + argc, vdupq_n_f32(0))[0];
  scalable(1023 + argc);
  pairs(1023 + argc);
  return dot(1023 + argc);
}
#endif
