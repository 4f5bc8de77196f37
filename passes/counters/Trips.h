//===- Trips.h - Adding a loop's trips once an entry ------------*- C++ -*-===//
//
// A loop's trips are added in its preheader if they are known by then.
// Otherwise they are added at its exits, from how far an induction variable has
// moved. Where that saves a division, the counter gets the distance, and the
// reader divides by the step.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_COUNTERS_TRIPS_H
#define LOOPREPORT_PASSES_COUNTERS_TRIPS_H

#include "passes/analysis/Analyses.h"
#include "passes/ledger/ShadowCFG.h"

#include "llvm/IR/IRBuilder.h"

#include <map>

namespace loopreport {

/// Of a loop that adds its trips at each exit. All exits but one also need a
/// counter.
inline constexpr size_t MostExits = 3;

/// Loops whose trips are added once for each entry, by their back edges.
using CountedLoops = std::map<ShadowCFG::Place, const llvm::Loop *>;

/// The loops whose trips can be added once an entry.
CountedLoops findCountedLoops(const ShadowCFG &CFG, Analyses &A);

/// Whether control leaves \p L only by its branches, to places that can hold
/// code.
bool runsToAnExit(const llvm::Loop &L);

/// A 64-bit variable of a loop that moves by a constant step.
struct InductionVariable {
  llvm::PHINode *Variable = nullptr;
  llvm::Value *Start = nullptr;
  /// The variable's value in the next trip.
  llvm::Value *Next = nullptr;
  int64_t Step = 0;

  /// Emits the distance from Start to \p Reached, in the direction of Step.
  llvm::Value *distance(llvm::IRBuilder<> &At, llvm::Value *Reached) const;
  /// Emits the distance of the trips so far, the current one included.
  llvm::Value *distanceSoFar(llvm::IRBuilder<> &At, bool NextIsKnown) const;
};

/// How to count the trips of a counted loop: by the first of these three
/// members that is set.
struct TripPlan {
  /// The value of Induction.Next when the loop ends.
  llvm::Value *Limit = nullptr;
  /// How often one entry runs its header.
  const llvm::SCEV *TripCount = nullptr;
  InductionVariable Induction;

  /// What each trip adds to the counter.
  uint32_t step() const { return TripCount ? 1 : std::abs(Induction.Step); }
};

TripPlan planTrips(const llvm::Loop &L, llvm::ScalarEvolution &SE);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_COUNTERS_TRIPS_H
