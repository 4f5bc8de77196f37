//===- Trial.h - Changes that were tried, and what they gained --*- C++ -*-===//
//
// docs/tune.md defines the figures.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_TUNE_TRIAL_H
#define LOOPREPORT_TOOLS_TUNE_TRIAL_H

#include "passes/facts/Requests.h"
#include "tools/report/Basics.h"
#include "tools/stats/Speedup.h"

namespace loopreport::tune {

using Words = std::vector<std::string>;
using report::Figure;
using stats::Speedup;
using stats::Verdict;

struct HotLoop {
  std::string Id;
  report::Location Where;
  std::string Function;
  double CoveragePct = 0;
  /// Whether the optimizer has unrolled some copy of it away.
  bool PartlyUnrolled = false;
};

struct Change {
  /// For `{cc}`; empty for the first.
  std::string Compiler;
  Words Flags;
  /// An index into TuneResult::Loops, if the change is a pragma for that loop.
  std::optional<size_t> Loop;
  /// The clauses of that pragma. Flags then holds any flags that it needs.
  facts::Hint Hint;

  /// Changes in one group are alternatives, and only the best is kept. A loop's
  /// pragmas form one group, and so do flags of one kind, such as -O2 and -O3.
  std::string Group;
  /// The id of the finding that led to it, if any.
  std::string Finding;
  /// The speed-ups that the finding predicts, for the loop and for the program.
  Figure LoopEstimate;
  Figure Estimate;
  /// Conditions for the change to be safe, which the user must check.
  Words Assumes;

  /// Empty unless it is for a loop.
  std::string pragma() const;
  /// The pragma, or else the compiler and the flags.
  std::string text() const;
};

/// One change, built and measured alone.
struct Trial {
  Change What;
  /// From the two speed-ups, unless the trial failed or was not run.
  stats::Verdict Verdict = Verdict::Skipped;
  /// The reason for the verdict, where the times do not give it.
  std::string Note = {};
  /// Absent if the trial did not run.
  std::optional<bool> OutputMatches = {};
  /// Against the untouched build: of the wall time, and of the changed loop.
  Speedup Program = {};
  Speedup OfLoop = {};
  /// The number of runs that the speed-ups rest on.
  size_t Runs = 0;
  bool Recommended = false;
};

/// The recommended trials in one build. Its figures come from the last stage's
/// runs. Those did not choose the winners, but did choose among the finalists,
/// so the program's interval is widened for that choice.
struct Recommendation {
  std::string Compiler;
  Words Flags;
  Speedup Program;
  /// One for each of TuneResult::Loops.
  std::vector<Speedup> Loops;
  double SecondsBefore = 0;
  double SecondsAfter = 0;
  size_t Runs = 0;
};

struct TuneResult {
  std::string Build;
  Words Command;
  /// What each run's result was compared by, in words.
  std::string Checked;
  std::vector<HotLoop> Loops;
  /// Recommended trials first, and then by verdict and speed-up.
  std::vector<Trial> Trials;
  /// Absent if nothing was shown to be faster.
  std::optional<Recommendation> Best;
  Words Warnings;
};

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_TRIAL_H
