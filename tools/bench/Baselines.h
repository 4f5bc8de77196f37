//===- Baselines.h - Saved runs, by name ------------------------*- C++ -*-===//
//
//   NAME/1/run.json, NAME/1/profile-0/..., NAME/2/...
//
// A run is written beside them and then renamed, so it is there whole or not at
// all.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BENCH_BASELINES_H
#define LOOPREPORT_TOOLS_BENCH_BASELINES_H

#include "tools/bench/LockedFolder.h"
#include "tools/bench/Run.h"

namespace loopreport::bench {

struct Baseline {
  std::string Name;
  /// The last run, with earlier results for what it skipped or failed.
  Run Latest;
  /// Oldest first. Empty for one that ran interleaved with this run.
  std::vector<Run> History;
};

class Baselines {
public:
  explicit Baselines(std::string Directory) : Directory(std::move(Directory)) {}

  bool has(llvm::StringRef Name) const;
  /// An earlier run that is damaged gets a warning.
  llvm::Expected<Baseline> load(llvm::StringRef Name, Words &Warnings) const;

  /// Creates a directory for a new run's profiles, which save() takes over.
  llvm::Expected<LockedFolder> begin(llvm::StringRef Name) const;
  /// Returns the directory of the saved run.
  llvm::Expected<std::string> save(llvm::StringRef Name, const Run &Run,
                                   LockedFolder &Begun) const;
  /// Removes a run that was begun, and its baseline if that has no other.
  void discard(llvm::StringRef Name, LockedFolder Begun) const;
  /// Removes the directories of runs that were begun and never saved.
  void tidy() const;

  /// One copy of each module, to which the profiles have hard links.
  std::string modules() const { return Directory + "/.modules"; }

private:
  std::string folderOf(llvm::StringRef Name) const;

  std::string Directory;
};

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_BASELINES_H
