//===- Speedups.h - Whether one time differs from another -------*- C++ -*-===//
//
// A verdict needs an interval that excludes 1. That interval may miss with a
// probability of 5% x the share of the run that was timed, so that thousands of
// small loops raise no more false alarms than one large one.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_COMPARE_SPEEDUPS_H
#define LOOPREPORT_TOOLS_COMPARE_SPEEDUPS_H

#include "tools/compare/Comparison.h"

namespace loopreport::compare {

/// A time in each repeat of one run.
struct Evidence {
  /// The whole run's wall time, which is not sampled.
  explicit Evidence(const report::Report &In);
  /// The CPU time of all its threads, which is not sampled either.
  static Evidence cpuTime(const report::Report &Report);
  /// No time yet, to add() to.
  static Evidence none(const report::Report &Report);

  void add(const report::Time &Spent, report::Reading report::Readings::*Which);
  double seconds() const;

  const report::Report *In;
  std::vector<double> Times;
  /// Over all repeats; absent for a time that a clock gave.
  Figure Samples;
};

/// Whether a loop's samples are its own. Those of one that has no code are in
/// the loop around it.
bool isTimed(const report::Loop &Loop, const report::Report &Report);

Speedup judge(const Evidence &Reference, const Evidence &Other,
              const Comparison &Allowing);

} // namespace loopreport::compare

#endif // LOOPREPORT_TOOLS_COMPARE_SPEEDUPS_H
