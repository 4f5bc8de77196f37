//===- VersionDiscovery.cpp - The versions of each loop -------------------===//

#include "passes/versions/VersionDiscovery.h"

#include "passes/analysis/Paths.h"
#include "passes/analysis/Strides.h"
#include "passes/ledger/Cycles.h"
#include "passes/ledger/Entries.h"
#include "passes/source/OpenMPShape.h"

using namespace llvm;

namespace loopreport {
namespace {

using facts::VersionKind;

VersionNotes notesOn(Loop &L, Analyses &A, const WorkAnalysis &Works,
                     function_ref<const SourceLoop *(const Loop *)> SourceOf) {
  VersionNotes Notes;
  Notes.Innermost = L.isInnermost();
  Notes.Paths = countPaths(L, A.LI);
  auto EnclosingSource = [&](const Loop *Outer) {
    const SourceLoop *Source = SourceOf(Outer);
    return Source && Source != SourceOf(&L) ? std::optional(Source)
                                            : std::nullopt;
  };
  for (const IRStream &Stream : classifyStreams(L, A, Works))
    Notes.Streams.push_back(Stream.translate(
        callChain(Stream.Where->getDebugLoc()), EnclosingSource));
  for (const BasicBlock *Block : L.blocks())
    if (A.LI.getLoopFor(Block) == &L)
      Notes.WrittenAsVectors |= any_of(
          *Block, [&](const Instruction &I) { return Works.of(I).Lanes > 1; });
  return Notes;
}

} // namespace

DenseMap<const Loop *, TrackedId> discoverVersions(Ledger &TheLedger,
                                                   Function &F, Analyses &A) {
  FunctionState &State = *TheLedger.stateOf(F);
  assert(!State.HasVersions && "a function's versions are listed once");
  ShadowCFG &CFG = *State.CFG;
  LoopOwners Owners(TheLedger, CFG, A.LI);
  WorkAnalysis Works(F);

  std::map<std::pair<TrackedId, const Loop *>, TrackedId> Versions;
  auto Open = [&](TrackedId Parent, VersionNotes Notes) {
    TrackedLoop Tracked = TheLedger[Parent];
    Notes.Parent = Parent;
    Tracked.Version = std::move(Notes);
    return CFG.TrackedLoops.emplace_back(TheLedger.add(std::move(Tracked)));
  };
  auto SourceOf = [&](const Loop *L) {
    std::optional<TrackedId> Owner = Owners.owner(L);
    return Owner ? TheLedger[*Owner].Loop : nullptr;
  };
  // A loop that was vectorized or unrolled before the link has its versions.
  std::set<TrackedId> Listed;
  for (TrackedId Id : CFG.TrackedLoops)
    if (std::optional<VersionNotes> &Notes = TheLedger[Id].Version) {
      Listed.insert(Notes->Parent);
      if (TheLedger[Id].Deleted && Notes->Kind == VersionKind::Scalar)
        Notes->Kind = VersionKind::Deleted;
    }
  DenseMap<const Loop *, TrackedId> ByLoop;
  std::set<TrackedId> Looping;
  for (Loop *L : A.LI.getLoopsInPreorder()) {
    std::optional<TrackedId> Owner = Owners.owner(L);
    if (!Owner)
      continue;
    if (Listed.contains(*Owner)) {
      for (TrackedId Id : trackedLoopsIn(CFG, *L))
        if (std::optional<VersionNotes> &Notes = TheLedger[Id].Version;
            Notes && Notes->Parent == *Owner &&
            is_contained({VersionKind::Scalar, VersionKind::Deleted},
                         Notes->Kind)) {
          Notes->Kind = VersionKind::Scalar;
          ByLoop[L] = Id;
        }
      continue;
    }
    // A `continue` can make a nest of one source loop.
    const Loop *Whole =
        Owners.loopAt({*CFG.firstNode(L->getHeader()), {}}, *Owner);
    if (Whole == L)
      Versions[{*Owner, L}] = Open(*Owner, notesOn(*L, A, Works, SourceOf));
    ByLoop[L] = Versions[{*Owner, Whole}];
    Looping.insert(*Owner);
  }

  ShadowCFG::forEachPlace(CFG, [&](ShadowCFG::Place Where, Events &Effects) {
    for (const auto &[Id, Value] : Events(Effects)) {
      if (Value.Iterations == 0 || !TheLedger[Id].isLoop() ||
          Listed.contains(Id))
        continue;
      const Loop *L = Owners.loopAt(Where, Id);
      auto [Version, Fresh] = Versions.try_emplace({Id, L});
      if (Fresh) {
        VersionNotes Notes;
        Notes.Kind = TheLedger[Id].Deleted  ? VersionKind::Deleted
                     : Looping.contains(Id) ? VersionKind::Peeled
                                            : VersionKind::Unrolled;
        Version->second = Open(Id, std::move(Notes));
      }
      // Code outside an IR loop of its own need not be unrolled. The loop may
      // share its header with the loop around it, be irreducible, or repeat by
      // being called again.
      VersionKind &Kind = TheLedger[Version->second].Version->Kind;
      if (Kind == VersionKind::Unrolled && Value.TakesStart &&
          (repeatsWithinEntry(CFG, Where, Id) || openmp::isUntiedTask(F)))
        Kind = VersionKind::Scalar;
      Effects.set(Version->second, Effect::iterations(Value.Iterations));
      if (Value.Inexact)
        Effects.append(Version->second, Effect::inexact());
    }
  });
  for (TrackedId Id : CFG.TrackedLoops)
    if (std::optional<CountingCall> &Call = TheLedger[Id].Call)
      for (const auto &[Parent, Value] : Events(Call->Trip))
        if (auto Version = Versions.find({Parent, nullptr});
            Version != Versions.end())
          Call->Trip.set(Version->second, Effect::iterations(Value.Iterations));
  settleEntries(CFG);
  State.HasVersions = true;
  return ByLoop;
}

} // namespace loopreport
