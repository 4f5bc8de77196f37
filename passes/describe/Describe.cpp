//===- Describe.cpp - The facts and counters of one function --------------===//

#include "passes/describe/Describe.h"

#include "passes/analysis/Work.h"
#include "passes/describe/Counts.h"
#include "passes/describe/MathFlags.h"
#include "passes/describe/Reasons.h"
#include "passes/ledger/Transfer.h"
#include "passes/versions/Pin.h"
#include "passes/versions/VersionDiscovery.h"
#include "runtime/Format.h"

#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace loopreport {
namespace {

using facts::Vectorizer;
using facts::VersionKind;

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

Vectorizer vectorizerOf(VersionKind Kind, const VersionNotes &Notes,
                        const PartSummary &Sum) {
  if (Kind == VersionKind::Vector || Kind == VersionKind::Epilogue)
    return Vectorizer::Loop;
  if (2 * Sum.PackedBits <= Sum.Bits)
    return Vectorizer::None;
  if (Notes.WrittenAsVectors)
    return Vectorizer::Intrinsics;
  // An outer loop's packed instructions only set up or sum up inner ones.
  return Notes.Innermost ? Vectorizer::SLP : Vectorizer::None;
}

facts::Version staticFacts(const Partition::Part &Part, uint32_t Tag,
                           const VersionNotes *Notes, const PartSummary &Sum) {
  facts::Version Version;
  Version.Kind = Part.Kind;
  if (Part.works() || Part.Kind == VersionKind::LibraryCall)
    Version.Tag = Tag;
  if (!Part.works())
    return Version;
  Version.AlsoFallback = Notes->AlsoFallback;
  Version.IterationsPerTrip = Part.PerTrip;
  Version.VectorizedBy = vectorizerOf(Part.Kind, *Notes, Sum);
  if (Version.VectorizedBy != Vectorizer::None)
    Version.Lanes = Notes->Lanes > 1 ? Notes->Lanes : Sum.MostLanes;
  Version.Scalable = Version.VectorizedBy != Vectorizer::None && Sum.Scalable;
  Version.StaticFlops = Sum.Flops.Total;
  Version.StaticBytes = Sum.Bytes.Total;
  Version.Paths = Notes->Paths;
  if (Notes->Paths)
    Version.Streams.emplace();
  return Version;
}

/// Whether a version only does what another leaves over.
bool isLeftover(VersionKind Kind) {
  return is_contained({VersionKind::Peeled, VersionKind::Remainder,
                       VersionKind::Fallback, VersionKind::Epilogue},
                      Kind);
}

void addRemarks(ArrayRef<CompilerRemark> Remarks, Naming &Names,
                facts::Function &Facts, facts::Loop &Loop) {
  for (const CompilerRemark &Remark : Remarks)
    if (none_of(Loop.Remarks, [&](const facts::Remark &Known) {
          return Known.Message == Remark.Message;
        }))
      Loop.Remarks.push_back(
          {Remark.Name, Remark.Message, Names.site(Remark.Where, Facts)});
}

/// Places each stream at the user's line, or failing that at \p LoopBegin.
void addStreams(ArrayRef<StreamNotes> Streams, Position LoopBegin,
                Naming &Names, facts::Function &Facts,
                facts::Version &Version) {
  for (const StreamNotes &Stream : Streams) {
    auto Users = find_if(Stream.Where, [&](Position Where) {
      return Where.Line != 0 && !Names.isSystemHeader(Where.File);
    });
    Version.add(Stream.translate(
        Names.site(Users == Stream.Where.end() ? LoopBegin : *Users, Facts),
        [&](const SourceLoop *Outer) {
          return std::optional(Names.site(Outer->Begin, Facts));
        }));
  }
}

void addInlinedRegions(const PartSummary &Sum, Naming &Names,
                       facts::Function &Facts, facts::Loop &Loop) {
  for (auto [First, Last] : make_second_range(Sum.Inlined)) {
    if (Names.isSystemHeader(First.File))
      continue;
    facts::Region Lines{Names.site(First, Facts).File, First.Line, Last.Line};
    if (none_of(Loop.Regions, [&](const facts::Region &Known) {
          return Known.File == Lines.File && Known.First <= Lines.First &&
                 Known.Last >= Lines.Last;
        }))
      Loop.Regions.push_back(Lines);
  }
}

} // namespace

Description describe(Ledger &TheLedger, Function &F, Naming &Names,
                     const Hazards &Risks, StringRef WhyUncounted) {
  if (WhyUncounted.empty())
    insertPreheaders(F);
  transfer(TheLedger, {&F}, {});
  TheLedger.unlabel(F);
  ShadowCFG &CFG = *TheLedger.stateOf(F)->CFG;
  Analyses A(F);
  if (!TheLedger.stateOf(F)->HasVersions)
    discoverVersions(TheLedger, F, A);
  CountingCalls Calls = findCountingCalls(TheLedger, CFG);
  Partition Split(TheLedger, CFG, A);
  std::vector<PartSummary> Summaries = summarizeAndTag(CFG, Split);
  std::optional<Counts> Counted;
  if (WhyUncounted.empty())
    Counted.emplace(TheLedger, CFG, A, Calls);

  Description Result;
  facts::Function &Facts = Result.Facts;
  for (const Partition::Copy &Copy : Split.Copies) {
    facts::Loop Named =
        Names.name(*Copy.Loop, TheLedger[Copy.TrackedLoops.front()].Function,
                   Copy.InlinedAt, Facts);
    Named.Parent = Copy.Parent;
    Named.WhyUncounted = WhyUncounted;
    if (Counted)
      Counted->countLoop(Copy, Named);
    Facts.Loops.push_back(std::move(Named));
  }

  for (auto [Index, Part, Sum] : enumerate(Split.Parts, Summaries)) {
    facts::Loop &Loop = Facts.Loops[Part.Copy];
    const VersionNotes *Notes =
        Part.Version ? &*TheLedger[*Part.Version].Version : nullptr;
    if (Part.Cycle)
      Result.Cycles.push_back(
          {Part.Cycle->getHeader(), Part.Copy, Loop.Versions.size()});
    facts::Version &Version = Loop.Versions.emplace_back(
        staticFacts(Part, format::FirstVersionTag + Index, Notes, Sum));
    if (Counted)
      Counted->countVersion(Part, Sum, Version);
    Position Begin = Split.Copies[Part.Copy].Loop->Begin;
    if (Part.works())
      addStreams(Notes->Streams, Begin, Names, Facts, Version);
    auto IsLeftover = [&](unsigned Number) {
      return isLeftover(Split.Parts[Number].Kind);
    };
    if (!IsLeftover(Index) || all_of(Split.Copies[Part.Copy].Parts, IsLeftover))
      addRemarks(reasonsFor(Version, Notes, Begin), Names, Facts, Loop);
    addInlinedRegions(Sum, Names, Facts, Loop);
  }

  Facts.Symbol = F.getName();
  Facts.TargetCPU = F.getFnAttribute("target-cpu").getValueAsString();
  Facts.TargetVectorBits = targetVectorBits(F);
  Facts.Flags = mathFlagsOf(F);
  if (Counted) {
    Facts.NumCounters = Counted->placement().size();
    Result.Counters = Counted->placement().install(Risks);
    Facts.Steps = Counted->placement().steps();
  }
  for (IntrinsicInst *Pin : findPins(F))
    Pin->eraseFromParent();
  return Result;
}

} // namespace loopreport
