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

bool Partition::Part::works() const {
  return Kind != VersionKind::Unrolled && Kind != VersionKind::Deleted &&
         Kind != VersionKind::LibraryCall;
}

Partition::Partition(const Ledger &Books, const Sheet &S, Analyses &A)
    : Books(Books), S(S), A(A) {
  listCopies();
  listParts();
  nameLeftovers();
  findLibraryCalls();
}

void Partition::listCopies() {
  // Accounts are opened from the outside in, callers before callees.
  SmallVector<AccountId> Loops;
  copy_if(S.Accounts, std::back_inserter(Loops),
          [&](AccountId Id) { return Books[Id].isLoop(); });
  sort(Loops, [&](AccountId X, AccountId Y) {
    return std::pair(Books[X].InlinedAt.size(), X) <
           std::pair(Books[Y].InlinedAt.size(), Y);
  });
  for (AccountId Id : Loops) {
    const Account &Of = Books[Id];
    auto [Index, Fresh] =
        CopyIndex.try_emplace({Of.Loop, Of.InlinedAt}, Copies.size());
    if (Fresh) {
      Copies.push_back({Of.Loop, Of.InlinedAt, {}, std::nullopt});
      SmallVector<unsigned> Around =
          copiesAround(Of.Loop->Parent, Of.InlinedAt);
      if (!Around.empty())
        Copies.back().Parent = Around.front();
    }
    Copies[Index->second].Accounts.push_back(Id);
    CopyOfAccount[Id] = Index->second;
  }
}

void Partition::listParts() {
  LoopOwners Owners(Books, S, A.LI);
  std::map<std::pair<AccountId, const Loop *>, unsigned> Index;
  Sheet::forEachPlace(S, [&](Sheet::Place Where, const Events &Here) {
    for (const auto &[Id, Value] : Here) {
      const std::optional<VersionNotes> &Notes = Books[Id].Version;
      if (!Notes || Value.Iterations == 0)
        continue;
      const Loop *Cycle = Owners.loopAt(Where, Notes->Of);
      auto [Found, Fresh] = Index.try_emplace({Id, Cycle}, Parts.size());
      if (Fresh)
        Parts.push_back(
            {CopyOfAccount[Notes->Of], Notes->Kind, Id, Cycle, {}, 0});
      Part &Here = Parts[Found->second];
      Here.Iterations[Where] = Value.Iterations;
      if (!Cycle ||
          (Cycle->contains(S.Nodes[Where.From].block()) &&
           (!Where.To || Cycle->contains(S.Nodes[*Where.To].block()))))
        Here.PerTrip += Value.Iterations;
      if (Cycle)
        CycleParts.try_emplace(Cycle, Found->second);
    }
  });

  std::set<unsigned> HasParts;
  for (const Part &Each : Parts)
    HasParts.insert(Each.Copy);
  for (auto [Number, Each] : enumerate(Copies)) {
    const Account &Of = Books[Each.Accounts.front()];
    if (!HasParts.contains(Number) && !Of.WhyInDoubt.empty())
      Parts.push_back(
          {static_cast<unsigned>(Number),
           Of.Deleted ? VersionKind::Deleted : VersionKind::Unrolled,
           std::nullopt,
           nullptr,
           {},
           0});
  }
}

/// Names what the unroller made of a scalar version after the census.
void Partition::nameLeftovers() {
  DenseMap<AccountId, int64_t> LongestTrip;
  for (const Part &Each : Parts)
    if (Each.Cycle)
      LongestTrip[*Each.Version] =
          std::max(LongestTrip[*Each.Version], Each.PerTrip);

  for (auto [Number, Each] : enumerate(Parts)) {
    if (!Each.Version)
      continue;
    int64_t Longest = LongestTrip.lookup(*Each.Version);
    bool WasLoop = Books[*Each.Version].Version->Paths.has_value();
    if (Each.Kind == VersionKind::Scalar && WasLoop) {
      if (Longest > 1 && (!Each.Cycle || Each.PerTrip < Longest))
        Each.Kind = VersionKind::Remainder;
      else if (!Each.Cycle)
        Each.Kind = Longest == 0 ? VersionKind::Unrolled : VersionKind::Peeled;
    }
    if (!Each.Cycle && Each.works())
      for (Sheet::Place Where : make_first_range(Each.Iterations))
        StraightParts[S.Nodes[Where.To.value_or(Where.From)].block()].push_back(
            Number);
  }
}

