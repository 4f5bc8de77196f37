//===- Partition.cpp - Which version each instruction is part of ----------===//

#include "passes/versions/Partition.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace loopreport {

using facts::VersionKind;

static bool isVector(VersionKind Kind) {
  return Kind == VersionKind::Vector || Kind == VersionKind::Epilogue;
}

static bool isPacked(const Instruction &I) {
  return I.getType()->isVectorTy() ||
         any_of(I.operand_values(),
                [](const Value *V) { return V->getType()->isVectorTy(); });
}

/// Whether the vectorizer put \p I around \p Loop, to set it up or sum it up.
/// Most such code has the position of the loop's keyword.
static bool isScaffolding(const Instruction &I, const SourceLoop &Loop) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return (Call && Call->getCalledFunction()->getName().starts_with(
                      "llvm.vector.reduce.")) ||
         (positionOf(I.getDebugLoc()) == Loop.Begin && Loop.End != Loop.Begin);
}

bool Partition::Part::works() const {
  return Kind != VersionKind::Unrolled && Kind != VersionKind::Deleted &&
         Kind != VersionKind::LibraryCall;
}

Partition::Partition(const Ledger &TheLedger, const ShadowCFG &CFG, Analyses &A)
    : TheLedger(TheLedger), CFG(CFG), A(A) {
  listCopies();
  listParts();
  nameLeftovers();
  findLibraryCalls();
  findPreheaders();
}

void Partition::listCopies() {
  // Tracked loops are added from the outside in, callers before callees.
  SmallVector<TrackedId> Loops;
  copy_if(CFG.TrackedLoops, std::back_inserter(Loops),
          [&](TrackedId Id) { return TheLedger[Id].isLoop(); });
  sort(Loops, [&](TrackedId X, TrackedId Y) {
    return std::pair(TheLedger[X].InlinedAt.size(), X) <
           std::pair(TheLedger[Y].InlinedAt.size(), Y);
  });
  for (TrackedId Id : Loops) {
    const TrackedLoop &Tracked = TheLedger[Id];
    auto [Index, Fresh] =
        CopyIndex.try_emplace({Tracked.Loop, Tracked.InlinedAt}, Copies.size());
    if (Fresh) {
      Copies.push_back({Tracked.Loop, Tracked.InlinedAt, {}, std::nullopt, {}});
      SmallVector<Around> Outer =
          copiesAround({Tracked.Loop->Parent}, Tracked.InlinedAt);
      if (!Outer.empty())
        Copies.back().Parent = Outer.front().Copy;
    }
    Copies[Index->second].TrackedLoops.push_back(Id);
    CopyOfTracked[Id] = Index->second;
  }
}

void Partition::listParts() {
  LoopOwners Owners(TheLedger, CFG, A.LI);
  std::map<std::pair<TrackedId, const Loop *>, unsigned> Index;
  ShadowCFG::forEachPlace(
      CFG, [&](ShadowCFG::Place Where, const Events &Effects) {
        for (const auto &[Id, Value] : Effects) {
          const std::optional<VersionNotes> &Notes = TheLedger[Id].Version;
          if (!Notes || Value.Iterations == 0)
            continue;
          const Loop *Cycle = Owners.loopAt(Where, Notes->Parent);
          auto [Found, Fresh] = Index.try_emplace({Id, Cycle}, Parts.size());
          if (Fresh)
            addPart(CopyOfTracked[Notes->Parent], Notes->Kind, Id, Cycle);
          Part &Part = Parts[Found->second];
          Part.Iterations[Where] = Value.Iterations;
          if (!Cycle ||
              (Cycle->contains(CFG.Nodes[Where.From].block()) &&
               (!Where.To || Cycle->contains(CFG.Nodes[*Where.To].block()))))
            Part.PerTrip += Value.Iterations;
          if (Cycle)
            CycleParts.try_emplace(Cycle, Found->second);
        }
      });

  for (auto [Number, Copy] : enumerate(Copies))
    if (const TrackedLoop &Tracked = TheLedger[Copy.TrackedLoops.front()];
        Copy.Parts.empty() && !Tracked.WhyInexact.empty())
      addPart(Number,
              Tracked.Deleted ? VersionKind::Deleted : VersionKind::Unrolled);
}

unsigned Partition::addPart(unsigned CopyId, VersionKind Kind,
                            std::optional<TrackedId> Version,
                            const Loop *Cycle) {
  Parts.push_back({CopyId, Kind, Version, Cycle, {}, 0});
  return Copies[CopyId].Parts.emplace_back(Parts.size() - 1);
}

