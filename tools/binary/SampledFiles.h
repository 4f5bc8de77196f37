//===- SampledFiles.h - The sources of a profile's hot code -----*- C++ -*-===//
//
// It reads only line tables, and so takes a small part of a report's time.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_SAMPLEDFILES_H
#define LOOPREPORT_TOOLS_BINARY_SAMPLEDFILES_H

#include "tools/profile/Profile.h"

namespace loopreport::binary {

struct SampledFile {
  std::string Path;
  /// Empty if the compiler recorded none.
  std::string MD5;
  /// Index into Profile::Modules.
  uint32_t Module = 0;
};

/// The files of each compilation unit that is on a sampled stack, without
/// system headers.
std::vector<SampledFile> sampledFiles(const profile::Profile &Profile);

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_SAMPLEDFILES_H
