//===- Repeats.h - One report of a run that was repeated --------*- C++ -*-===//
//
// It is the report of one repeat, so that its totals add up, with the times of
// the others beside its own.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_REPEATS_H
#define LOOPREPORT_TOOLS_REPORT_REPEATS_H

#include "tools/profile/Series.h"
#include "tools/report/Report.h"

namespace loopreport::report {

/// The repeat to report on: the one whose wall time is the median, or the
/// faster of the two around it.
size_t typicalRepeat(llvm::ArrayRef<double> Walls);

/// What the other repeats add to the report of the typical one.
struct RepeatsResult {
  /// See Run and Report.
  std::optional<stats::Spread> Stability;
  std::vector<double> CpuByRepeat;
  bool Complete = true;
  std::vector<std::string> Damage;
  /// One for each of Report::Loops.
  std::vector<Variation> Variations;
  /// Time::Repeats for each of Report::Loops, and of Report::Functions.
  std::vector<std::vector<Readings>> LoopTimes;
  std::vector<std::vector<Readings>> FunctionTimes;
};

class Repeats {
public:
  /// Takes each repeat in order, the typical one too.
  void add(const Report &Next);
  RepeatsResult summarize(const Report &Typical,
                          const profile::Series &Series) const;

private:
  using ByName = std::map<std::string, std::vector<Readings>>;

  void note(ByName &All, const std::string &Name, const Time &Spent) const;
  std::vector<Readings> readingsOf(const ByName &All,
                                   const std::string &Name) const;

  std::vector<double> Walls;
  std::vector<double> CpuTimes;
  ByName Loops;
  ByName Functions;
  /// By id, each different set of counts.
  std::map<std::string, std::set<std::array<Count, 5>>> Counted;
  std::vector<std::string> Damage;
  bool Complete = true;
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_REPEATS_H
