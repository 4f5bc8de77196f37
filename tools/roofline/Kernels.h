//===- Kernels.h - Code that runs at this CPU's limits ----------*- C++ -*-===//
//
// Each instruction set has a folder that defines these.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_ROOFLINE_KERNELS_H
#define LOOPREPORT_TOOLS_ROOFLINE_KERNELS_H

#include "tools/roofline/Calibration.h"

namespace loopreport::roofline {

struct PeakKernel {
  Peak Kind;
  /// As a report counts them.
  uint64_t OperationsPerRound;
  void (*Run)(uint64_t Rounds);
};

/// Moves Bytes of each of three arrays. Bytes is a multiple of KernelStep, and
/// the arrays are aligned to 64.
using MemoryKernel = void (*)(char *A, const char *B, const char *C,
                              uint64_t Bytes);
inline constexpr uint64_t KernelStep = 512;

/// Those that this CPU can run; at least one for each peak.
std::vector<PeakKernel> peakKernels();
/// One that reads all three, and one that writes A as a triad does.
std::array<MemoryKernel, 2> memoryKernels();

} // namespace loopreport::roofline

#endif // LOOPREPORT_TOOLS_ROOFLINE_KERNELS_H
