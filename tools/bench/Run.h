//===- Run.h - One run of a suite -------------------------------*- C++ -*-===//
//
// A baseline stores this as JSON, which every later release reads. Members may
// be added; any other change needs a new version, and a reader for the old one.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BENCH_RUN_H
#define LOOPREPORT_TOOLS_BENCH_RUN_H

#include "tools/bench/Suite.h"

#include "llvm/Support/JSON.h"

namespace loopreport::bench {

/// How a benchmark's launches shared the machine. Both figures are medians.
struct CpuUse {
  /// CPU time over wall time.
  double Cpus = 0;
  /// How often, for each second of wall time, the kernel took a CPU from it.
  double PreemptionRate = 0;
};

/// One metric of one benchmark.
struct Result {
  /// BENCHMARK, then /CASE and /METRIC where it has those.
  std::string Name;
  std::string Benchmark;
  std::string Group;
  std::string Unit;
  Direction Better = Direction::Unknown;
  /// ThresholdPct and DriftPct come from the suite, and are not stored.
  double ThresholdPct = 0;
  double DriftPct = 0;
  /// One for each launch, in order. None if it failed or was skipped.
  std::vector<double> Samples;
  std::string Problem;
  /// Present if Google Benchmark skipped it.
  std::optional<std::string> SkipMessage;
  /// Absent if its launches are too short to tell.
  std::optional<CpuUse> Usage;
  std::string Command;
  std::map<std::string, std::string> Variables;
  /// The end of what its last launch printed.
  std::string Output;
  /// A series of profiles; empty if it wrote none.
  std::string Profile;

  /// The least sample, the median and the greatest.
  std::array<double, 3> extent() const;
  bool measured() const { return !Samples.empty(); }
  bool failed() const { return !measured() && !SkipMessage; }
  /// Whether the figures of a later result can be compared with these.
  bool isBaselineFor(const Result &Later) const;
};

struct Machine {
  std::string Host;
  std::string Cpu;
  uint64_t Cpus = 0;

  static Machine here();
  bool operator==(const Machine &) const = default;
};

struct Run {
  /// Empty outside git. It ends in -dirty if files were changed.
  std::string Commit;
  /// ISO 8601, in UTC.
  std::string Date;
  Machine On;
  std::vector<Result> Results;
  /// The benchmarks that a filter left out.
  Words Skipped;

  const Result *find(llvm::StringRef Name) const;
};

/// These write members into the open object.
void writeOrigin(llvm::json::OStream &Out, const Run &Run);
void writeResult(llvm::json::OStream &Out, const Result &Result);

/// Profiles are named from the directory that the text is stored in.
std::string encode(const Run &Run);
llvm::Expected<Run> decode(llvm::StringRef Text, llvm::StringRef Directory);

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_RUN_H
