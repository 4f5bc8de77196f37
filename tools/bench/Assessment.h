//===- Assessment.h - A run against its baselines ---------------*- C++ -*-===//
//
// docs/bench.md defines the figures. Each list by baseline follows their order.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BENCH_ASSESSMENT_H
#define LOOPREPORT_TOOLS_BENCH_ASSESSMENT_H

#include "tools/bench/Baselines.h"
#include "tools/bench/Loops.h"
#include "tools/report/Basics.h"
#include "tools/stats/Speedup.h"

#include <functional>

namespace loopreport::bench {

using stats::Verdict;

/// The gate says "regressed" and "improved", as a metric need not be a time.
llvm::StringRef gateWord(Verdict Value);
/// Orders verdicts by how much attention they need; a regression has rank 0.
size_t attentionRank(Verdict Value);

/// One result against one baseline. Ratio is that of the medians, and is above
/// 1 if this run is better. The rank test gives a p-value and no interval. The
/// verdict is Inconclusive if drift or load could have made the change.
struct Judgement : stats::Speedup {
  /// Whether it is Missing only from the baseline, which passes the gate.
  bool IsNew = false;
  /// The baseline's median.
  report::Figure Median;
  /// Mann-Whitney's p-value, with Holm's correction.
  report::Figure PValue;
  /// The threshold, or what drift and load allow if that is more.
  report::Figure LeastChangePct;
  /// The reasons for the verdict, as sentences with code between backticks.
  Words Causes;

  bool failsGate() const {
    return !IsNew &&
           llvm::is_contained(
               {Verdict::Slower, Verdict::Failed, Verdict::Missing}, Verdict);
  }
  /// The verdict as the text and the Markdown word it.
  llvm::StringRef word() const { return IsNew ? "new" : gateWord(Verdict); }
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

/// The geometric mean of the ratios, over the results that both have.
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

Assessment assess(Run Now, std::vector<Baseline> Baselines, bool IsExact);

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_ASSESSMENT_H
