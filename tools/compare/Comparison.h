//===- Comparison.h - Several runs, side by side ----------------*- C++ -*-===//
//
// docs/compare.md defines the figures. Each list of cells follows the order of
// the runs.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_COMPARE_COMPARISON_H
#define LOOPREPORT_TOOLS_COMPARE_COMPARISON_H

#include "tools/report/Report.h"
#include "tools/stats/Speedup.h"

namespace loopreport::compare {

using report::Figure;
using stats::Speedup;
using stats::Verdict;

/// Fewer repeats say too little of the spread to replace the noise floor.
inline constexpr size_t LeastRepeats = 3;

/// How a loop differs from the reference's.
struct Change {
  llvm::StringRef Id;
  std::string Message;
  /// Set for what can only speed a loop up, or only slow it down.
  std::optional<bool> Helps = {};
};

/// A loop, a function or the whole, in one run.
struct Cell {
  /// Into that run's loops or functions; absent if it has no such one.
  std::optional<uint32_t> Index;
  /// On the busiest thread, with what it holds and calls; the median of
  /// repeats. For the whole run, wall time.
  Figure Seconds;
  /// Absent unless the reference has it too.
  std::optional<Speedup> Gain;
  /// The speed-up over the ratio of the threads, if Comparison::Scales and
  /// both times have the samples for a rate.
  Figure EfficiencyPct;
  /// The most telling first.
  std::vector<Change> Changes;
  /// For a function, the sampled functions that hold a copy of it.
  std::vector<std::string> InlinedInto;
};

struct Row {
  std::vector<Cell> Cells;
  /// The run that it goes by: the reference, or else the first that has it.
  size_t Namer = 0;
  /// The findings that one run has, and that another lacks the evidence for.
  std::set<std::string> Unchecked = {};
};

/// What explains some of a run's difference in wall time from the reference.
struct Cause {
  /// A loop's own time, or that of the thread that works most, in a wait that
  /// keeps its CPU or else off the CPU.
  enum class Kind : uint8_t { Loop, Waiting, OffCpu };

  Kind Source = Kind::Loop;
  /// Into Comparison::Loops, for a loop.
  std::optional<uint32_t> Row;
  /// On the busiest thread, without the loops that it holds or calls.
  double From = 0;
  double To = 0;
  std::string Why;
};

struct Contender {
  /// Unique among the runs.
  std::string Label;
  /// The compiler of its most sampled code, and the flags that tell it apart.
  std::string Build;
  const report::Report *Report = nullptr;
  Cell Whole;
  /// The CPU time of all threads together.
  Cell Cpu;
  /// Of the thread that works most. Waiting is absent without samples.
  Figure Waiting;
  Figure OffCpu;
  /// The loops, the largest first, and then the others.
  std::vector<Cause> Causes;
  /// The difference in wall time that those leave.
  double Unexplained = 0;
};

struct Comparison {
  std::vector<Contender> Runs;
  size_t Reference = 0;
  /// By their largest self time in any run.
  std::vector<Row> Loops;
  std::vector<Row> Functions;
  /// Whether the runs differ in their numbers of threads.
  bool Scales = false;
  /// The noise that intervals allow for, with single and with repeated runs.
  double NoisePct = 0;
  double RepeatedNoisePct = 0;
  std::vector<std::string> Warnings;

  const Contender &reference() const { return Runs[Reference]; }

  /// These are null where the run lacks it.
  const report::Loop *loop(const Row &Row, size_t Run) const {
    std::optional<uint32_t> Index = Row.Cells[Run].Index;
    return Index ? &Runs[Run].Report->Loops[*Index] : nullptr;
  }
  const report::Function *function(const Row &Row, size_t Run) const {
    std::optional<uint32_t> Index = Row.Cells[Run].Index;
    return Index ? &Runs[Run].Report->Functions[*Index] : nullptr;
  }
};

inline llvm::StringRef name(Cause::Kind Source) {
  constexpr std::array<llvm::StringLiteral, 3> Names = {"loop", "waiting",
                                                        "off-cpu"};
  return Names[static_cast<size_t>(Source)];
}

} // namespace loopreport::compare

#endif // LOOPREPORT_TOOLS_COMPARE_COMPARISON_H
