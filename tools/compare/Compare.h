//===- Compare.h - From Reports to a Comparison -----------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_COMPARE_COMPARE_H
#define LOOPREPORT_TOOLS_COMPARE_COMPARE_H

#include "tools/compare/Comparison.h"
#include "tools/profile/Series.h"
#include "tools/report/Source.h"

namespace loopreport::compare {

struct Input {
  const report::Report *Report = nullptr;
  report::Sources *Text = nullptr;
};

struct Settings {
  size_t Reference = 0;
  /// In place of both of the defaults.
  Figure NoisePct;
};

/// The result refers to the reports.
Comparison build(llvm::ArrayRef<Input> Runs, const Settings &Settings);

/// The functions that a loop calls in one run, and did not in the other.
std::vector<std::string> addedCallees(const report::Loop &From,
                                      const report::Loop &To);

/// The run that a rule other than Numbered picks; of equals, the first.
size_t pickReference(llvm::ArrayRef<Input> Runs, profile::Reference Reference);

} // namespace loopreport::compare

#endif // LOOPREPORT_TOOLS_COMPARE_COMPARE_H
