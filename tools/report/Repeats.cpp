//===- Repeats.cpp - One report of a run that was repeated ----------------===//

#include "tools/report/Repeats.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::report {
namespace {

std::string keyOf(const Function &Function) {
  return join_items('\0', Function.Name, Function.Module, Function.Where.File);
}

} // namespace

size_t typicalRepeat(ArrayRef<double> Walls) {
  std::vector<double> Sorted = Walls;
  sort(Sorted);
  return find(Walls, Sorted[(Sorted.size() - 1) / 2]) - Walls.begin();
}

void Repeats::note(ByName &All, const std::string &Name,
                   const Time &Spent) const {
  if (!Spent.TotalSamples)
    return;
  std::vector<Readings> &Own = All[Name];
  // Of two functions of one name, the hotter comes first.
  if (Own.size() < Walls.size()) {
    Own.resize(Walls.size() - 1);
    Own.push_back(Spent.readings());
  }
}

void Repeats::add(const Report &Next) {
  Walls.push_back(Next.Ran.Wall);
  CpuTimes.push_back(Next.Ran.Cpu);
  Complete &= Next.Ran.Complete;
  append_range(Damage, Next.Damage);
  for (const Loop &Loop : Next.Loops) {
    if (Loop.Timing)
      note(Loops, Loop.Id, *Loop.Timing);
    const Counts &Work = Loop.Work;
    Counted[Loop.Id].insert(
        {Loop.Entries, Work.Iterations, Work.Flops, Work.IntOps, Work.Bytes});
  }
  for (const Function &Function : Next.Functions)
    note(Functions, keyOf(Function), Function.Timing);
}

std::vector<Readings> Repeats::readingsOf(const ByName &All,
                                          const std::string &Name) const {
  auto Found = All.find(Name);
  if (Found == All.end())
    return {};
  std::vector<Readings> Own = Found->second;
  Own.resize(Walls.size());
  return Own;
}

RepeatsResult Repeats::summarize(const Report &Typical,
                                 const profile::Series &Series) const {
  RepeatsResult Result;
  if (!Typical.Ran.ClockRefused) {
    Result.Stability = stats::spreadOf(Walls, Series.Outliers, Series.Ranges);
    Result.CpuByRepeat = CpuTimes;
  }
  Result.Complete = Complete;
  Result.Damage = Damage;
  for (const Loop &Loop : Typical.Loops) {
    Variation &Varies = Result.Variations.emplace_back();
    Varies.CountsVary = Counted.at(Loop.Id).size() > 1;
    Result.LoopTimes.push_back(readingsOf(Loops, Loop.Id));
    std::vector<double> Times;
    for (const Readings &Repeat : Result.LoopTimes.back())
      Times.push_back(Repeat.Self.Seconds);
    if (Loop.Timing &&
        any_of(Times, [](double Seconds) { return Seconds > 0; }))
      Varies.Stability = stats::spreadOf(Times, Series.Outliers, Series.Ranges);
  }
  for (const Function &Function : Typical.Functions)
    Result.FunctionTimes.push_back(readingsOf(Functions, keyOf(Function)));
  return Result;
}

} // namespace loopreport::report
