//===- Tools.h - What every step of a sweep uses ----------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SWEEP_TOOLS_H
#define LOOPREPORT_TOOLS_SWEEP_TOOLS_H

#include "tools/launch/Pool.h"
#include "tools/launch/Progress.h"
#include "tools/support/Files.h"
#include "tools/sweep/Table.h"

#include <functional>

namespace loopreport::sweep {

struct Tools {
  /// The installation's lib/loopreport.
  std::string Library;
  launch::Pool &Jobs;
  launch::Progress &Screen;
  /// The columns for a point's profile. Empty unless points are profiled.
  std::function<llvm::Expected<Cells>(llvm::StringRef Directory)>
      DescribeProfile;
};

/// As a shell would split it, but with nothing expanded.
std::vector<std::string> splitWords(llvm::StringRef Line);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_TOOLS_H
