//===- Compare.cpp - From Reports to a Comparison -------------------------===//
//
// Matches the rows, ranks them, judges each cell, then explains each run.
//
//===----------------------------------------------------------------------===//

#include "tools/compare/Compare.h"

#include "tools/compare/Speedups.h"
#include "tools/compare/Steps.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::compare {
namespace {

/// docs/accuracy.md has the measurements behind these.
constexpr double NoisePct = 20;
constexpr double RepeatedNoisePct = 5;

/// TimeOf is null where a run lacks the row, or did not time it.
using Timer = function_ref<const Time *(const Row &, size_t Run)>;

void rank(std::vector<Row> &Rows, const Comparison &In, Timer TimeOf) {
  using Heat = std::pair<double, double>;
  std::vector<std::pair<Heat, uint32_t>> Order;
  for (auto [Place, Each] : enumerate(Rows)) {
    if (Each.Cells[In.Reference].Index)
      Each.Namer = In.Reference;
    Heat Most;
    for (size_t Run = 0; Run < In.Runs.size(); ++Run)
      if (const Time *Spent = TimeOf(Each, Run))
        Most = std::max(Most, {Spent->MaxThread, Spent->MaxThreadTotal});
    Order.emplace_back(Heat(-Most.first, -Most.second), Place);
  }
  sort(Order);
  std::vector<Row> Sorted;
  Sorted.reserve(Rows.size());
  for (uint32_t Place : make_second_range(Order))
    Sorted.push_back(std::move(Rows[Place]));
  Rows = std::move(Sorted);
}

void measure(Cell &Into, const Evidence &Base, const Evidence &Own,
             const Comparison &In, size_t Run) {
  Into.Gain = Run == In.Reference ? Speedup::identity() : judge(Base, Own, In);
  auto IsFirm = [](const Evidence &Of) {
    return !Of.Samples || *Of.Samples >= Time::SamplesForRates;
  };
  if (In.Scales && Into.Gain->Ratio && Own.In->Ran.Threads && IsFirm(Base) &&
      IsFirm(Own))
    Into.EfficiencyPct =
        100 * *Into.Gain->Ratio * Base.In->Ran.Threads / Own.In->Ran.Threads;
}

void measure(std::vector<Row> &Rows, const Comparison &In, Timer TimeOf) {
  rank(Rows, In, TimeOf);
  for (Row &Each : Rows) {
    auto EvidenceOf = [&](size_t Run) -> std::optional<Evidence> {
      const Time *Spent = TimeOf(Each, Run);
      if (!Spent)
        return std::nullopt;
      Evidence Made = Evidence::none(*In.Runs[Run].Of);
      Made.add(*Spent, &Readings::Total);
      return Made;
    };
    const Cell &BaseCell = Each.Cells[In.Reference];
    std::optional<Evidence> Base = EvidenceOf(In.Reference);
    for (auto [Run, Own] : enumerate(Each.Cells)) {
      std::optional<Evidence> Times = EvidenceOf(Run);
      if (Times)
        Own.Seconds = Times->seconds();
      if (Base && Times && isComparable(BaseCell, Own))
        measure(Own, *Base, *Times, In, Run);
      else if (BaseCell.Index && Own.Index)
        Own.Gain.emplace();
    }
  }
}

/// The thread that works most is the one that the others wait for, so what it
/// does not spend on work lengthens the run.
void measureIdleTime(Contender &Run) {
  const Report &Whole = *Run.Of;
  auto Busiest =
      std::ranges::max_element(Whole.Threads, {}, [](const Worker &Thread) {
        return Thread.Cpu - Thread.Wait.value_or(0);
      });
  if (Busiest == Whole.Threads.end())
    return;
  Run.Waiting = Busiest->Wait;
  Run.OffCpu = std::max(0.0, Whole.Ran.Wall - Busiest->Cpu);
}

} // namespace

Comparison build(ArrayRef<Input> Runs, const Settings &With) {
  Comparison Result;
  Result.Reference = With.Reference;
  Result.NoisePct = With.NoisePct.value_or(NoisePct);
  Result.RepeatedNoisePct = With.NoisePct.value_or(RepeatedNoisePct);
  for (const Input &Each : Runs) {
    Result.Runs.emplace_back().Of = Each.Of;
    Result.Scales |= Each.Of->Ran.Threads != Runs.front().Of->Ran.Threads;
  }
  labelRuns(Result.Runs);
  describeBuilds(Result.Runs);

  Result.Loops = matchLoops(Runs);
  measure(Result.Loops, Result, [&](const Row &Each, size_t Run) {
    const Loop *Own = Result.loop(Each, Run);
    return Own && isTimed(*Own, *Runs[Run].Of) ? &*Own->Timing : nullptr;
  });
  for (Row &Each : Result.Loops)
    for (auto [Run, Own] : enumerate(Each.Cells))
      if (Own.Gain && Run != Result.Reference)
        Own.Changes = changesOf(*Result.loop(Each, Result.Reference),
                                *Result.loop(Each, Run));
  Result.Functions = matchFunctions(Runs);
  measure(Result.Functions, Result, [&](const Row &Each, size_t Run) {
    const Function *Own = Result.function(Each, Run);
    return Own && Runs[Run].Of->Totals.Samples ? &Own->Timing : nullptr;
  });

  Evidence Base(*Result.reference().Of);
  for (auto [Run, Each] : enumerate(Result.Runs)) {
    Evidence Own(*Each.Of);
    if (!Each.Of->Ran.ClockRefused)
      Each.Whole.Seconds = Own.seconds();
    measure(Each.Whole, Base, Own, Result, Run);
    Evidence Cpu = Evidence::cpuTime(*Each.Of);
    Each.Cpu.Seconds = Cpu.seconds();
    measure(Each.Cpu, Evidence::cpuTime(*Result.reference().Of), Cpu, Result,
            Run);
    Each.Cpu.EfficiencyPct.reset();
    measureIdleTime(Each);
  }
  for (size_t Run = 0; Run < Runs.size(); ++Run)
    if (Run != Result.Reference && Result.Runs[Run].Whole.Seconds &&
        Result.reference().Whole.Seconds)
      explain(Result, Run);
  Result.Warnings = warningsOf(Result);
  return Result;
}

size_t pickReference(ArrayRef<Input> Runs, profile::Reference By) {
  using enum profile::Reference;
  auto Merit = [&](const Input &Each) {
    double Seconds = Evidence(*Each.Of).seconds();
    double Threads = Each.Of->Ran.Threads;
    double Value = By == LowestTime || By == HighestTime ? Seconds
                   : By == LowestThreads || By == HighestThreads
                       ? Threads
                       : -Seconds * Threads;
    return is_contained({LowestTime, LowestThreads, LowestEfficiency}, By)
               ? -Value
               : Value;
  };
  return std::ranges::max_element(Runs, {}, Merit) - Runs.begin();
}

} // namespace loopreport::compare
