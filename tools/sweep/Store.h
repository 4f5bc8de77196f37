//===- Store.h - A sweep's directory ----------------------------*- C++ -*-===//
//
// Each process that measures adds lines of JSON to a journal of its own, as
// each launch ends. So nothing is lost to a crash, and tasks on many nodes need
// no lock. docs/sweep.md lists the files.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_SWEEP_STORE_H
#define LOOPREPORT_TOOLS_SWEEP_STORE_H

#include "tools/sweep/Points.h"

#include <map>

namespace loopreport::sweep {

inline constexpr llvm::StringLiteral Succeeded = "ok";
inline constexpr llvm::StringLiteral BuildFailed = "build-failed";

/// All that is known of a point, or what one step adds to that.
struct Record {
  /// A value for each launch, by measure.
  std::map<std::string, std::vector<double>> Samples;
  std::map<std::string, Cell> Facts;
  std::map<std::string, uint64_t> Instructions;
  /// Empty until it is finished.
  std::string Status;
};

class Store {
public:
  /// The directory of an unfinished sweep with that Fingerprint and the same
  /// sources, which no other process has; or else a new one.
  static llvm::Expected<std::unique_ptr<Store>>
  claim(const ParameterSpace &Space, llvm::StringRef Fingerprint,
        bool MayResume, Tools &With);

  /// For a process that shares the directory with others.
  Store(std::string Directory, size_t Points)
      : Directory(std::move(Directory)), Points(Points) {}
  Store(const Store &) = delete;
  Store &operator=(const Store &) = delete;
  ~Store();

  const std::string &directory() const { return Directory; }
  /// A sweep is finished if this file exists.
  std::string resultsPath() const { return Directory + "/results.json"; }
  /// For the results so far of a sweep that stopped early.
  std::string unfinishedPath() const { return Directory + "/unfinished.json"; }

  /// Takes in what has been added to the journals of other processes.
  void refresh();
  llvm::ArrayRef<Record> points() const { return Points; }
  size_t numFinished() const;
  /// The number of timed launches.
  size_t numLaunches() const;

  llvm::Error add(size_t Point, const Record &More);
  /// Makes the points whose builds failed unfinished again.
  llvm::Error retryBuilds();
  /// Records the hashes of source files. Fails if a file has changed since it
  /// was first recorded.
  llvm::Error noteSources(llvm::ArrayRef<std::string> Paths);

private:
  bool lock();
  void replay(const llvm::json::Object &Line);
  llvm::Error append(llvm::json::Object Line);

  std::string Directory;
  std::vector<Record> Points;
  /// The hash of each source, by path.
  std::map<std::string, std::string> Sources;
  /// How much of each journal has been read.
  std::map<std::string, size_t> Offsets;
  std::optional<llvm::raw_fd_ostream> Journal;
  std::string JournalPath;
  int Lock = -1;
};

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_STORE_H
