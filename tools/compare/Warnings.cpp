//===- Warnings.cpp - What makes a comparison unfair ----------------------===//

#include "tools/compare/Steps.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::compare {
namespace {

/// Then wall time and the loops' CPU time can tell different stories.
bool waitsOffCpu(const Report &Run) {
  constexpr double LeastSeconds = 0.1;
  constexpr double LeastShare = 0.25;
  double Off = Run.Ran.Wall;
  for (const Worker &Worker : Run.Threads)
    Off = std::min(Off, Run.Ran.Wall - Worker.Cpu);
  return Off > std::max(LeastSeconds, LeastShare * Run.Ran.Wall);
}

} // namespace

std::vector<std::string> warningsOf(const Comparison &Comparison) {
  std::vector<std::string> All;
  using Test = function_ref<bool(const Report &)>;
  auto Those = [&](Test Holds) {
    std::vector<StringRef> Labels;
    for (const Contender &Contender : Comparison.Runs)
      if (Holds(*Contender.Report))
        Labels.emplace_back(Contender.Label);
    return Labels;
  };
  auto IfAny = [&](Test Holds, StringRef Before, StringRef After) {
    if (std::vector<StringRef> Labels = Those(Holds); !Labels.empty())
      All.push_back((Before + join(Labels, ", ") + After).str());
  };
  auto IfOnlySome = [&](Test Holds, StringRef Before, StringRef After) {
    if (Those(Holds).size() < Comparison.Runs.size())
      IfAny(Holds, Before, After);
  };
  const Run &Base = Comparison.reference().Report->Ran;

  for (const Contender &Contender : Comparison.Runs) {
    append_range(All, Contender.Report->Gaps);
    if (Count Status = Contender.Report->Ran.Failure)
      All.push_back(Contender.Label + " exited with status " + utostr(*Status) +
                    ", so it may not have done all of its work");
  }
  IfOnlySome(
      std::mem_fn(&Report::countsLoops), "only some runs carry counters (",
      "): counts cannot be compared with the others', and counting adds a "
      "little to their time");
  IfOnlySome([](const Report &Report) { return !Report.Ran.Events.empty(); },
             "only some runs carry PAPI's counters (",
             "), and reading those adds to their time");
  IfOnlySome(
      [](const Report &Report) { return Report.Ran.HasRegionOfInterest; },
      "only some runs are of a region of interest (", ")");
  IfAny([](const Report &Report) { return !Report.Ran.Complete; },
        "incomplete: ", "; times and counts are of the part that ran");
  IfAny([](const Report &Report) { return !Report.timesLoops(); },
        "no loop was timed in ", "");
  IfAny(
      [&](const Report &Report) { return Report.Ran.CpuName != Base.CpuName; },
      "another CPU than the reference's ran ", "");
  IfAny(
      [&](const Report &Report) {
        return Report.Ran.Arguments != Base.Arguments;
      },
      "other arguments than the reference's were given to ", "");
  IfAny(
      waitsOffCpu, "every thread of ",
      " was off the CPU for over a quarter of the run, asleep or waiting for a "
      "core; the loops' times leave that out");
  for (auto [Run, Contender] : enumerate(Comparison.Runs))
    if (!Contender.Report->Loops.empty() &&
        none_of(Comparison.Loops, [&](const Row &Row) {
          return Row.Cells[Run].Gain.has_value();
        }))
      All.push_back(Contender.Label +
                    " has no loop in common with the reference");
  return All;
}

} // namespace loopreport::compare
