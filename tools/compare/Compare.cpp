//===- Compare.cpp - From Reports to a Comparison -------------------------===//
//
// Matches the rows, ranks them, judges each cell, then explains each run.
//
//===----------------------------------------------------------------------===//

#include "tools/compare/Compare.h"

#include "tools/compare/Speedups.h"
#include "tools/compare/Steps.h"
#include "tools/diagnose/Diagnose.h"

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

/// Puts the rows with the largest time in any run first.
void rank(std::vector<Row> &Rows, const Comparison &Comparison, Timer TimeOf) {
  using Heat = std::pair<double, double>;
  std::vector<std::pair<Heat, uint32_t>> Order;
  for (auto [Place, Row] : enumerate(Rows)) {
    if (Row.Cells[Comparison.Reference].Index)
      Row.Namer = Comparison.Reference;
    Heat Most;
    for (size_t Run = 0; Run < Comparison.Runs.size(); ++Run)
      if (const Time *Spent = TimeOf(Row, Run))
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

void measure(Cell &Cell, const Evidence &Base, const Evidence &Own,
             const Comparison &Comparison, size_t Run) {
  Cell.Gain = Run == Comparison.Reference ? Speedup::identity()
                                          : judge(Base, Own, Comparison);
  auto IsFirm = [](const Evidence &Evidence) {
    return !Evidence.Samples || *Evidence.Samples >= Time::SamplesForRates;
  };
  if (Comparison.Scales && Cell.Gain->Ratio && Own.In->Ran.Threads &&
      IsFirm(Base) && IsFirm(Own))
    Cell.EfficiencyPct =
        100 * *Cell.Gain->Ratio * Base.In->Ran.Threads / Own.In->Ran.Threads;
}

void measure(std::vector<Row> &Rows, const Comparison &Comparison,
             Timer TimeOf) {
  rank(Rows, Comparison, TimeOf);
  for (Row &Row : Rows) {
    auto EvidenceOf = [&](size_t Run) -> std::optional<Evidence> {
      const Time *Spent = TimeOf(Row, Run);
      if (!Spent)
        return std::nullopt;
      Evidence Result = Evidence::none(*Comparison.Runs[Run].Report);
      Result.add(*Spent, &Readings::Total);
      return Result;
    };
    const Cell &BaseCell = Row.Cells[Comparison.Reference];
    std::optional<Evidence> Base = EvidenceOf(Comparison.Reference);
    for (auto [Run, Own] : enumerate(Row.Cells)) {
      std::optional<Evidence> Times = EvidenceOf(Run);
      if (Times)
        Own.Seconds = Times->seconds();
      // A function that is inlined elsewhere has samples of other code.
      if (Base && Times && BaseCell.InlinedInto == Own.InlinedInto)
        measure(Own, *Base, *Times, Comparison, Run);
      else if (BaseCell.Index && Own.Index)
        Own.Gain.emplace();
    }
  }
}

/// The thread that works most is the one that the others wait for, so what it
/// does not spend on work lengthens the run.
void measureIdleTime(Contender &Run) {
  const Report &Whole = *Run.Report;
  auto Busiest =
      std::ranges::max_element(Whole.Threads, {}, [](const Worker &Thread) {
        return Thread.Cpu - Thread.Wait.value_or(0);
      });
  if (Busiest == Whole.Threads.end())
    return;
  Run.Waiting = Busiest->Wait;
  Run.OffCpu = std::max(0.0, Whole.Ran.Wall - Busiest->Cpu);
}

std::set<std::string> uncheckedFindings(const Comparison &From,
                                        const Row &Row) {
  SmallVector<const Loop *> Loops;
  for (size_t Run = 0; Run < Row.Cells.size(); ++Run)
    if (const Loop *Own = From.loop(Row, Run))
      Loops.push_back(Own);
  std::set<std::string> Ids;
  for (const Loop *Own : Loops)
    for (const Finding &Found : Own->Findings)
      if (any_of(Loops, [&](const Loop *Other) {
            return !diagnose::couldHave(*Other, Found.Id);
          }))
        Ids.insert(Found.Id);
  return Ids;
}

} // namespace

Comparison build(ArrayRef<Input> Runs, const Settings &Settings) {
  Comparison Result;
  Result.Reference = Settings.Reference;
  Result.NoisePct = Settings.NoisePct.value_or(NoisePct);
  Result.RepeatedNoisePct = Settings.NoisePct.value_or(RepeatedNoisePct);
  for (const Input &Input : Runs) {
    Result.Runs.emplace_back().Report = Input.Report;
    Result.Scales |=
        Input.Report->Ran.Threads != Runs.front().Report->Ran.Threads;
  }
  labelRuns(Result.Runs);
  describeBuilds(Result.Runs);

  Result.Loops = matchLoops(Runs);
  measure(Result.Loops, Result, [&](const Row &Row, size_t Run) {
    const Loop *Own = Result.loop(Row, Run);
    return Own && isTimed(*Own, *Runs[Run].Report) ? &*Own->Timing : nullptr;
  });
  for (Row &Row : Result.Loops)
    for (auto [Run, Own] : enumerate(Row.Cells))
      if (Own.Gain && Run != Result.Reference)
        Own.Changes = changesOf(*Result.loop(Row, Result.Reference),
                                *Result.loop(Row, Run));
  for (Row &Row : Result.Loops)
    Row.Unchecked = uncheckedFindings(Result, Row);
  Result.Functions = matchFunctions(Runs);
  measure(Result.Functions, Result, [&](const Row &Row, size_t Run) {
    const Function *Own = Result.function(Row, Run);
    return Own && Runs[Run].Report->Totals.Samples ? &Own->Timing : nullptr;
  });

  Evidence Base(*Result.reference().Report);
  for (auto [Run, Contender] : enumerate(Result.Runs)) {
    Evidence Own(*Contender.Report);
    if (!Contender.Report->Ran.ClockRefused)
      Contender.Whole.Seconds = Own.seconds();
    measure(Contender.Whole, Base, Own, Result, Run);
    Evidence Cpu = Evidence::cpuTime(*Contender.Report);
    Contender.Cpu.Seconds = Cpu.seconds();
    measure(Contender.Cpu, Evidence::cpuTime(*Result.reference().Report), Cpu,
            Result, Run);
    Contender.Cpu.EfficiencyPct.reset();
    measureIdleTime(Contender);
  }
  for (size_t Run = 0; Run < Runs.size(); ++Run)
    if (Run != Result.Reference && Result.Runs[Run].Whole.Seconds &&
        Result.reference().Whole.Seconds)
      explain(Result, Run);
  Result.Warnings = warningsOf(Result);
  return Result;
}

size_t pickReference(ArrayRef<Input> Runs, profile::Reference Reference) {
  using enum profile::Reference;
  auto Merit = [&](const Input &Input) {
    double Seconds = Evidence(*Input.Report).seconds();
    double Threads = Input.Report->Ran.Threads;
    double Value = Reference == LowestTime || Reference == HighestTime ? Seconds
                   : Reference == LowestThreads || Reference == HighestThreads
                       ? Threads
                       : -Seconds * Threads;
    return is_contained({LowestTime, LowestThreads, LowestEfficiency},
                        Reference)
               ? -Value
               : Value;
  };
  return std::ranges::max_element(Runs, {}, Merit) - Runs.begin();
}

} // namespace loopreport::compare
