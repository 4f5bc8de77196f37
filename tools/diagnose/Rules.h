//===- Rules.h - One function for each finding ------------------*- C++ -*-===//
//
// The table in Diagnose.cpp gives each its id and categories. Words put code
// and flags in backquotes, so that users can paste them.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_RULES_H
#define LOOPREPORT_TOOLS_DIAGNOSE_RULES_H

#include "tools/diagnose/Reordering.h"

namespace loopreport::diagnose {

struct Diagnosis {
  report::Location At;
  std::string Message;
  Advice Fixes = {};
  /// Modelled cycles now, over those after taking the advice.
  report::Figure Gain = std::nullopt;
  /// In place of Gain, the measured share of the self time that could go.
  report::Figure ShareLost = std::nullopt;
  /// As in report::Finding.
  bool Minor = false;
  std::string Reason = {};
  /// With Gain, that of the time in its callees.
  double CalleeGain = 1;
  /// Fixes that `tune` can apply and should measure, though the advice does not
  /// name them.
  std::vector<report::Fix> Trials = {};
  /// Whether ShareLost comes from the usual costs of events, and not from
  /// times.
  bool Modelled = false;
  /// Whether ShareLost is all that any change to the instructions can gain.
  bool IsLimit = false;
  /// With Gain, the traced share of the self time that would go too.
  double ShareAlsoSaved = 0;
  /// Whether the fix takes traffic away, so that memory does not cap its Gain.
  bool MovesLess = false;
  /// The findings that only describe this one's symptoms.
  std::vector<llvm::StringRef> Replaces = {};
  /// Whether it takes so much of the time that advice on the loop's
  /// instructions would mislead.
  bool Dominates = false;
  /// Whether ShareLost is of the total time, with the loops of its callees.
  bool OfTotalTime = false;
  /// Whether ShareLost is the most that could go, and not an estimate.
  bool IsUpperBound = true;

  void alsoTry(Advice Trial, llvm::StringRef FlagGroup = "",
               bool Suffices = true);
};
using RuleResult = std::optional<Diagnosis>;

// MemoryStalls.cpp
RuleResult memoryBandwidth(const RuleContext &C);
RuleResult memoryLatency(const RuleContext &C);
RuleResult cacheConflict(const RuleContext &C);
RuleResult tlbMisses(const RuleContext &C);
/// Adds what a trace saw of the misses of long steps to a stride's finding.
void addLongStepCost(const RuleContext &C, const report::Stream &Strided,
                     Diagnosis &Result);
struct Cause;
Diagnosis fromCause(const RuleContext &C, const Cause &Found,
                    report::Location At, std::string Message, Advice Fixes);

// CoreStalls.cpp
RuleResult falseSharing(const RuleContext &C);
RuleResult trueSharing(const RuleContext &C);
RuleResult mispredictedBranch(const RuleContext &C);
RuleResult storeForwarding(const RuleContext &C);

// Timing.cpp
RuleResult stalled(const RuleContext &C);
RuleResult imbalanced(const RuleContext &C);
RuleResult nonInnermost(const RuleContext &C);

// Each in a file of its name.
RuleResult pageFaults(const RuleContext &C);
RuleResult subnormals(const RuleContext &C);
RuleResult integerDivide(const RuleContext &C);
RuleResult arrayTemporary(const RuleContext &C);

// Allocation.cpp
RuleResult allocation(const RuleContext &C);
/// Whether those samples are of getting, growing or freeing memory.
bool allocates(const RuleContext &C, const report::Hotspot &Spot);
/// The `v.` of a vector that the loop appends to; empty if there is none.
std::string appendedContainer(const RuleContext &C);
Advice growthAdvice(const RuleContext &C, llvm::StringRef Container);

// Bodies.cpp
RuleResult mayAliasInBody(const RuleContext &C);

// Computation.cpp
RuleResult expensiveFp(const RuleContext &C);
RuleResult lowFma(const RuleContext &C);
RuleResult scalarInteger(const RuleContext &C);
RuleResult fpConversion(const RuleContext &C);
RuleResult dependencyChain(const RuleContext &C);

// ControlFlow.cpp
RuleResult lowTripCount(const RuleContext &C);
RuleResult calls(const RuleContext &C);
RuleResult mathCallsInBody(const RuleContext &C);
RuleResult fewPaths(const RuleContext &C);
RuleResult manyPaths(const RuleContext &C);

// DataAccess.cpp
RuleResult constantStride(const RuleContext &C);
RuleResult unknownStride(const RuleContext &C);
RuleResult indirectAccess(const RuleContext &C);
RuleResult stackLoads(const RuleContext &C);
RuleResult unalignedLoads(const RuleContext &C);

// Reuse.cpp
RuleResult lowReuse(const RuleContext &C);

// Vectors.cpp
RuleResult gatherScatter(const RuleContext &C);
RuleResult singlePort(const RuleContext &C);
RuleResult masked(const RuleContext &C);
RuleResult narrowVectors(const RuleContext &C);
RuleResult remainderBound(const RuleContext &C);

// Roadblocks.cpp
RuleResult fpReductionOrder(const RuleContext &C);
RuleResult mayAlias(const RuleContext &C);
RuleResult loopCarriedDependence(const RuleContext &C);
RuleResult earlyExit(const RuleContext &C);
RuleResult notVectorized(const RuleContext &C);
/// Adds what else it takes to vectorize the loop after the fix in \p Found,
/// and the gain, unless an obstacle would be left.
void claimVectorGain(const RuleContext &C, Diagnosis &Found);
/// The compiler's reason, with advice that suits it.
Diagnosis inCompilersWords(const RuleContext &C, const report::Remark &Remark);
/// Ends a roadblock's message with GCC's reason, unless that is a finding of
/// its own.
void addGccReason(const RuleContext &C, Diagnosis &Found);

// ReloadedBound.cpp, IndexWraps.cpp and InvariantCalls.cpp
RuleResult reloadedBound(const RuleContext &C);
RuleResult indexWraps(const RuleContext &C);
RuleResult invariantCall(const RuleContext &C);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_RULES_H
