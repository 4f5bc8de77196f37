//===- Trial.h - Changes that were tried, and what they gained --*- C++ -*-===//
//
// docs/tune.md defines the figures.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_TUNE_TRIAL_H
#define LOOPREPORT_TOOLS_TUNE_TRIAL_H

#include "passes/facts/Requests.h"
#include "tools/report/Basics.h"
#include "tools/report/Fix.h"
#include "tools/stats/Speedup.h"

namespace loopreport::tune {

using Words = std::vector<std::string>;
using report::Figure;
using stats::Speedup;
using stats::Verdict;

/// A loop that is timed, or a nest that a rewrite replaces.
struct HotLoop {
  std::string Id;
  report::Location Where;
  std::string Function;
  double CoveragePct = 0;
  /// Whether the optimizer has unrolled some copy of it away.
  bool PartlyUnrolled = false;
  /// A nest is all loops from Where.Line to this line. It is 0 for one loop.
  uint32_t LastLine = 0;

  bool isNest() const { return LastLine != 0; }
};

/// New text for a range of bytes in a source file. See replacing() in Edits.h.
struct Replacement {
  /// The real path, and a hash of the text that Offset refers to.
  std::string File;
  uint64_t SourceHash = 0;
  size_t Offset = 0;
  size_t Length = 0;
  std::string Text;
  /// The lines that it replaces. An insertion has LastLine = FirstLine - 1.
  uint32_t FirstLine = 0;
  uint32_t LastLine = 0;
  /// How far it moves the lines after it.
  int AddedLines = 0;
};

struct Change {
  /// Flags, Pragma or Edit.
  report::FixKind Kind = report::FixKind::Flags;
  /// For `{cc}`; empty for the first.
  std::string Compiler;
  Words Flags;
  /// An index into TuneResult::Loops, for the loop of a pragma or the nest of a
  /// rewrite.
  std::optional<size_t> Loop;
  /// The clauses of that pragma. Flags then holds any flags that it needs.
  facts::Hint Hint;
  /// What a pragma or an edit does to the source, and that as a unified diff.
  std::vector<Replacement> Edits;
  std::string Diff;
  /// For an edit: "interchange the loops over `j` and `k`".
  std::string Description;

  /// Changes in one group are alternatives, and only the best is kept. A loop's
  /// pragmas form one group, and so do the rewrites of one range, and flags of
  /// one kind, such as -O2 and -O3.
  std::string Group;
  /// The id of the finding that led to it, if any.
  std::string Finding;
  /// The speed-ups that the finding predicts, for the loop and for the program.
  Figure LoopEstimate;
  Figure Estimate;
  /// Conditions for the change to be safe, which the user must check.
  Words Assumes;
  /// Absent if it is not known, as for the user's own flags or diff.
  std::optional<report::Safety> Safety;

  bool isPragma() const { return Kind == report::FixKind::Pragma; }
  bool isEdit() const { return Kind == report::FixKind::Edit; }
  bool isRewrite() const { return isEdit() && Loop; }
  /// Whether it is known to give the same result for every input.
  bool isExact() const { return Safety && *Safety <= report::Safety::Guarded; }
  bool isUserPatch() const { return isEdit() && !Loop; }

  /// Empty unless it is a pragma.
  std::string pragma() const;
  /// The pragma, the edit's description, or the compiler and the flags.
  std::string text() const;
};

/// How an edit changed a loop's self time, in one profile of each build.
struct LoopChange {
  report::Location Where;
  std::string Function;
  double SecondsBefore = 0;
  double SecondsAfter = 0;
  /// "now vectorized, 8 wide"; may be empty.
  std::string Why;
};

/// A hot loop whose nest has no rewrite.
struct NotRewritten {
  report::Location Where;
  std::string Function;
  /// A clause.
  std::string Reason;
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
  /// Only for the user's own diff.
  std::vector<LoopChange> LoopChanges = {};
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
  std::vector<NotRewritten> Unrewritten;
  /// Absent if nothing was shown to be faster.
  std::optional<Recommendation> Best;
  Words Warnings;
};

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_TRIAL_H
