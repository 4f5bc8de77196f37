//===- Tracer.h - Following a copy of the program ---------------*- C++ -*-===//
//
// The paused threads take turns in the sandbox. A turn ends when the trace is
// full, or when the thread waits for another, so a trace can pass barriers. The
// trace ends when it stops reaching new memory, when the lead thread can go no
// further, or at its deadline.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_TRACER_H
#define LOOPREPORT_TOOLS_EXPLAIN_TRACER_H

#include "tools/explain/Sandbox.h"
#include "tools/support/Topology.h"

#include "llvm/ADT/SetVector.h"

namespace loopreport::explain {

/// The start of a trace, which can be replayed.
struct Stretch {
  sandbox::FinishLine Finish;
  /// The lead thread's count of instructions there.
  uint64_t Time = 0;
  /// Whether the trace went on well beyond it.
  bool IsPart = false;
  /// How often that thread has run each of Trace::Instructions by then.
  std::vector<uint64_t> Executions = {};
};

/// Addresses are those in memory.
struct Trace {
  format::TraceRecord Header = {};
  /// In order of address.
  std::vector<format::TracedInstruction> Instructions;
  std::vector<format::TracedAccess> Accesses;

  /// Where threads spin while they wait.
  llvm::SmallSetVector<uint64_t, 4> Pauses;

  uint64_t Executions = 0;
  bool MetSubnormals = false;
  /// Whether it ended because it did little but touch pages for the first time.
  bool OnlyFreshPages = false;
  /// The shortest first. The experiments choose one, which then gives the
  /// ReplayedExecutions.
  std::vector<Stretch> Stretches;
};

Trace traceCopy(const Snapshot &Paused, Sandbox &Copy,
                llvm::ArrayRef<CacheLevel> Caches, uint64_t DeadlineNs);

} // namespace loopreport::explain

#endif // LOOPREPORT_TOOLS_EXPLAIN_TRACER_H
