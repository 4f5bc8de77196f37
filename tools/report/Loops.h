//===- Loops.h - The figures of each source loop ----------------*- C++ -*-===//
//
// Counts and times are sums over all copies and versions. Static figures are
// those of the version that does most of the work.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_LOOPS_H
#define LOOPREPORT_TOOLS_REPORT_LOOPS_H

#include "tools/report/Attribution.h"
#include "tools/report/Counters.h"

namespace loopreport::report {

struct Measurements {
  const profile::Profile &Profile;
  const Inventory &Loops;
  const Counters &Counted;
  const Threads &Clock;
  const Attribution &Sampled;
  const Run &Ran;
  /// Whether counts and samples cover the same work, so that one may be
  /// divided by the other.
  bool RatesHold = false;
};

/// One for each row of the inventory, in its order. Parents form no cycle.
std::vector<Loop> describeLoops(const Measurements &From);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_LOOPS_H
