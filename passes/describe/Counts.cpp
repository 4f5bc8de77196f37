//===- Counts.cpp - The formulas of loops and their versions --------------===//

#include "passes/describe/Counts.h"

#include "passes/versions/Refund.h"

using namespace llvm;

namespace loopreport {

using facts::Formula;

Counts::Counts(const Ledger &Books, const Sheet &S, Analyses &A,
               const CountingCalls &Calls)
    : Books(Books), Counters(S, A) {
  for (RefundPin Pin : RefundPin::findIn(*A.DT.getRoot()->getParent())) {
    if (!S.firstNode(Pin.Call->getParent()))
      continue;
    const Ledger::Refund &Folded = Books.Refunds[Pin.refund()];
    Formula Trips;
    addScaled(Trips, Counters.total(Pin.emitExcess(Folded.Step), Pin.Call), -1);
    Adjustments.push_back({Trips, &Folded.Each});
  }
  for (auto [Call, Id] : Calls) {
    const CountingCall &Made = *Books[Id].Call;
    IRBuilder<> Builder(Call);
    Value *Trips = Builder.CreateUDiv(
        Builder.CreateZExt(Call->getLength(), Builder.getInt64Ty()),
        Builder.getInt64(Made.BytesPerTrip));
    Adjustments.push_back(
        {Counters.total(Builder.CreateSub(Trips, Builder.getInt64(1)), Call),
         &Made.Each});
  }
}

void Counts::adjust(Formula &Sum, AccountId Id,
                    function_ref<int64_t(Effect)> PerTrip) const {
  for (const Adjustment &More : Adjustments)
    if (Effect Trip = More.Each->get(Id); Trip != Effect{})
      addScaled(Sum, More.Trips, PerTrip(Trip));
}

void Counts::countLoop(const Partition::Copy &Copy, facts::Loop &Into) {
  Formula Entries;
  Formula Iterations;
  for (AccountId Id : Copy.Accounts) {
    std::optional<Formula> Entered = Counters.entries(Id);
    std::optional<Formula> Iterated = Counters.iterations(Id);
    std::optional<Formula> Doubted = Counters.doubts(Id);
    if (!Entered || !Iterated || !Doubted) {
      Into.WhyUncounted = "a computed goto or an exception leads into it";
      return;
    }
    if (!Doubted->empty())
      Into.WhyUncounted = Books[Id].WhyInDoubt;
    addScaled(Into.Doubts, *Doubted, 1);
    addScaled(Entries, *Entered, 1);
    addScaled(Iterations, *Iterated, 1);
    adjust(Entries, Id, [](Effect Trip) { return Trip.Entries; });
    adjust(Iterations, Id, [](Effect Trip) { return Trip.Iterations; });
  }
  Into.Entries = std::move(Entries);
  Into.Iterations = std::move(Iterations);
}

void Counts::countVersion(const Partition::Part &Part, const PartSurvey &Sum,
                          facts::Version &Into) {
  bool Adjusts =
      Part.Version && Part.PerTrip > 0 && Adjusted.insert(*Part.Version).second;
  auto Measure = [&](const Weights &ByPlace, int64_t OfWholeTrip) {
    std::optional<Formula> Result = Counters.measure(ByPlace);
    if (Result && Adjusts)
      adjust(*Result, *Part.Version, [&](Effect Trip) {
        return Trip.Iterations * OfWholeTrip / Part.PerTrip;
      });
    return Result;
  };
  Into.Flops = Measure(Sum.Flops.ByNode, Sum.Flops.Packed);
  Into.IntOps = Measure(Sum.IntOps.ByNode, Sum.IntOps.Packed);
  Into.Bytes = Measure(Sum.Bytes.ByNode, Sum.Bytes.Packed);
  if (Part.Version && !Counters.hasDoubts(*Part.Version))
    Into.Iterations = Measure(Part.Iterations, Part.PerTrip);
}

} // namespace loopreport
