//===- Events.h - PAPI's events, summed and divided -------------*- C++ -*-===//
//
// A sample brings the events of its thread since the sample before. A sum that
// would lack some thread's is unknown. An event that counted for only part of
// the time is scaled last, by the times of the samples that are in the sum.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_EVENTS_H
#define LOOPREPORT_TOOLS_REPORT_EVENTS_H

#include "tools/profile/Profile.h"
#include "tools/report/Report.h"

#include <map>

namespace loopreport::report {

/// The sum of the events of some stacks, or of some threads.
class EventTally {
public:
  /// Values are those of a stack or a thread of Owner.
  void add(const profile::Process &Owner, llvm::ArrayRef<int64_t> Values);

  /// A thread that neither counted nor was sampled is too brief to matter.
  void add(const profile::Process &Owner, const profile::Thread &Thread) {
    if (!Thread.Events.empty() || !Thread.Stacks.empty())
      add(Owner, Thread.Events);
  }

  /// Ran must have its events listed.
  EventCounts summarize(const Run &Ran) const;

  /// The least share of the time for which an event was counting.
  double leastCountedShare() const;

private:
  struct Sum {
    /// Wraps around, since estimates can be negative.
    uint64_t Value = 0;
    uint64_t Parts = 0;
    /// For how long it counted, and was meant to; 0 if it always does.
    double RunningNs = 0;
    double EnabledNs = 0;

    Count scaled(bool Multiplexed) const;
  };

  std::map<std::string, Sum> Sums;
  uint64_t Parts = 0;
};

/// Lists the run's events and ratios, and gives their totals.
void describeEvents(Report &Result, const profile::Profile &Profile);

/// Sets each loop's EventsMixed.
void markMixedEvents(Report &Result);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_EVENTS_H
