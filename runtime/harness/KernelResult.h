//===- KernelResult.h - Between a sweep and its kernel ----------*- C++ -*-===//
//
// The sweep sets these variables. At its exit, the kernel writes one
// KernelResult.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_HARNESS_KERNELRESULT_H
#define LOOPREPORT_RUNTIME_HARNESS_KERNELRESULT_H

#include "runtime/Format.h"

namespace loopreport::harness {

/// The file to write. Without it, the kernel prints a line on standard error.
inline constexpr char ResultVariable[] = "LOOPREPORT_SWEEP_RESULT";
/// PAPI's names, comma-separated.
inline constexpr char EventsVariable[] = "LOOPREPORT_SWEEP_EVENTS";
/// The numbers of the CPUs to run on, comma-separated. Without it, the last of
/// those that the kernel starts with; if it is empty, all of them.
inline constexpr char CpusVariable[] = "LOOPREPORT_SWEEP_CPUS";

struct Span {
  uint64_t Steps;
  uint64_t Ns;
  uint64_t Ticks;
};

/// Sums over every time that the launch ran a measured region.
struct KernelResult {
  Span Measured;
  /// The same steps with nothing in them.
  Span Empty;
  int64_t Cpu;
  int64_t Events[format::MaxEvents];
};

} // namespace loopreport::harness

#endif // LOOPREPORT_RUNTIME_HARNESS_KERNELRESULT_H
