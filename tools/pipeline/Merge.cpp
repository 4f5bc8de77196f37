//===- Merge.cpp - Adding an analysis's result to its Report --------------===//

#include "tools/pipeline/Merge.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::pipeline {

void merge(Report &Whole, roofline::RooflineResult Result) {
  for (auto [Loop, Placed] : zip_equal(Whole.Loops, Result.Placements))
    Loop.Roofline = std::move(Placed);
  Whole.Rooflines = std::move(Result.Rooflines);
  Whole.Calibrated = std::move(Result.Calibrated);
  if (Result.FailedCheck)
    Whole.Checks.push_back(std::move(*Result.FailedCheck));
}

void merge(Report &Whole, diagnose::DiagnosisResult Result) {
  for (auto [Loop, Findings, Arrays] :
       zip_equal(Whole.Loops, Result.Findings, Result.Arrays)) {
    Loop.Findings = std::move(Findings);
    Loop.Memory = std::move(Arrays);
  }
  for (auto [Function, Findings] :
       zip_equal(Whole.Functions, Result.BodyFindings))
    if (Function.Body)
      Function.Body->Findings = std::move(Findings);
  for (uint32_t Index : Result.UnclearLanes)
    Whole.Loops[Index].Estimated->Iterations.reset();
  Whole.Leads = std::move(Result.Leads);
}

void merge(Report &Whole, RepeatsResult Result) {
  Whole.Ran.Stability = std::move(Result.Stability);
  Whole.Ran.CpuByRepeat = std::move(Result.CpuByRepeat);
  Whole.Ran.Complete = Result.Complete;
  Whole.Damage = std::move(Result.Damage);
  for (auto [Loop, Varies, Times] :
       zip_equal(Whole.Loops, Result.Variations, Result.LoopTimes)) {
    Loop.Repeated = std::move(Varies);
    if (Loop.Timing)
      Loop.Timing->Repeats = std::move(Times);
  }
  for (auto [Function, Times] :
       zip_equal(Whole.Functions, Result.FunctionTimes))
    Function.Timing.Repeats = std::move(Times);
}

} // namespace loopreport::pipeline
