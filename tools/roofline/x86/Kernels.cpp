//===- Kernels.cpp - x86-64 at its limits ---------------------------------===//
//
// In assembly, so that neither the compiler nor its flags have a say.
//
//===----------------------------------------------------------------------===//

#include "tools/roofline/Kernels.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

// clang-format off
#define VECTOR_REGISTERS                                                       \
  "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",      \
  "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"

/// A round has 48 instructions on 12 registers, which covers their latency.
#define PEAK_KERNEL(Start, First, Second, End)                                 \
  [](uint64_t Rounds) {                                                        \
    asm volatile(Start "\n.p2align 6\n1:\n.rept 4\n"                           \
                 ".irp n,0,1,2,3,4,5\n" First "\\n\n.endr\n"                   \
                 ".irp n,6,7,8,9,10,11\n" Second "\\n\n.endr\n"                \
                 ".endr\ndec %0\njnz 1b\n" End                                 \
                 : "+r"(Rounds) : : "cc", VECTOR_REGISTERS);                   \
  }
#define SSE_KERNEL(First, Second)                                              \
  PEAK_KERNEL(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,15\n"                          \
              "xorps %%xmm\\n, %%xmm\\n\n.endr",                               \
              First " %%xmm15, %%xmm", Second " %%xmm15, %%xmm", "")
#define AVX_KERNEL(First, Second, Bank)                                        \
  PEAK_KERNEL("vzeroall", First " %%" Bank "14, %%" Bank "15, %%" Bank,        \
              Second " %%" Bank "14, %%" Bank "15, %%" Bank, "vzeroupper")
#define FMA_KERNEL(Type, Bank)                                                 \
  AVX_KERNEL("vfmadd231" Type, "vfmadd231" Type, Bank)

#define MEMORY_KERNEL(Move, Bank, Width, OfFirst, End)                         \
  [](char *A, const char *B, const char *C, uint64_t Bytes) {                  \
    asm volatile(".p2align 6\n1:\n.irp n,0,1,2,3,4,5,6,7\n"                    \
                 Move " " Width "*\\n(%1), %%" Bank "0\n"                      \
                 Move " " Width "*\\n(%2), %%" Bank "1\n"                      \
                 Move " " OfFirst "\n.endr\n"                                  \
                 "add $8*" Width ", %0\nadd $8*" Width ", %1\n"                \
                 "add $8*" Width ", %2\nsub $8*" Width ", %3\njnz 1b\n" End    \
                 : "+r"(A), "+r"(B), "+r"(C), "+r"(Bytes)                      \
                 : : "cc", "memory", VECTOR_REGISTERS);                        \
  }
#define MEMORY_KERNELS(Move, Bank, Width, End)                                 \
  {MEMORY_KERNEL(Move, Bank, Width, Width "*\\n(%0), %%" Bank "2", End),       \
   MEMORY_KERNEL(Move, Bank, Width, "%%" Bank "0, " Width "*\\n(%0)", End)}
// clang-format on

namespace loopreport::roofline {
namespace {

struct Candidate {
  StringLiteral Feature;
  Peak Kind;
  /// In one of each of its two instructions.
  uint64_t Operations;
  void (*Run)(uint64_t);
};

using enum Peak;
constexpr Candidate Candidates[] = {
    {"sse2", ScalarSingle, 2, SSE_KERNEL("mulss", "addss")},
    {"sse2", ScalarDouble, 2, SSE_KERNEL("mulsd", "addsd")},
    {"sse2", VectorSingle, 8, SSE_KERNEL("mulps", "addps")},
    {"sse2", VectorDouble, 4, SSE_KERNEL("mulpd", "addpd")},
    {"sse2", VectorInt8, 32, SSE_KERNEL("paddb", "paddb")},
    {"avx", VectorSingle, 16, AVX_KERNEL("vmulps", "vaddps", "ymm")},
    {"avx", VectorDouble, 8, AVX_KERNEL("vmulpd", "vaddpd", "ymm")},
    {"fma", ScalarSingle, 4, FMA_KERNEL("ss", "xmm")},
    {"fma", ScalarDouble, 4, FMA_KERNEL("sd", "xmm")},
    {"fma", VectorSingle, 32, FMA_KERNEL("ps", "ymm")},
    {"fma", VectorDouble, 16, FMA_KERNEL("pd", "ymm")},
    {"avx2", VectorInt8, 128, AVX_KERNEL("vpmaddubsw", "vpmaddubsw", "ymm")},
    {"avxvnni", VectorInt8, 128,
     AVX_KERNEL("%{vex%} vpdpbusd", "%{vex%} vpdpbusd", "ymm")},
    {"avx512f", VectorSingle, 64, FMA_KERNEL("ps", "zmm")},
    {"avx512f", VectorDouble, 32, FMA_KERNEL("pd", "zmm")},
    {"avx512bw", VectorInt8, 256,
     AVX_KERNEL("vpmaddubsw", "vpmaddubsw", "zmm")},
    {"avx512vnni", VectorInt8, 256, AVX_KERNEL("vpdpbusd", "vpdpbusd", "zmm")}};

bool has(StringRef Feature) {
  static const StringMap<bool> Features = sys::getHostCPUFeatures();
  return Features.lookup(Feature);
}

} // namespace

std::vector<PeakKernel> peakKernels() {
  constexpr uint64_t PairsPerRound = 24;
  std::vector<PeakKernel> All;
  for (const Candidate &Candidate : Candidates)
    if (has(Candidate.Feature))
      All.push_back({Candidate.Kind, PairsPerRound * Candidate.Operations,
                     Candidate.Run});
  return All;
}

std::array<MemoryKernel, 2> memoryKernels() {
  if (has("avx512f"))
    return MEMORY_KERNELS("vmovaps", "zmm", "64", "vzeroupper");
  if (has("avx"))
    return MEMORY_KERNELS("vmovaps", "ymm", "32", "vzeroupper");
  return MEMORY_KERNELS("movaps", "xmm", "16", "");
}

} // namespace loopreport::roofline
