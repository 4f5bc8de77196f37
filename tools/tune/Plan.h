//===- Plan.h - Choosing the changes to try ---------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_PLAN_H
#define LOOPREPORT_TOOLS_TUNE_PLAN_H

#include "tools/diagnose/Diagnose.h"
#include "tools/tune/Request.h"

namespace loopreport::tune {

/// The Change::Group of -O2 and -O3. Like -march=native in
/// diagnose::TargetGroup, -O3 can help other changes though it gains nothing
/// alone.
inline constexpr llvm::StringLiteral LevelGroup = "level";

/// The untouched build, as far as the plan depends on it.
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

/// Picks changes: the fixes that Profile's findings offer, other vector widths
/// and interleave and unroll counts for its hot loops, general flags such as
/// -O3, and the user's own flags and compilers. Profile is null if the run gave
/// none.
Plan makePlan(const diagnose::ReportContext *Profile, const Subject &Subject,
              const Request &Request);

/// Whether some copy of the loop is fully unrolled. The time of that copy goes
/// to the loop around it.
bool isPartlyUnrolled(const report::Loop &Loop);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_PLAN_H