/// Names what the unroller made of a scalar version after discoverVersions().
void Partition::nameLeftovers() {
  DenseMap<TrackedId, int64_t> LongestTrip;
  for (const Part &Part : Parts)
    if (Part.Cycle)
      LongestTrip[*Part.Version] =
          std::max(LongestTrip[*Part.Version], Part.PerTrip);

  for (auto [Number, Part] : enumerate(Parts)) {
    if (!Part.Version)
      continue;
    int64_t Longest = LongestTrip.lookup(*Part.Version);
    bool WasLoop = TheLedger[*Part.Version].Version->Paths.has_value();
    if (Part.Kind == VersionKind::Scalar && WasLoop) {
      if (Longest > 1 && (!Part.Cycle || Part.PerTrip < Longest))
        Part.Kind = VersionKind::Remainder;
      else if (!Part.Cycle)
        Part.Kind = Longest == 0 ? VersionKind::Unrolled : VersionKind::Peeled;
    }
    if (!Part.Cycle && Part.works())
      for (ShadowCFG::Place Where : make_first_range(Part.Iterations))
        StraightParts[CFG.Nodes[Where.To.value_or(Where.From)].block()]
            .push_back(Number);
  }
}

/// A memset or memcpy that took the place of a loop's store keeps its position.
void Partition::findLibraryCalls() {

  auto PartFor = [&](unsigned CopyId) -> std::optional<unsigned> {
    bool Loops = false;
    for (unsigned Number : Copies[CopyId].Parts) {
      Part &Part = Parts[Number];
      if (Part.Kind == VersionKind::Deleted ||
          Part.Kind == VersionKind::LibraryCall) {
        Part.Kind = VersionKind::LibraryCall;
        return Number;
      }
      Loops |= Part.works();
    }
    if (!Loops)
      return std::nullopt;
    return addPart(CopyId, VersionKind::LibraryCall);
  };

  for (const Instruction &I : instructions(*A.DT.getRoot()->getParent())) {
    if (!isa<MemIntrinsic>(I) || !CFG.firstNode(I.getParent()))
      continue;
    std::optional<unsigned> Now = shareOf(I).Work;
    for (Around Enclosing : copiesAround(I)) {
      if (Now && Parts[*Now].Copy == Enclosing.Copy)
        break;
      if (std::optional<unsigned> Found = PartFor(Enclosing.Copy)) {
        LibraryCalls[&I] = *Found;
        break;
      }
    }
  }
}

/// A copy has one preheader in each IR loop around it: the last block that all
/// its iterations there come after, or the block that only leads to that one.
void Partition::findPreheaders() {
  std::map<std::pair<unsigned, const Loop *>, BasicBlock *> Tops;
  for (const Part &Version : Parts)
    for (ShadowCFG::Place Where : make_first_range(Version.Iterations)) {
      BasicBlock *Block =
          Version.Cycle ? Version.Cycle->getHeader()
                        : CFG.Nodes[Where.To.value_or(Where.From)].block();
      if (!Block)
        continue;
      BasicBlock *&Top =
          Tops[{Version.Copy, Version.Cycle ? Version.Cycle->getParentLoop()
                                            : A.LI.getLoopFor(Block)}];
      Top = Top ? A.DT.findNearestCommonDominator(Top, Block) : Block;
    }
  for (auto [Key, Top] : Tops) {
    const DomTreeNode *Above = A.DT.getNode(Top)->getIDom();
    Preheaders[Key.first].push_back(
        Above && Above->getBlock()->getSingleSuccessor() == Top
            ? Above->getBlock()
            : Top);
  }
}

/// Whether \p I also runs when copy \p CopyId is not entered, as its guard
/// does.
bool Partition::bypasses(const Instruction &I, unsigned CopyId) const {
  auto Found = Preheaders.find(CopyId);
  return Found != Preheaders.end() &&
         none_of(Found->second, [&](const BasicBlock *Preheader) {
           return A.DT.dominates(Preheader, I.getParent());
         });
}

SmallVector<Partition::Around>
Partition::copiesAround(const Instruction &I) const {
  const DILocation *Loc = I.getDebugLoc();
  if (!Loc)
    return {};
  return copiesAround(TheLedger.inventory().at(positionOf(Loc)),
                      callChain(Loc->getInlinedAt()));
}

