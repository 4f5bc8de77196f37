//===- Drift.cpp - How much saved runs differ by chance -------------------===//

#include "tools/bench/Drift.h"

#include "tools/stats/Spread.h"

using namespace llvm;

namespace loopreport::bench {
namespace {

constexpr size_t MostSteps = 20;
/// The median size of a normal value, in standard deviations.
constexpr double MedianSize = 0.6745;
/// A step is taken for a real change if it is so many deviations large; or,
/// among too few to tell, over 25%.
constexpr double MostDeviations = 4;
constexpr size_t FewestToTell = 3;
constexpr double LargestOfFew = 0.223;

struct Step {
  double Size = 0;
  bool IsOneCommit = false;
};

std::vector<Step> stepsOf(const Result &Of, const Baseline &In) {
  std::vector<Step> Steps;
  std::optional<std::pair<double, StringRef>> Later;
  for (const Run &Each : reverse(In.History)) {
    const Result *Own = Each.find(Of.Name);
    if (!Own || Own->failed() || !Own->isLike(Of) ||
        Each.On.Cpu != In.Latest.On.Cpu)
      continue;
    double Level = std::log(stats::median(Own->Samples));
    if (Later)
      Steps.push_back({std::abs(Level - Later->first),
                       !Each.Commit.empty() &&
                           !Each.Commit.ends_with("-dirty") &&
                           Each.Commit == Later->second});
    Later = {Level, Each.Commit};
    if (Steps.size() == MostSteps)
      break;
  }
  return Steps;
}

} // namespace

StringMap<double> driftOf(const Baseline &Of) {
  StringMap<double> Drift;
  std::vector<double> All;
  for (const Result &Each : Of.Latest.Results) {
    std::vector<Step> Steps = stepsOf(Each, Of);
    std::vector<double> Sizes;
    Sizes.reserve(Steps.size());
    for (Step One : Steps)
      Sizes.push_back(One.Size);
    double Largest = Steps.size() < FewestToTell
                         ? LargestOfFew
                         : MostDeviations * stats::median(Sizes) / MedianSize;
    erase_if(Steps,
             [&](Step One) { return One.Size > Largest && !One.IsOneCommit; });
    double &Deviation = Drift[Each.Name];
    for (Step One : Steps) {
      Deviation += One.Size * One.Size / Steps.size();
      if (!all_equal(Each.Samples))
        All.push_back(One.Size);
    }
    Deviation = std::sqrt(Deviation);
  }
  double Typical = All.empty() ? 0 : stats::median(All) / MedianSize;
  // A figure that never varies, such as a size, does not drift with the times.
  for (const Result &Each : Of.Latest.Results)
    if (!all_equal(Each.Samples))
      Drift[Each.Name] = std::max(Drift[Each.Name], Typical);
  return Drift;
}

} // namespace loopreport::bench
