//===- Trial.h - Changes that were tried, and what they gained --*- C++ -*-===//
//
// docs/tune.md defines the figures.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_TUNE_TRIAL_H
#define LOOPREPORT_TOOLS_TUNE_TRIAL_H

#include "passes/facts/Requests.h"
#include "tools/report/Basics.h"

namespace loopreport::tune {

using Words = std::vector<std::string>;
using report::Figure;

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
  facts::Hint Hint;

  /// Of the changes with one group, only the best is kept.
  std::string Group;
  /// The id of the finding that led to it, if any.
  std::string Finding;
  /// That finding's estimates, for the loop and for the program.
  Figure LoopEstimate;
  Figure Estimate;
  /// What the user must know to be true.
  Words Assumes;

  /// Empty unless it is for a loop.
  std::string pragma() const;
  /// The pragma, or else the compiler and the flags.
  std::string text() const;
};

/// The untouched build's time over another's, and its interval.
struct Gain {
  double Ratio = 1;
  double Low = 1;
  double High = 1;
};

enum class Verdict : uint8_t {
  Faster,
  Same,
  Slower,
  Rejected,
  Failed,
  Skipped
};
llvm::StringRef name(Verdict Of);

struct Trial {
  Change What;
  Verdict Is = Verdict::Skipped;
  /// Why it has that verdict, where its times do not say.
  std::string Note;
  /// Absent if it did not run.
  std::optional<bool> OutputMatches;
  std::optional<Gain> Program;
  std::optional<Gain> OfLoop;
  /// Those that the gains rest on.
  size_t Runs = 0;
  bool Recommended = false;
};

/// The recommended trials in one build, by runs that had no part in choosing
/// them singly.
struct Advice {
  std::string Compiler;
  Words Flags;
  Gain Program;
  /// One for each of TuneResult::Loops.
  std::vector<std::optional<Gain>> Loops;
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
  /// The best first.
  std::vector<Trial> Trials;
  std::optional<Advice> Best;
  Words Warnings;
};

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_TRIAL_H
