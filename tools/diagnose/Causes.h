//===- Causes.h - Dividing a traced loop's lost time ------------*- C++ -*-===//
//
// A trace counts events: mispredictions, fills from each level, blocked loads.
// An event is a cause only if the loop also loses the time that it costs. So
// the time beyond the model's is divided like this:
//
//   1. A cause that an experiment took away gets what the experiment gained.
//   2. Streams that prefetchers follow get the time that bandwidth needs.
//   3. The rest goes to the other events, by their usual costs. What they
//      could not cost even at worst stays unexplained.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_CAUSES_H
#define LOOPREPORT_TOOLS_DIAGNOSE_CAUSES_H

#include "tools/diagnose/ArrayTable.h"

namespace loopreport::diagnose {

/// A cause is named if it takes this much of the loop's time.
inline constexpr double LeastCauseShare = 0.25;
/// A replay's gain under this may be noise.
inline constexpr double LeastMeasuredGain = 1.3;

/// A part of the loop's time outside the kernel, and the array that is most to
/// blame for it, as an index into Causes::Arrays.
struct Cause {
  double Share = 0;
  size_t Array = 0;
  /// Whether an experiment gave Share.
  bool Measured = false;
  /// The hardware event whose count agrees with the trace, if any does.
  llvm::StringRef ConfirmedBy = "";

  explicit operator bool() const { return Share >= LeastCauseShare; }
};

struct Causes {
  /// With their names, the heaviest traffic first.
  std::vector<report::TracedArray> Arrays;

  Cause Sharing;
  Cause Tlb;
  Cause Mispredictions;
  Cause BlockedLoads;
  Cause Conflicts;
  /// Misses that prefetchers cannot foresee: of steps too long for them, and of
  /// irregular accesses.
  Cause LongSteps;
  Cause Latency;
  /// Its Share is that of the level's bandwidth which the loop uses, and it
  /// counts only if that is what limits the loop.
  Cause Bandwidth;
  double Unexplained = 0;
  /// The part that would stay with perfect instructions.
  double MemoryFloor = 0;

  const report::TracedArray &blamed(const Cause &For) const {
    return Arrays[For.Array];
  }
};

/// Whether some address comes from what the iteration before loaded.
bool chasesPointers(const RuleContext &C);

/// \p C must have a trace.
Causes findCauses(const RuleContext &C);

/// "`x[i]` at line 12", or "a load at line 12 in `lookup`".
std::string describe(const RuleContext &C, const report::TracedArray &Array);
/// "about 80% of the loop's time"
std::string costPhrase(const Cause &Found);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_CAUSES_H
