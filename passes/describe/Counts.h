//===- Counts.h - The formulas of loops and their versions ------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_DESCRIBE_COUNTS_H
#define LOOPREPORT_PASSES_DESCRIBE_COUNTS_H

#include "passes/counters/CounterPlacement.h"
#include "passes/describe/PartSummary.h"
#include "passes/ledger/LibraryCalls.h"

#include <set>

namespace loopreport {

class Counts {
public:
  Counts(const Ledger &TheLedger, const ShadowCFG &CFG, Analyses &A,
         const CountingCalls &Calls);

  void countLoop(const Partition::Copy &Copy, facts::Loop &Loop);
  void countVersion(const Partition::Part &Part, const PartSummary &Sum,
                    facts::Version &Version);

  /// Holds the counters that the formulas so far need.
  CounterPlacement &placement() { return Counters; }

private:
  /// Trips that the shadow CFG cannot hold, since their number is a run-time
  /// value.
  struct Adjustment {
    facts::Formula Trips;
    const Events *Trip;
  };

  void adjust(facts::Formula &Sum, TrackedId Id,
              llvm::function_ref<int64_t(Effect)> PerTrip) const;

  /// The runs of \p At, times vscale - 1.
  const facts::Formula &extraScale(llvm::Instruction *At);

  const Ledger &TheLedger;
  CounterPlacement Counters;
  std::vector<Adjustment> Adjustments;
  std::map<llvm::Instruction *, facts::Formula> ExtraScales;
  /// If a version has several parts, the first gets its adjustments. This holds
  /// that part's work, and its iterations in a trip.
  std::map<TrackedId, std::pair<const PartSummary *, int64_t>> Adjusted;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_DESCRIBE_COUNTS_H
