//===- Outputs.h - Whether two runs gave the same result --------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_OUTPUTS_H
#define LOOPREPORT_TOOLS_TUNE_OUTPUTS_H

#include "tools/tune/Trial.h"

namespace loopreport::tune {

struct Tolerance {
  /// Lines that match one of these regular expressions are left out.
  Words Ignored;
  /// Two numbers agree if they are within either bound. Relative is a fraction
  /// of the larger magnitude. Two integers must be equal.
  double Relative = 0;
  double Absolute = 0;

  bool isExact() const { return Relative == 0 && Absolute == 0; }
};

struct Difference {
  /// The first difference: "line 3 is `b`, not `a`"
  std::string First;
  /// The largest relative difference, if only numbers with fractions differ.
  Figure Relative;
};

/// Absent if the outputs agree. If Expected has a zero byte, it is binary: the
/// bytes must be equal, and Allowed does not apply.
std::optional<Difference> compareOutputs(llvm::StringRef Expected,
                                         llvm::StringRef Actual,
                                         const Tolerance &Allowed);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_OUTPUTS_H
