//===- Describe.cpp - The facts and counters of one function --------------===//

#include "passes/describe/Describe.h"

#include "passes/analysis/Work.h"
#include "passes/counters/Meter.h"
#include "passes/describe/Reasons.h"
#include "passes/describe/Survey.h"
#include "passes/ledger/Transfer.h"
#include "passes/versions/Census.h"
#include "passes/versions/Refund.h"
#include "runtime/Format.h"

#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace loopreport {
namespace {

using facts::Formula;
using facts::VersionKind;

class Describer {
public:
  Describer(Ledger &Books, Function &F, Naming &Names, StringRef WhyUncounted)
      : Books(Books), F(F), Names(Names), WhyUncounted(WhyUncounted),
        S(*Books.page(F)->Current), A(F), Split(Books, S, A),
        Surveys(surveyAndTag(S, Split)) {}

  Description run();

private:
  void count(const Partition::Copy &Each, facts::Loop &Into);
  void addVersion(unsigned Index, facts::Loop &Into);
  void countVersion(unsigned Index, facts::Version &Into);
  void refund(Formula &Sum, AccountId Id, function_ref<int64_t(Effect)> Each);

  Ledger &Books;
  Function &F;
  Naming &Names;
  StringRef WhyUncounted;
  const Sheet &S;
  Analyses A;
  Partition Split;
  std::vector<PartSurvey> Surveys;
  std::optional<Meter> Counts;
  /// Each pin with the iterations that it has refunded.
  std::vector<std::pair<RefundPin, Formula>> Refunds;
  facts::Function Facts;
};

Description Describer::run() {
  if (WhyUncounted.empty()) {
    Counts.emplace(S, A);
    for (RefundPin Pin : RefundPin::findIn(F))
      if (S.firstNode(Pin.Call->getParent()))
        Refunds.emplace_back(
            Pin, Counts->total(Pin.emitExcess(Books.Refunds[Pin.refund()].Step),
                               Pin.Call));
  }
  for (const Partition::Copy &Each : Split.Copies) {
    facts::Loop Named =
        Names.name(*Each.Loop, Books[Each.Accounts.front()].Function,
                   Each.InlinedAt, Facts);
    Named.Parent = Each.Parent;
    count(Each, Named);
    Facts.Loops.push_back(std::move(Named));
  }
  for (auto [Index, Each] : enumerate(Split.Parts))
    addVersion(Index, Facts.Loops[Each.Copy]);

  Facts.Symbol = F.getName();
  Facts.TargetCPU = F.getFnAttribute("target-cpu").getValueAsString();
  Facts.TargetVectorBits = targetVectorBits(F);
  Facts.NumCounters = Counts ? Counts->size() : 0;
  return {std::move(Facts), Counts ? Counts->install() : nullptr};
}

/// Takes off \p Sum what the masked-off iterations of account \p Id added to
/// it.
void Describer::refund(Formula &Sum, AccountId Id,
                       function_ref<int64_t(Effect)> Each) {
  for (const auto &[Pin, Excess] : Refunds)
    if (Effect Trip = Books.Refunds[Pin.refund()].Each.get(Id);
        Trip != Effect{})
      addScaled(Sum, Excess, -Each(Trip));
}

void Describer::count(const Partition::Copy &Each, facts::Loop &Into) {
  Into.WhyUncounted = WhyUncounted;

  if (!Into.WhyUncounted.empty())
    return;

  Formula Entries;
  Formula Iterations;
  for (AccountId Id : Each.Accounts) {
    std::optional<Formula> Entered = Counts->entries(Id);
    std::optional<Formula> Iterated = Counts->iterations(Id);
    std::optional<Formula> Doubted = Counts->doubts(Id);
    if (!Entered || !Iterated || !Doubted) {
      Into.WhyUncounted = "a computed goto or an exception leads into it";
      return;
    }
    if (!Doubted->empty())
      Into.WhyUncounted = Books[Id].WhyInDoubt;
    addScaled(Into.Doubts, *Doubted, 1);
    addScaled(Entries, *Entered, 1);
    addScaled(Iterations, *Iterated, 1);
    refund(Entries, Id, [](Effect Trip) { return Trip.Entries; });
    refund(Iterations, Id, [](Effect Trip) { return Trip.Iterations; });
  }
  Into.Entries = std::move(Entries);
  Into.Iterations = std::move(Iterations);
}

void Describer::addVersion(unsigned Index, facts::Loop &Into) {
  const Partition::Part &Part = Split.Parts[Index];
  const PartSurvey &Sum = Surveys[Index];
  const VersionNotes *Notes =
      Part.Version ? &*Books[*Part.Version].Version : nullptr;

  facts::Version Made;
  Made.Kind = Part.Kind;
  if (Part.works() || Part.Kind == VersionKind::LibraryCall)
    Made.Tag = format::FirstVersionTag + Index;
  Made.Packable = Sum.Packable;
  Made.Packed = Sum.Packed;
  Made.BitsUsed = Sum.Bits;
  Made.StaticFlops = Sum.Flops.Total;
  Made.StaticBytes = Sum.Bytes.Total;
  if (Part.works()) {
    Made.AlsoFallback = Notes->AlsoFallback;
    Made.IterationsPerTrip = Part.PerTrip;
    Made.Paths = Notes->Paths;
    Made.Streams = Notes->Streams;
    // An outer loop's packed instructions only set up or sum up inner ones.
    bool MostlyPacked = 2 * Sum.PackedBits > Sum.Bits;
    if (Part.Kind == VersionKind::Vector || Part.Kind == VersionKind::Epilogue)
      Made.VectorizedBy = facts::Vectorizer::Loop;
    else if (MostlyPacked && Notes->WrittenAsVectors)
      Made.VectorizedBy = facts::Vectorizer::Intrinsics;
    else if (MostlyPacked && Notes->Innermost)
      Made.VectorizedBy = facts::Vectorizer::SLP;
    if (Made.VectorizedBy != facts::Vectorizer::None)
      Made.Lanes = Notes->Lanes > 1 ? Notes->Lanes : Sum.MostLanes;
  }
  if (Counts)
    countVersion(Index, Made);

  // Leftovers have no reasons of their own.
  bool Leftover =
      Part.Kind == VersionKind::Peeled || Part.Kind == VersionKind::Remainder ||
      Part.Kind == VersionKind::Fallback || Part.Kind == VersionKind::Epilogue;
  bool Alone = count_if(Split.Parts, [&](const Partition::Part &Other) {
                 return Other.Copy == Part.Copy;
               }) == 1;
  if (!Leftover || Alone)
    for (const CompilerRemark &Said :
         reasonsFor(Made, Notes, Split.Copies[Part.Copy].Loop->Begin))
      if (none_of(Into.Remarks, [&](const facts::Remark &Known) {
            return Known.Message == Said.Message;
          }))
        Into.Remarks.push_back(
            {Said.Name, Said.Message, Names.site(Said.Where, Facts)});

  for (auto [First, Last] : make_second_range(Sum.Inlined)) {
    facts::Region Lines{Names.site(First, Facts).File, First.Line, Last.Line};
    if (!Names.isSystemHeader(First.File) &&
        none_of(Into.Regions, [&](const facts::Region &Known) {
          return Known.File == Lines.File && Known.First <= Lines.First &&
                 Known.Last >= Lines.Last;
        }))
      Into.Regions.push_back(Lines);
  }
  Into.Versions.push_back(std::move(Made));
}

void Describer::countVersion(unsigned Index, facts::Version &Into) {
  const Partition::Part &Part = Split.Parts[Index];
  // Of several loops made from a tail-folded one, the first takes the refunds.
  bool Refunded =
      Part.Version && &*find_if(Split.Parts, [&](const auto &Other) {
        return Other.Version == Part.Version;
      }) == &Part;
  auto Measure = [&](const Weights &Sum, int64_t PerTrip) {
    std::optional<Formula> Result = Counts->measure(Sum);
    if (Result && Refunded)
      refund(*Result, *Part.Version,
             [&](Effect) { return PerTrip / Part.PerTrip; });
    return Result;
  };
  const PartSurvey &Sum = Surveys[Index];
  Into.Flops = Measure(Sum.Flops.ByNode, Sum.Flops.Packed);
  Into.IntOps = Measure(Sum.IntOps.ByNode, Sum.IntOps.Packed);
  Into.Bytes = Measure(Sum.Bytes.ByNode, Sum.Bytes.Packed);
  if (Part.Version && !Counts->hasDoubts(*Part.Version))
    Into.Iterations = Measure(Part.Iterations, Part.PerTrip);
}

/// Gives each loop a block in which to add its trips.
void insertPreheaders(Function &F) {
  DominatorTree DT(F);
  LoopInfo LI(DT);
  for (Loop *L : LI.getLoopsInPreorder())
    if (!L->getLoopPreheader() && !L->getHeader()->isEHPad() &&
        none_of(predecessors(L->getHeader()), [](const BasicBlock *From) {
          return isa<CallBrInst>(From->getTerminator());
        }))
      InsertPreheaderForLoop(L, &DT, &LI, nullptr, /*PreserveLCSSA=*/false);
}

} // namespace

Description describe(Ledger &Books, Function &F, Naming &Names,
                     StringRef WhyUncounted) {
  if (WhyUncounted.empty())
    insertPreheaders(F);
  transfer(Books, {&F}, {});
  Books.unlabel(F);
  if (!Books.page(F)->HasVersions) {
    Analyses A(F);
    takeCensus(Books, F, A);
  }
  Description Done = Describer(Books, F, Names, WhyUncounted).run();
  for (RefundPin Pin : RefundPin::findIn(F))
    Pin.Call->eraseFromParent();
  return Done;
}

} // namespace loopreport
