//===- Census.cpp - The versions of each loop before vectorizing ----------===//

#include "passes/versions/Census.h"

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
  LoopStreams Streams = classifyStreams(L, A, Works);
  Notes.Streams = Streams.Counts;
  for (const StridedStream &Each : Streams.Strided) {
    const SourceLoop *Outer = Each.UnitIn ? SourceOf(Each.UnitIn) : nullptr;
    Notes.Strided.push_back({Each.Facts, callChain(Each.First->getDebugLoc()),
                             Outer == SourceOf(&L) ? nullptr : Outer});
  }
  for (const BasicBlock *Block : L.blocks())
    if (A.LI.getLoopFor(Block) == &L)
      Notes.WrittenAsVectors |= any_of(
          *Block, [&](const Instruction &I) { return Works.of(I).Lanes > 1; });
  return Notes;
}

} // namespace

DenseMap<const Loop *, AccountId> takeCensus(Ledger &Books, Function &F,
                                             Analyses &A) {
  Page &Filed = *Books.page(F);
  Sheet &S = *Filed.Current;
  LoopOwners Owners(Books, S, A.LI);
  WorkAnalysis Works(F);

  std::map<std::pair<AccountId, const Loop *>, AccountId> Versions;
  auto Open = [&](AccountId Of, VersionNotes Notes) {
    Account Fresh = Books[Of];
    Notes.Of = Of;
    Fresh.Version = std::move(Notes);
    return S.Accounts.emplace_back(Books.open(std::move(Fresh)));
  };
  auto SourceOf = [&](const Loop *L) {
    std::optional<AccountId> Owner = Owners.owner(L);
    return Owner ? Books[*Owner].Loop : nullptr;
  };
  // A loop that was vectorized or unrolled before the link has its versions.
  std::set<AccountId> Listed;
  for (AccountId Id : S.Accounts)
    if (std::optional<VersionNotes> &Notes = Books[Id].Version) {
      Listed.insert(Notes->Of);
      if (Books[Id].Deleted && Notes->Kind == VersionKind::Scalar)
        Notes->Kind = VersionKind::Deleted;
    }
  DenseMap<const Loop *, AccountId> ByLoop;
  std::set<AccountId> Looping;
  for (Loop *L : A.LI.getLoopsInPreorder()) {
    std::optional<AccountId> Owner = Owners.owner(L);
    if (!Owner)
      continue;
    if (Listed.contains(*Owner)) {
      for (AccountId Id : accountsIn(S, *L))
        if (std::optional<VersionNotes> &Notes = Books[Id].Version;
            Notes && Notes->Of == *Owner &&
            is_contained({VersionKind::Scalar, VersionKind::Deleted},
                         Notes->Kind)) {
          Notes->Kind = VersionKind::Scalar;
          ByLoop[L] = Id;
        }
      continue;
    }
    // A `continue` can make a nest of one source loop.
    const Loop *Whole =
        Owners.loopAt({*S.firstNode(L->getHeader()), {}}, *Owner);
    if (Whole == L)
      Versions[{*Owner, L}] = Open(*Owner, notesOn(*L, A, Works, SourceOf));
    ByLoop[L] = Versions[{*Owner, Whole}];
    Looping.insert(*Owner);
  }

  Sheet::forEachPlace(S, [&](Sheet::Place Where, Events &Here) {
    for (const auto &[Id, Value] : Events(Here)) {
      if (Value.Iterations == 0 || !Books[Id].isLoop() || Listed.contains(Id))
        continue;
      const Loop *L = Owners.loopAt(Where, Id);
      auto [Version, Fresh] = Versions.try_emplace({Id, L});
      if (Fresh) {
        VersionNotes Notes;
        Notes.Kind = Books[Id].Deleted      ? VersionKind::Deleted
                     : Looping.contains(Id) ? VersionKind::Peeled
                                            : VersionKind::Unrolled;
        Version->second = Open(Id, std::move(Notes));
      }
      // It may share its header with the loop around it, be irreducible, or
      // repeat by being called again.
      VersionKind &Kind = Books[Version->second].Version->Kind;
      if (Kind == VersionKind::Unrolled && Value.TakesStart &&
          (repeatsWithinEntry(S, Where, Id) || openmp::isUntiedTask(F)))
        Kind = VersionKind::Scalar;
      Here.set(Version->second, Effect::tally(Value.Iterations));
      if (Value.Doubt)
        Here.append(Version->second, Effect::doubt());
    }
  });
  for (AccountId Id : S.Accounts)
    if (std::optional<CountingCall> &Call = Books[Id].Call)
      for (const auto &[Of, Value] : Events(Call->Each))
        if (auto Version = Versions.find({Of, nullptr});
            Version != Versions.end())
          Call->Each.set(Version->second, Effect::tally(Value.Iterations));
  settleEntries(S);
  Filed.HasVersions = true;
  return ByLoop;
}

} // namespace loopreport
