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

class Repeats {
public:
  /// Takes each repeat in order, the typical one too.
  void add(const Report &Next);
  void attach(Report &Typical, const profile::Series &How) const;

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
