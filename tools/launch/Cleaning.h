//===- Cleaning.h - Which profiles may be deleted ---------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_LAUNCH_CLEANING_H
#define LOOPREPORT_TOOLS_LAUNCH_CLEANING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace loopreport::launch {

struct OldProfile {
  std::string Path;
  /// Empty if it may be deleted.
  std::string WhyKept;
};

/// The profiles in Parent that a run named by itself, but for the Keep newest
/// of each command line.
std::vector<OldProfile> oldProfilesIn(llvm::StringRef Parent, size_t Keep);

/// The disk space that deleting these directories would free.
uint64_t bytesOnlyIn(llvm::ArrayRef<std::string> Directories);

} // namespace loopreport::launch

#endif // LOOPREPORT_TOOLS_LAUNCH_CLEANING_H
