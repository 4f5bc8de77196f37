//===- Counts.cpp - The formulas of loops and their versions --------------===//

#include "passes/describe/Counts.h"

#include "passes/versions/Pin.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace loopreport {

using facts::Formula;

Counts::Counts(const Ledger &TheLedger, const ShadowCFG &CFG, Analyses &A,
               const CountingCalls &Calls)
    : TheLedger(TheLedger), Counters(CFG, A) {
  for (IntrinsicInst *Pin : findPins(*A.DT.getRoot()->getParent()))
    if (CFG.firstNode(Pin->getParent()))
      Adjustments.push_back({Counters.total(emitTimes(TheLedger, *Pin), Pin),
                             &meaningOf(TheLedger, *Pin).Trip});
  for (auto [Call, Id] : Calls) {
    const CountingCall &Counting = *TheLedger[Id].Call;
    IRBuilder<> Builder(Call);
    Value *Trips = Builder.CreateUDiv(
        Builder.CreateZExt(lengthAsMade(*Call), Builder.getInt64Ty()),
        Builder.getInt64(Counting.BytesPerTrip));
    Adjustments.push_back(
        {Counters.total(Builder.CreateSub(Trips, Builder.getInt64(1)), Call),
         &Counting.Trip});
  }
}

void Counts::adjust(Formula &Sum, TrackedId Id,
                    function_ref<int64_t(Effect)> PerTrip) const {
  for (const Adjustment &More : Adjustments)
    if (Effect Trip = More.Trip->get(Id); Trip != Effect{})
      addScaled(Sum, More.Trips, PerTrip(Trip));
}

const Formula &Counts::extraScale(Instruction *At) {
  auto [Entry, New] = ExtraScales.try_emplace(At);
  if (New) {
    if (isa<PHINode>(At) || At->isEHPad() || isa<AllocaInst>(At))
      At = &*At->getParent()->getFirstNonPHIOrDbgOrAlloca();
    IRBuilder<> Builder(At);
    Entry->second =
        Counters.total(Builder.CreateSub(Builder.CreateElementCount(
                                             Builder.getInt64Ty(),
                                             ElementCount::getScalable(1)),
                                         Builder.getInt64(1)),
                       At);
  }
  return Entry->second;
}

void Counts::countLoop(const Partition::Copy &Copy, facts::Loop &Loop) {
  Formula Entries;
  Formula Iterations;
  for (TrackedId Id : Copy.TrackedLoops) {
    std::optional<Formula> Entered = Counters.entries(Id);
    std::optional<Formula> Iterated = Counters.iterations(Id);
    std::optional<Formula> InexactRuns = Counters.inexactRuns(Id);
    if (!Entered || !Iterated || !InexactRuns) {
      Loop.WhyUncounted = "a computed goto or an exception leads into it";
      return;
    }
    if (!InexactRuns->empty())
      Loop.WhyUncounted = TheLedger[Id].WhyInexact;
    addScaled(Loop.InexactRuns, *InexactRuns, 1);
    addScaled(Entries, *Entered, 1);
    addScaled(Iterations, *Iterated, 1);
    adjust(Entries, Id, [](Effect Trip) { return Trip.Entries; });
    adjust(Iterations, Id, [](Effect Trip) { return Trip.Iterations; });
  }
  Loop.Entries = std::move(Entries);
  Loop.Iterations = std::move(Iterations);
}

void Counts::countVersion(const Partition::Part &Part, const PartSummary &Sum,
                          facts::Version &Version) {
  auto Adjusting =
      Part.Version
          ? count_if(Adjustments,
                     [&](const Adjustment &More) {
                       return More.Trip->get(*Part.Version) != Effect{};
                     })
          : 0;
  bool First = Adjusting != 0 &&
               Adjusted.try_emplace(*Part.Version, &Sum, Part.PerTrip).second;
  auto MeasureWork =
      [&](PartSummary::Amount PartSummary::*Which) -> std::optional<Formula> {
    const PartSummary::Amount &Work = Sum.*Which;
    if (Work.Unknown || (Work.Packed != 0 && Part.Version &&
                         TheLedger[*Part.Version].Version->HidesLanes))
      return std::nullopt;
    if (Adjusting == 0 ||
        (Work.Packed == 0 &&
         (Adjusted.at(*Part.Version).first->*Which).Packed == 0)) {
      std::optional<Formula> Result = Counters.measure(Work.ByNode);
      for (auto [At, Amount] : Work.Scalable)
        if (Result)
          addScaled(*Result, extraScale(At), Amount);
      return Result;
    }
    // Masked-off lanes can be taken off only if all lanes, of all copies, do
    // the same work.
    auto [FirstSum, FirstPerTrip] = Adjusted.at(*Part.Version);
    if (Part.PerTrip == 0 || Work.Packed % Part.PerTrip != 0 ||
        Work.Packed * FirstPerTrip != (FirstSum->*Which).Packed * Part.PerTrip)
      return std::nullopt;
    std::optional<Formula> Result = Counters.measure(Work.ByNode);
    if (Result && First)
      adjust(*Result, *Part.Version,
             [&](Effect) { return Work.Packed / Part.PerTrip; });
    return Result;
  };
  Version.Flops = MeasureWork(&PartSummary::Flops);
  Version.IntOps = MeasureWork(&PartSummary::IntOps);
  Version.Bytes = MeasureWork(&PartSummary::Bytes);
  if (Part.Version && !Counters.hasInexactPlaces(*Part.Version))
    Version.Iterations = Counters.measure(Part.Iterations);
  if (Version.Iterations && First)
    adjust(*Version.Iterations, *Part.Version,
           [](Effect Trip) { return Trip.Iterations; });
}

} // namespace loopreport
