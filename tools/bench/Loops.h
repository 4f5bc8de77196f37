//===- Loops.h - What changed in a benchmark's loops ------------*- C++ -*-===//
//
//   `attention.c:42` is no longer vectorized: a call to `log` was added
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BENCH_LOOPS_H
#define LOOPREPORT_TOOLS_BENCH_LOOPS_H

#include "tools/bench/Suite.h"

namespace loopreport::bench {

struct LoopChanges {
  /// Whether some loop has exact counts in both runs.
  bool Counted = false;
  /// More iterations or FLOPs, or lost vectorization; the hottest loop first.
  Words Worse;
  Words Better;
  /// The loops whose samples show that they take longer.
  Words Slower;
  /// The loops that are left out because their counts vary between repeats.
  size_t Unsteady = 0;
  /// The left-out loops that lost their vectorization.
  Words Unsure;
};

/// From the profile at \p Old to that at \p New.
llvm::Expected<LoopChanges> compareLoops(const std::string &Old,
                                         const std::string &New);

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_LOOPS_H
