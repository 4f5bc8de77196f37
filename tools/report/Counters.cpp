//===- Counters.cpp - Exact counts from raw counters ----------------------===//
//
// A formula assumes that control left every block that it entered. A thread
// that was stopped inside one can make a result slightly negative, which reads
// as 0.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Counters.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;

namespace loopreport::report {

Counters::Counters(const profile::Profile &Profile)
    : Sums(Profile.Modules.size()), Ran(!Profile.Processes.empty()) {
  for (const profile::Process &Process : Profile.Processes) {
    Lost |= Process.CountsLost;
    for (const profile::Thread &Thread : Process.Threads)
      for (const profile::CounterBlock &Block : Thread.Counters) {
        std::optional<std::vector<uint64_t>> &Sum = Sums[Block.Module];
        if (!Sum)
          Sum.emplace(Block.Values.size());
        Sum->resize(std::min(Sum->size(), Block.Values.size()));
        for (auto [Total, Value] : zip_first(*Sum, Block.Values))
          Total += Value;
      }
  }
}

StringRef Counters::obstacle(const Copy &Loop) const {
  if (!Ran)
    return "the program was not run";
  if (Lost)
    return "the runtime had no storage for some thread's counters";
  const binary::Function &Function = *Loop.Function;
  uint32_t Needed = Function.Facts.NumCounters;
  const std::optional<std::vector<uint64_t>> &Sum = Sums[Loop.Module];
  if (Needed && (!Function.FirstSlot ||
                 (Sum && *Function.FirstSlot + Needed > Sum->size())))
    return "the profile's counters do not fit the binary";
  return {};
}

Count Counters::evaluate(const Copy &Loop,
                         const std::optional<facts::Formula> &Formula) const {
  if (!Formula || !obstacle(Loop).empty())
    return std::nullopt;
  uint64_t Value = wrappingValue(Loop, *Formula);
  return static_cast<int64_t>(Value) < 0 ? 0 : Value;
}

Count Counters::evaluateTrips(
    const Copy &Loop, const std::optional<facts::Formula> &Formula) const {
  Count Value = evaluate(Loop, Formula);
  return Value && wrappingValue(Loop, Loop.Facts->InexactRuns) == 0
             ? Value
             : std::nullopt;
}

uint64_t Counters::wrappingValue(const Copy &Loop,
                                 const facts::Formula &Formula) const {
  const binary::Function &Function = *Loop.Function;
  uint64_t Value = 0;
  if (const std::optional<std::vector<uint64_t>> &Sum = Sums[Loop.Module])
    for (auto [Counter, Coefficient] : Formula)
      Value +=
          static_cast<uint64_t>(Coefficient) *
          ((*Sum)[*Function.FirstSlot + Counter] /
           (Function.Facts.Steps.empty() ? 1 : Function.Facts.Steps[Counter]));
  return Value;
}

void addCount(Count &Sum, Count Part) {
  Sum = Sum && Part ? checkedAddUnsigned(*Sum, *Part) : std::nullopt;
}

} // namespace loopreport::report
