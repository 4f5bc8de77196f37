//===- Counters.h - Exact counts from raw counters --------------*- C++ -*-===//
//
// Formulas are linear, so they are evaluated once, over counters summed across
// threads and processes.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_COUNTERS_H
#define LOOPREPORT_TOOLS_REPORT_COUNTERS_H

#include "tools/profile/Profile.h"
#include "tools/report/Inventory.h"

namespace loopreport::report {

class Counters {
public:
  explicit Counters(const profile::Profile &Profile);

  Count evaluate(const Copy &Loop,
                 const std::optional<facts::Formula> &Formula) const;

  /// For a formula of a loop's entries or iterations, which holds only if the
  /// run left no doubt of them.
  Count evaluateTrips(const Copy &Loop,
                      const std::optional<facts::Formula> &Formula) const;

  /// Why no formula of \p Loop can be evaluated; empty if they can.
  llvm::StringRef obstacle(const Copy &Loop) const;

private:
  uint64_t wrappingValue(const Copy &Loop, const facts::Formula &Formula) const;

  /// By module; absent if no thread ran any of its counted code.
  std::vector<std::optional<std::vector<uint64_t>>> Sums;
  bool Ran;
  bool Lost = false;
};

/// Adds Part to Sum. One unknown part makes the sum unknown.
void addCount(Count &Sum, Count Part);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_COUNTERS_H
