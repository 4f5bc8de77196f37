//===- Kernels.cpp - AArch64 at its limits --------------------------------===//
//
// In assembly, so that neither the compiler nor its flags have a say.
//
//===----------------------------------------------------------------------===//

#include "tools/roofline/Kernels.h"

#include "runtime/support/System.h"

// clang-format off
#define VECTOR_REGISTERS                                                       \
  "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11",    \
  "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", \
  "v23", "v31"
#define ALL "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23"

/// A round has 48 instructions on 24 registers, which covers their latency.
#define PEAK_KERNEL(Start, Instruction)                                        \
  [](uint64_t Rounds) {                                                        \
    asm volatile(".irp n," ALL ",31\nmovi v\\n\\().16b, 0\n.endr\n" Start      \
                 "\n.p2align 6\n1:\n.irp n," ALL "," ALL "\n" Instruction      \
                 "\n.endr\nsubs %0, %0, 1\nb.ne 1b"                            \
                 : "+r"(Rounds) : : "cc", "p0", VECTOR_REGISTERS);             \
  }
#define SCALAR_KERNEL(R)                                                       \
  PEAK_KERNEL("", "fmadd " R "\\n, " R "31, " R "31, " R "\\n")
#define NEON_KERNEL(Start, Name, Sum, Part)                                    \
  PEAK_KERNEL(Start, Name " v\\n\\()." Sum ", v31." Part ", v31." Part)
#define SVE_START ".arch_extension sve\nptrue p0.b"
#define SVE_KERNEL(Name, Sum, Mask, Part)                                      \
  PEAK_KERNEL(SVE_START,                                                       \
              Name " z\\n\\()." Sum Mask ", z31." Part ", z31." Part)

#define MEMORY_KERNEL(OfFirst)                                                 \
  [](char *A, const char *B, const char *C, uint64_t Bytes) {                  \
    asm volatile(".p2align 6\n1:\n.irp n,0,32,64,96,128,160,192,224\n"         \
                 "ldp q0, q1, [%1, \\n]\nldp q2, q3, [%2, \\n]\n"              \
                 OfFirst ", [%0, \\n]\n.endr\n"                                \
                 "add %0, %0, 256\nadd %1, %1, 256\nadd %2, %2, 256\n"         \
                 "subs %3, %3, 256\nb.ne 1b"                                   \
                 : "+r"(A), "+r"(B), "+r"(C), "+r"(Bytes)                      \
                 : : "cc", "memory", VECTOR_REGISTERS);                        \
  }
// clang-format on

namespace loopreport::roofline {

std::vector<PeakKernel> peakKernels() {
  using enum Peak;
  // Each multiplies and adds, in every lane.
  constexpr uint64_t OperationsPerLane = 48 * 2;
  std::vector<PeakKernel> All = {
      {ScalarSingle, OperationsPerLane, SCALAR_KERNEL("s")},
      {ScalarDouble, OperationsPerLane, SCALAR_KERNEL("d")},
      {VectorSingle, OperationsPerLane * 4,
       NEON_KERNEL("", "fmla", "4s", "4s")},
      {VectorDouble, OperationsPerLane * 2,
       NEON_KERNEL("", "fmla", "2d", "2d")},
      {VectorInt8, OperationsPerLane * 16,
       NEON_KERNEL("", "mla", "16b", "16b")}};
  if (getauxval(AT_HWCAP) & HWCAP_ASIMDDP)
    All.push_back(
        {VectorInt8, OperationsPerLane * 16,
         NEON_KERNEL(".arch armv8.2-a+dotprod", "sdot", "4s", "16b")});
  if (getauxval(AT_HWCAP) & HWCAP_SVE) {
    rt::machine::Cpu Found = {};
    rt::machine::identifyCpu(Found);
    uint64_t Bytes = Found.VectorBits / 8;
    All.push_back({VectorSingle, OperationsPerLane * Bytes / 4,
                   SVE_KERNEL("fmla", "s", ", p0/m", "s")});
    All.push_back({VectorDouble, OperationsPerLane * Bytes / 8,
                   SVE_KERNEL("fmla", "d", ", p0/m", "d")});
    All.push_back({VectorInt8, OperationsPerLane * Bytes,
                   SVE_KERNEL("sdot", "s", "", "b")});
  }
  return All;
}

std::array<MemoryKernel, 2> memoryKernels() {
  return {MEMORY_KERNEL("ldp q4, q5"), MEMORY_KERNEL("stp q0, q1")};
}

} // namespace loopreport::roofline
