//===- Assessment.h - A run against its baselines ---------------*- C++ -*-===//
//
// docs/bench.md defines the figures. Each list by baseline follows their order.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BENCH_ASSESSMENT_H
#define LOOPREPORT_TOOLS_BENCH_ASSESSMENT_H

#include "tools/bench/Baselines.h"
#include "tools/bench/Loops.h"

#include <functional>

namespace loopreport::bench {

enum class Verdict : uint8_t {
  Regressed,
  Failed,
  Missing,
  Improved,
  Same,
  Skipped
};

inline llvm::StringRef name(Verdict Of) {
  constexpr std::array<llvm::StringLiteral, 6> Names = {
      "regressed", "failed", "missing", "improved", "same", "skipped"};
  return Names[static_cast<size_t>(Of)];
}

/// One result against one baseline.
struct Judgement {
  Verdict Is = Verdict::Missing;
  /// Whether it is Missing only from the baseline, which passes the gate.
  bool IsNew = false;
  /// Whether it is Same only because the machine could have made the change.
  bool Inconclusive = false;
  /// The baseline's.
  report::Figure Median;
  /// Of the medians, and above 1 if this run is better.
  report::Figure Relative;
  /// Mann-Whitney's p-value, with Holm's correction.
  report::Figure PValue;
  /// The threshold, or what drift and load allow if that is more.
  report::Figure LeastChangePct;
  /// Why, as sentences with code between backticks.
  Words Causes;

  bool failsGate() const { return Is < Verdict::Improved && !IsNew; }
  /// The verdict as people are told it.
  llvm::StringRef word() const {
    return IsNew ? "new" : Inconclusive ? "inconclusive" : name(Is);
  }
};

struct Row {
  /// If it is gone, a baseline's, without samples.
  Result Own;
  bool IsGone = false;
  report::Figure Median;
  /// Half of the median's 95% interval, over the median.
  report::Figure ErrorPct;
  std::vector<Judgement> By;

  bool failed() const { return !IsGone && Own.failed(); }
  bool failsGate() const {
    return failed() || llvm::any_of(By, std::mem_fn(&Judgement::failsGate));
  }
};

/// The geometric mean of Relative, over the results that both have.
struct Mean {
  report::Figure Relative;
  size_t Matched = 0;
};

struct Group {
  /// Empty for the benchmarks that have none.
  std::string Name;
  std::vector<size_t> Rows;
  std::vector<Mean> By;
};

struct Assessment {
  /// Its results are in Rows.
  Run Now;
  std::vector<Baseline> Baselines;
  /// Whether counts give the verdicts, and not samples.
  bool IsExact = false;
  std::vector<Row> Rows;
  std::vector<Group> Groups;
  std::vector<Mean> Overall;
  Words Warnings;
  /// Why some regression could not be shown; empty if any could.
  std::string WhyBlind;

  bool failsGate() const {
    return llvm::any_of(Rows, std::mem_fn(&Row::failsGate));
  }
};

/// Compares a baseline's profile with this run's.
using LoopComparer = std::function<llvm::Expected<LoopChanges>(
    const std::string &Old, const std::string &New)>;

Assessment assess(Run Now, std::vector<Baseline> Baselines, bool IsExact,
                  const LoopComparer &Compare);

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_ASSESSMENT_H
