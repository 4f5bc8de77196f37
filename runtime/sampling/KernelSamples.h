//===- KernelSamples.h - Time in the kernel, by stack -----------*- C++ -*-===//
//
// Beside a FastTimer, a tick is a sample only if it found the thread in the
// kernel. Without one, the kernel's account of system time says where each tick
// found it. Page faults are read only at samples in the kernel.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SAMPLING_KERNELSAMPLES_H
#define LOOPREPORT_RUNTIME_SAMPLING_KERNELSAMPLES_H

#include "runtime/sampling/CallTree.h"

namespace loopreport::rt {

/// Where a sample found its thread.
enum class CpuMode : uint8_t { User, SystemCall, Trap, Unknown };

/// All zeros is a thread with no samples.
class KernelSamples {
public:
  /// For the calling thread, which is new to the slot.
  void start(long Tid, bool HasFastTimer);

  /// These two take every signal, with and without a FastTimer.
  CpuMode modeBesideFastTimer(bool IsTick, const ucontext_t &Context);
  CpuMode modeAtTick(const ucontext_t &Context, uint64_t PeriodNs,
                     uint64_t ElapsedNs);

  void charge(uint32_t Thread, uint32_t Node, CpuMode Mode, uint64_t Ns);

  /// Gives the page faults so far to no node.
  void skipFaults() { takeFaults(); }

  void discard();

private:
  uint64_t takeFaults();
  format::KernelSamplesRecord *chunk(uint32_t Thread, unsigned Index);

  /// One for each chunk of the call tree that has a sample in the kernel.
  format::KernelSamplesRecord *Chunks[CallTree::MaxChunks];
  long Tid;
  /// As of the last reading.
  uint64_t Faults;
  uint64_t PeakResidentBytes;
  /// The thread's system time at the last tick, if that had no FastTimer.
  bool HasSystemNs;
  uint64_t SystemNs;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SAMPLING_KERNELSAMPLES_H
