//===- Plan.h - Choosing the changes to try ---------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_PLAN_H
#define LOOPREPORT_TOOLS_TUNE_PLAN_H

#include "tools/report/Report.h"
#include "tools/tune/Request.h"

namespace loopreport::tune {

/// Like diagnose::TargetGroup, its changes can help others though they gain
/// nothing alone.
inline constexpr llvm::StringLiteral LevelGroup = "level";

struct Subject {
  /// The paths of the files that the build makes.
  Words Products;
  /// One of its command lines, as the compiler recorded it.
  std::string Recorded;
  bool HasPlugin = false;
};

struct Plan {
  std::vector<HotLoop> Loops;
  /// The most promising first.
  std::vector<Change> Changes;
};

/// Picks changes from the findings of Profile, which may be empty.
Plan makePlan(const report::Report &Profile, const Subject &Of,
              const Request &Asked);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_PLAN_H
