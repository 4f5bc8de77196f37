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

  void alsoTry(Advice Trial, llvm::StringRef FlagGroup = "",
               bool Suffices = true);
};
using Verdict = std::optional<Diagnosis>;

// Timing.cpp
Verdict stalled(const Case &C);
Verdict imbalanced(const Case &C);
Verdict nonInnermost(const Case &C);

// Computation.cpp
Verdict expensiveFp(const Case &C);
Verdict lowFma(const Case &C);
Verdict scalarInteger(const Case &C);
Verdict fpConversion(const Case &C);
Verdict dependencyChain(const Case &C);

// ControlFlow.cpp
Verdict lowTripCount(const Case &C);
Verdict calls(const Case &C);
Verdict fewPaths(const Case &C);
Verdict manyPaths(const Case &C);

// DataAccess.cpp
Verdict constantStride(const Case &C);
Verdict unknownStride(const Case &C);
Verdict indirectAccess(const Case &C);
Verdict stackLoads(const Case &C);
Verdict unalignedLoads(const Case &C);

// Vectors.cpp
Verdict gatherScatter(const Case &C);
Verdict singlePort(const Case &C);
Verdict masked(const Case &C);
Verdict narrowVectors(const Case &C);
Verdict remainderBound(const Case &C);

// Roadblocks.cpp
Verdict fpReductionOrder(const Case &C);
Verdict mayAlias(const Case &C);
Verdict loopCarriedDependence(const Case &C);
Verdict earlyExit(const Case &C);
Verdict notVectorized(const Case &C);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_RULES_H
