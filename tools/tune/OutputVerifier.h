//===- OutputVerifier.h - Checking each run's result ------------*- C++ -*-===//
//
// That is what it prints, and the files that it writes below the working
// directory or where its arguments say.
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
  /// Comes before each run.
  void prepare();

  /// Takes the run that has just ended as the right one.
  llvm::Error recordReference();
  /// After a second run of that build: from now on compares the files that it
  /// found by itself and that are the same again. Returns the others.
  Words dropNondeterministic();

  std::optional<Difference> verify();

  /// Puts the right run's files back.
  void restore() const;
  /// What verify() compares; empty if there is nothing.
  std::string describe() const;

private:
  struct Result {
    std::string Name;
    std::string Path;
    std::string Expected;
    /// Whether the user did not name it, and whether it is compared.
    bool Found = false;
    bool Deterministic = true;
  };
  using Stamp = std::pair<llvm::sys::TimePoint<>, uint64_t>;

  std::map<std::string, Stamp> candidates();
  std::optional<Difference> compare(const Result &Of);

  const Request &Asked;
  Context &Ctx;
  /// The two streams, and then the files.
  std::vector<Result> Results;
  std::map<std::string, Stamp> Before;
  bool SawAll = true;
};

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_OUTPUTVERIFIER_H