SmallVector<Partition::Around>
Partition::copiesAround(Inventory::Membership Membership,
                        ArrayRef<Position> Calls) const {
  SmallVector<Around> Found;
  while (true) {
    for (; Membership.Loop; Membership = {Membership.Loop->Parent})
      if (auto Index = CopyIndex.find({Membership.Loop, Calls.vec()});
          Index != CopyIndex.end())
        Found.push_back({Index->second, Membership.Leaving});
    if (Calls.empty())
      return Found;
    Membership = TheLedger.inventory().at(Calls.front());
    Calls = Calls.drop_front();
  }
}

std::optional<unsigned> Partition::cyclePart(const BasicBlock *Block) const {
  for (const Loop *L = A.LI.getLoopFor(Block); L; L = L->getParentLoop())
    if (auto Found = CycleParts.find(L); Found != CycleParts.end())
      return Found->second;
  return std::nullopt;
}

std::optional<unsigned> Partition::straightPart(const Instruction &I,
                                                unsigned CopyId) const {
  // Where a vector loop is fully unrolled, its final sum makes up for the adds
  // to zero that went with it.
  if (StraightParts.empty() ||
      (isScaffolding(I, *Copies[CopyId].Loop) &&
       (!isPacked(I) || any_of(Copies[CopyId].Parts, [&](unsigned Number) {
         return Parts[Number].Cycle && isVector(Parts[Number].Kind);
       }))))
    return std::nullopt;
  bool Packed = isPacked(I);
  std::optional<unsigned> Outer = cyclePart(I.getParent());
  for (const DomTreeNode *N = A.DT.getNode(I.getParent()); N;
       N = N->getIDom()) {
    const BasicBlock *Block = N->getBlock();
    std::optional<unsigned> Cycle = cyclePart(Block);
    if ((Outer && !Parts[*Outer].Cycle->contains(Block)) ||
        (Cycle && Parts[*Cycle].Copy == CopyId))
      break;
    // A vector body and its remainder can end up in one block.
    std::optional<unsigned> Best;
    if (auto DenseMapIterator = StraightParts.find(Block);
        DenseMapIterator != StraightParts.end())
      for (unsigned Number : DenseMapIterator->second)
        if (Parts[Number].Copy == CopyId &&
            (!Best || (isVector(Parts[*Best].Kind) != Packed &&
                       isVector(Parts[Number].Kind) == Packed)))
          Best = Number;
    if (Best)
      return Best;
  }
  return std::nullopt;
}

/// The part of copy \p CopyId that \p I leads into or out of, or else any of
/// its parts that has code.
std::optional<unsigned> Partition::nearestPart(const Instruction &I,
                                               unsigned CopyId) const {
  std::optional<unsigned> Any;
  for (unsigned Number : Copies[CopyId].Parts) {
    const Part &Part = Parts[Number];
    if (Part.Cycle && (A.DT.dominates(Part.Cycle->getHeader(), I.getParent()) ||
                       A.DT.dominates(I.getParent(), Part.Cycle->getHeader())))
      return Number;
    if (!Any && Part.works())
      Any = Number;
  }
  return Any;
}

Partition::Share Partition::shareOf(const Instruction &I) const {
  if (auto Found = LibraryCalls.find(&I); Found != LibraryCalls.end())
    return {Found->second, std::nullopt};
  std::optional<unsigned> Cycle = cyclePart(I.getParent());
  SmallVector<Around> Chain = copiesAround(I);
  ArrayRef<Around> Inner = ArrayRef(Chain).take_until([&](Around Enclosing) {
    return Cycle && Enclosing.Copy == Parts[*Cycle].Copy;
  });
  // Code from elsewhere that was moved into a loop is that loop's.
  if (Cycle && Inner.size() == Chain.size())
    return {Cycle, Cycle};

  std::optional<unsigned> Time;
  for (Around Enclosing : Inner) {
    std::optional<unsigned> Work = straightPart(I, Enclosing.Copy);
    if (!Work && Enclosing.Leaving)
      Work = nearestPart(I, Enclosing.Copy);
    if (Work)
      return {Time ? Time : Work, Work};
    if (!Time && !bypasses(I, Enclosing.Copy))
      Time = nearestPart(I, Enclosing.Copy);
    // A vector loop's final sum is no work of its body, nor of the one around
    // it.
    if (isPacked(I) &&
        any_of(Copies[Enclosing.Copy].Parts,
               [&](unsigned Number) { return isVector(Parts[Number].Kind); }))
      return {Time ? Time : Cycle, std::nullopt};
  }
  return {Time ? Time : Cycle, Cycle};
}

} // namespace loopreport
