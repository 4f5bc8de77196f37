//===- Tools.h - What every step of a sweep uses ----------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SWEEP_TOOLS_H
#define LOOPREPORT_TOOLS_SWEEP_TOOLS_H

#include "tools/launch/Pool.h"
#include "tools/launch/Progress.h"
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

llvm::Error writeFile(const llvm::Twine &Path, llvm::StringRef Bytes);

/// As a shell would split it, but with nothing expanded.
std::vector<std::string> splitWords(llvm::StringRef Line);

/// The line of a failed command's log that says most; empty if it has none.
std::string causeIn(const llvm::Twine &Log);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_TOOLS_H
