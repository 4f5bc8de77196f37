//===- Directory.h - The directory that a run will write to -----*- C++ -*-===//
//
// It is made before the command starts, so that a bad path costs no run.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_LAUNCH_DIRECTORY_H
#define LOOPREPORT_TOOLS_LAUNCH_DIRECTORY_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace loopreport::launch {

class ProfileDirectory {
public:
  /// Refuses a Path that holds anything.
  static llvm::Expected<ProfileDirectory> at(llvm::StringRef Path);
  /// ./loopreport-data/STEM-DATE-TIME, as the runtime would name it.
  static llvm::Expected<ProfileDirectory> fresh(llvm::StringRef Stem);
  /// The directory that the ranks of a job share: Path, or
  /// ./loopreport-data/job-JOB if Path is empty. Fails if it holds another run.
  static llvm::Expected<ProfileDirectory>
  shared(llvm::StringRef Path, llvm::StringRef Job, uint32_t Rank);
  /// A directory that another process has made.
  static ProfileDirectory existing(llvm::StringRef Path);

  const std::string &path() const { return Path; }
  /// A reader sees the file whole or not at all.
  llvm::Error write(llvm::StringRef Name, llvm::StringRef Bytes,
                    bool Executable = false);
  /// Removes what this object made.
  void discard();

private:
  /// Makes Directory and its parents; fails with `file_exists` if it is there.
  std::error_code make(llvm::StringRef Directory);
  /// Registers Rank in Path. Returns false if Path holds another run.
  llvm::ErrorOr<bool> claim(llvm::StringRef Job, uint32_t Rank);

  std::string Path;
  /// Outermost first.
  std::vector<std::string> CreatedPaths;
};

} // namespace loopreport::launch

#endif // LOOPREPORT_TOOLS_LAUNCH_DIRECTORY_H
