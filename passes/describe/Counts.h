//===- Counts.h - The formulas of loops and their versions ------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_DESCRIBE_COUNTS_H
#define LOOPREPORT_PASSES_DESCRIBE_COUNTS_H

#include "passes/counters/Meter.h"
#include "passes/describe/Survey.h"
#include "passes/ledger/LibraryCalls.h"

#include <set>

namespace loopreport {

class Counts {
public:
  Counts(const Ledger &Books, const Sheet &S, Analyses &A,
         const CountingCalls &Calls);

  void countLoop(const Partition::Copy &Copy, facts::Loop &Into);
  void countVersion(const Partition::Part &Part, const PartSurvey &Sum,
                    facts::Version &Into);

  /// Holds the counters that the formulas so far need.
  Meter &meter() { return Counters; }

private:
  /// Trips that the sheet cannot hold, since their number is a run-time value.
  struct Adjustment {
    facts::Formula Trips;
    const Events *Each;
  };

  void adjust(facts::Formula &Sum, AccountId Id,
              llvm::function_ref<int64_t(Effect)> PerTrip) const;

  /// The runs of \p At, times how many more units than one a vector has.
  const facts::Formula &extraScale(llvm::Instruction *At);

  const Ledger &Books;
  Meter Counters;
  std::vector<Adjustment> Adjustments;
  std::map<llvm::Instruction *, facts::Formula> ExtraScales;
  /// Of several parts of one version, the first takes its adjustments. This has
  /// its work, and its iterations in a trip.
  std::map<AccountId, std::pair<const PartSurvey *, int64_t>> Adjusted;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_DESCRIBE_COUNTS_H
