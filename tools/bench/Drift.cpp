//===- Drift.cpp - How much saved runs differ by chance -------------------===//

#include "tools/bench/Drift.h"

#include "tools/stats/Spread.h"

using namespace llvm;

namespace loopreport::bench {
namespace {

constexpr size_t MostSteps = 20;
/// The median size of a normal value, in standard deviations.
constexpr double MedianSize = 0.6745;
/// A step is a real change if it is so many deviations large.
/// So it is if the runs' samples lie apart and it is over 25%; or over 10%,
/// among too few steps for a deviation.
constexpr double MostDeviations = 4;
constexpr size_t FewestForDeviation = 3;
constexpr double Largest = 0.223;
constexpr double LargestOfFew = 0.095;

struct Step {
  double Size = 0;
  /// Whether no sample of one run reaches the other's.
  bool Apart = false;
};

Step stepBetween(ArrayRef<double> Old, ArrayRef<double> New) {
  return {std::abs(std::log(stats::median(New) / stats::median(Old))),
          *max_element(Old) < *min_element(New) ||
              *max_element(New) < *min_element(Old)};
}

std::vector<Step> stepsOf(const Result &Of, const Baseline &In) {
  std::vector<Step> Steps;
  const Result *Later = nullptr;
  for (const Run &Each : reverse(In.History)) {
    const Result *Own = Each.find(Of.Name);
    if (!Own || Own->failed() || !Own->isLike(Of) ||
        Each.On.Cpu != In.Latest.On.Cpu)
      continue;
    if (Later)
      Steps.push_back(stepBetween(Own->Samples, Later->Samples));
    Later = Own;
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
    bool AreFew = Steps.size() < FewestForDeviation;
    double Usual =
        AreFew ? INFINITY : MostDeviations * stats::median(Sizes) / MedianSize;
    erase_if(Steps, [&](Step One) {
      return One.Size > Usual ||
             (One.Apart && One.Size > (AreFew ? LargestOfFew : Largest));
    });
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
