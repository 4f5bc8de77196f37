//===- Scenario.h - Made-up runs for the report's tests ---------*- C++ -*-===//
//
// Builds a profile and its binaries by hand, so that no test depends on timing.
// Each sample is worth one millisecond.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TEST_UNIT_SCENARIO_H
#define LOOPREPORT_TEST_UNIT_SCENARIO_H

#include "tools/report/Build.h"

namespace loopreport::test {

/// A loop copy, or one of its versions.
struct Place {
  uint32_t Module = 0;
  uint32_t Function = 0;
  uint32_t Loop = 0;
  uint32_t Version = 0;
};

/// Starts with one complete process of one thread, on a CPU with 512-bit
/// vectors, and with the module `app`.
class Scenario {
public:
  Scenario();

  uint32_t module(llvm::StringRef Path);
  Place function(llvm::StringRef Symbol, llvm::StringRef File = "/src/app.c",
                 uint32_t Module = 0);
  /// A loop of 5 lines, with one scalar version that does 2 FLOPs and moves 8
  /// bytes an iteration. Its id is "L" and its line.
  Place loop(Place Place, uint32_t Line, uint64_t Entries = 1,
             uint64_t Iterations = 1);
  Place innerLoop(Place Parent, uint32_t Line);
  /// Its iterations are added to the loop's.
  Place version(Place Place, facts::VersionKind Kind, uint64_t Iterations);
  /// A new counter, with Value in the first thread.
  facts::Formula counter(Place Place, uint64_t Value, int64_t Coefficient = 1);

  binary::Function &functionAt(Place At);
  facts::Loop &loopAt(Place At);
  facts::Version &versionAt(Place At);

  profile::Frame in(Place Version);
  profile::Frame outsideLoops(Place Function);
  /// In a new function that has no facts.
  profile::Frame symbol(uint32_t Module, llvm::StringRef Name);

  /// Frames is innermost first. Adds the time to the thread's and the
  /// process's clocks too.
  void sample(const std::vector<profile::Frame> &Frames, uint64_t Samples,
              size_t Thread = 0, size_t Process = 0);
  profile::Process &process(size_t Index = 0);

  /// Also checks that the totals add up.
  report::Report build() const;

  profile::Profile Profile;
  std::vector<binary::Binary> Binaries;

private:
  std::vector<uint64_t> &counters(uint32_t Module);
};

inline constexpr uint64_t Millisecond = 1'000'000;

/// These throw if there is none.
const report::Loop &loopOn(const report::Report &Report, uint32_t Line);
const report::Function &functionNamed(const report::Report &Report,
                                      llvm::StringRef Name);

} // namespace loopreport::test

#endif // LOOPREPORT_TEST_UNIT_SCENARIO_H
