//===- OutputVerifier.h - Checking each run's result ------------*- C++ -*-===//
//
// A run's result is its standard output and error, and the files that it writes
// below the working directory or at paths in its arguments. The first run of
// the untouched build gives the reference, and every later run must match it.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_TUNE_OUTPUTVERIFIER_H
#define LOOPREPORT_TOOLS_TUNE_OUTPUTVERIFIER_H

#include "tools/tune/Request.h"

#include "llvm/Support/Chrono.h"

namespace loopreport::tune {

class OutputVerifier {
public:
  OutputVerifier(const Request &Asked, Context &Ctx) : Asked(Asked), Ctx(Ctx) {}

  /// Where a run's standard output and error are to go.
  std::string output() const { return Ctx.Folder + "/output"; }
  std::string errors() const { return Ctx.Folder + "/errors"; }
  /// Notes the files' times and sizes before a run, to see which ones it
  /// writes.
  void prepare();

  /// Keeps the result of the run that has just ended as the reference.
  llvm::Error recordReference();
  /// Call this after a second run of the untouched build. Files that differ
  /// from the reference, and that the user did not name, are no longer
  /// compared. Returns their names. Standard output and error are never
  /// dropped.
  Words dropNondeterministic();

  /// Compares the last run with the reference or, if the user gave a check
  /// command, runs only that. Absent if the result is right.
  std::optional<Difference> verify();

  /// Overwrites each compared file with what the reference run wrote to it.
  void restore() const;
  /// What verify() compares; empty if there is nothing.
  std::string describe() const;

private:
  struct Result {
    std::string Name;
    std::string Path;
    std::string Expected;
    /// Whether we found the file, as opposed to the user naming it.
    bool Found = false;
    /// Only a deterministic result is compared.
    bool Deterministic = true;
  };
  using Stamp = std::pair<llvm::sys::TimePoint<>, uint64_t>;

  std::map<std::string, Stamp> candidates();
  std::optional<Difference> compare(const Result &Result);

  const Request &Asked;
  Context &Ctx;
  /// The two streams, and then the files.
  std::vector<Result> Results;
  std::map<std::string, Stamp> Before;
  /// False if there were too many files to search for those that a run writes.
  bool SawAll = true;
};

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_OUTPUTVERIFIER_H
