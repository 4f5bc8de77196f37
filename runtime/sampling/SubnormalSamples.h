//===- SubnormalSamples.h - Subnormal numbers, by stack ---------*- C++ -*-===//
//
// The CPU's denormal and underflow flags are sticky, and the program may read
// them, so they are never cleared. They only say when to start looking. From
// then on, each sample counts the vector registers that hold a subnormal
// number.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SAMPLING_SUBNORMALSAMPLES_H
#define LOOPREPORT_RUNTIME_SAMPLING_SUBNORMALSAMPLES_H

#include "runtime/sampling/CallTree.h"

namespace loopreport::rt {

/// All zeros is a thread that has met no subnormal number.
class SubnormalSamples {
public:
  /// Takes a sample in user code. It must run in a signal handler, whose
  /// floating-point flags are not the program's.
  void charge(uint32_t Thread, uint32_t Node, const ucontext_t &Context);

  void discard();
  /// Lets go of the records of the parent's file.
  void resetAfterFork();

private:
  /// Bounds the records at 10 MiB.
  static constexpr uint32_t MaxRecords = 1 << 14;

  /// An open hash table, by node, that is at most half full.
  struct RecordTable {
    format::SubnormalSamplesRecord *Slots[2 * MaxRecords];
  };

  format::SubnormalSamplesRecord *recordOf(uint32_t Thread, uint32_t Node);

  RecordTable *Table;
  uint32_t Count;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SAMPLING_SUBNORMALSAMPLES_H
