//===- ProcessFile.h - One process's file, checked and decoded --*- C++ -*-===//
//
// Trusts nothing in the file: every size, number and reference is checked.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_PROFILE_PROCESSFILE_H
#define LOOPREPORT_TOOLS_PROFILE_PROCESSFILE_H

#include "runtime/Format.h"
#include "tools/profile/Profile.h"

namespace loopreport::profile {

/// A module as one process recorded it.
struct RecordedModule {
  std::string Path;
  /// The copy's file name, which tells modules apart.
  std::string Name;
  bool HasBuildId = false;
  uint64_t ModifiedNs = 0;
};

/// The part of a process's clocks that lies in its region of interest.
struct RegionTimes {
  uint64_t OpenedNs = 0;
  uint64_t WallNs = 0;
  uint64_t CpuNs = 0;
};

struct ProcessFile {
  format::ProcessHeader Header = {};
  std::vector<RecordedModule> Modules;
  /// The path of the first module that it loaded; empty if there is none.
  std::string Program;
  /// Its module indices refer to the list above.
  Process Contents;
  /// The clocks of Contents are whole, unlike those of its threads.
  std::optional<RegionTimes> Region;
};

/// An error is the cause and the remedy, written to follow the file's name.
llvm::Expected<ProcessFile> parseProcessFile(llvm::StringRef Bytes);

} // namespace loopreport::profile

#endif // LOOPREPORT_TOOLS_PROFILE_PROCESSFILE_H