/// A memset or memcpy that took the place of a loop's store keeps its position.
void Partition::findLibraryCalls() {
  std::multimap<unsigned, unsigned> PartsOfCopy;
  for (auto [Number, Each] : enumerate(Parts))
    PartsOfCopy.emplace(Each.Copy, Number);
  auto PartFor = [&](unsigned Of) -> std::optional<unsigned> {
    bool Loops = false;
    for (unsigned Number :
         make_second_range(make_range(PartsOfCopy.equal_range(Of)))) {
      Part &Each = Parts[Number];
      if (Each.Kind == VersionKind::Deleted ||
          Each.Kind == VersionKind::LibraryCall) {
        Each.Kind = VersionKind::LibraryCall;
        return Number;
      }
      Loops |= Each.works();
    }
    if (!Loops)
      return std::nullopt;
    PartsOfCopy.emplace(Of, Parts.size());
    Parts.push_back(
        {Of, VersionKind::LibraryCall, std::nullopt, nullptr, {}, 0});
    return Parts.size() - 1;
  };

  for (const Instruction &I : instructions(*A.DT.getRoot()->getParent())) {
    if (!isa<MemIntrinsic>(I) || !S.firstNode(I.getParent()))
      continue;
    std::optional<unsigned> Now = partOf(I);
    for (unsigned Of : copiesAround(I)) {
      if (Now && Parts[*Now].Copy == Of)
        break;
      if (std::optional<unsigned> Found = PartFor(Of)) {
        LibraryCalls[&I] = *Found;
        break;
      }
    }
  }
}

SmallVector<unsigned> Partition::copiesAround(const Instruction &I) const {
  const DILocation *Loc = I.getDebugLoc();
  if (!Loc)
    return {};
  Position Where = Position::of(Loc);
  const SourceLoop *Loop = Books.inventory().loopAt(Where);
  // What the vectorizer adds around a loop gets the position of its keyword.
  if (Loop && Loop->Begin == Where && Loop->End != Where && !I.isTerminator())
    Loop = Loop->Parent;
  return copiesAround(Loop, callChain(Loc->getInlinedAt()));
}

SmallVector<unsigned> Partition::copiesAround(const SourceLoop *Loop,
                                              ArrayRef<Position> Calls) const {
  SmallVector<unsigned> Around;
  while (true) {
    for (; Loop; Loop = Loop->Parent)
      if (auto Found = CopyIndex.find({Loop, Calls.vec()});
          Found != CopyIndex.end())
        Around.push_back(Found->second);
    if (Calls.empty())
      return Around;
    Loop = Books.inventory().loopAt(Calls.front());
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
                                                unsigned Of) const {
  const auto *Reduces = dyn_cast<IntrinsicInst>(&I);
  if (Reduces && Reduces->getCalledFunction()->getName().starts_with(
                     "llvm.vector.reduce."))
    return std::nullopt;
  bool Packed = I.getType()->isVectorTy() ||
                any_of(I.operand_values(), [](const Value *V) {
                  return V->getType()->isVectorTy();
                });
  std::optional<unsigned> Around = cyclePart(I.getParent());
  for (const DomTreeNode *N = A.DT.getNode(I.getParent()); N;
       N = N->getIDom()) {
    const BasicBlock *Block = N->getBlock();
    std::optional<unsigned> Cycle = cyclePart(Block);
    if ((Around && !Parts[*Around].Cycle->contains(Block)) ||
        (Cycle && Parts[*Cycle].Copy == Of))
      break;
    // A vector body and its remainder can end up in one block.
    std::optional<unsigned> Best;
    if (auto Here = StraightParts.find(Block); Here != StraightParts.end())
      for (unsigned Number : Here->second)
        if (Parts[Number].Copy == Of &&
            (!Best || (isVector(Parts[*Best].Kind) != Packed &&
                       isVector(Parts[Number].Kind) == Packed)))
          Best = Number;
    if (Best)
      return Best;
  }
  return std::nullopt;
}

std::optional<unsigned> Partition::partOf(const Instruction &I) const {
  if (auto Found = LibraryCalls.find(&I); Found != LibraryCalls.end())
    return Found->second;
  std::optional<unsigned> Cycle = cyclePart(I.getParent());
  if (StraightParts.empty())
    return Cycle;
  for (unsigned Of : copiesAround(I)) {
    if (Cycle && Parts[*Cycle].Copy == Of)
      break;
    if (std::optional<unsigned> Straight = straightPart(I, Of))
      return Straight;
  }
  return Cycle;
}

} // namespace loopreport
