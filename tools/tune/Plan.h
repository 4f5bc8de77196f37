//===- Plan.h - Choosing the changes to try ---------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_PLAN_H
#define LOOPREPORT_TOOLS_TUNE_PLAN_H

#include "tools/diagnose/Diagnose.h"
#include "tools/tune/Rewrites.h"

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
  /// Calls findRewrites. If it is null, no nest is rewritten.
  std::function<std::vector<LoopRewrites>(llvm::ArrayRef<RewriteSite>)>
      FindRewrites = nullptr;
  /// Calls findPragmaPlaces. It is needed if HasPlugin.
  std::function<std::vector<PragmaPlace>(llvm::ArrayRef<report::Location>)>
      FindPragmaPlaces = nullptr;
};

struct Plan {
  /// The hot loops, and then the nests that rewrites replace.
  std::vector<HotLoop> Loops;
  /// The most promising first.
  std::vector<Change> Changes;
  std::vector<NotRewritten> Unrewritten;
  Words Warnings;
};

/// Picks changes: rewrites of the nests around Profile's hot loops, the fixes
/// that its findings offer, other vector widths and interleave and unroll
/// counts, general flags such as -O3, and the user's own flags and compilers.
/// Profile is null if the run gave none.
Plan makePlan(const diagnose::ReportContext *Profile, const Subject &Subject,
              const Request &Request);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_PLAN_H
