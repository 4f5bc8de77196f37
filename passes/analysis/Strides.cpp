//===- Strides.cpp - How a loop steps through memory ----------------------===//
//
// Strides describe the source, so they should not depend on what the optimizer
// could prove. Unlike ScalarEvolution, this takes it that indices do not wrap,
// and that a variable in memory changes only where the loop stores to it.
//
//===----------------------------------------------------------------------===//

#include "passes/analysis/Strides.h"

#include "llvm/ADT/MapVector.h"

#include <map>

using namespace llvm;

namespace loopreport {
namespace {

constexpr int64_t CacheLine = 64;

/// Rewrites an address as an affine function of the loop's iteration number.
class Linearizer : public SCEVRewriteVisitor<Linearizer> {
public:
  Linearizer(const Loop &L, Analyses &A)
      : SCEVRewriteVisitor(A.SE), L(L), DT(A.DT) {
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block)
        if (auto *Store = dyn_cast<StoreInst>(&I))
          Stores[SE.getSCEV(Store->getPointerOperand())].push_back(Store);
  }

  const SCEV *visitUnknown(const SCEVUnknown *Leaf) {
    auto *Load = dyn_cast<LoadInst>(Leaf->getValue());
    if (!Load || !L.contains(Load))
      return Leaf;
    const SCEV *Written = SE.getSCEV(Load->getPointerOperand());
    const SCEV *Address = visit(Written);
    if (!SE.isLoopInvariant(Address, &L))
      return Leaf;
    auto Changes = Stores.find(Written);
    if (Changes == Stores.end())
      return standIn(Address, Leaf);
    if (Changes->second.size() != 1 || !runsEachTrip(*Changes->second.front()))
      return Leaf;

    // The variable is either recomputed in each iteration or stepped.
    const SCEV *Initial = standIn(Address, Leaf);
    if (!Open.insert(Written).second)
      return Initial;
    Value *Stored = Changes->second.front()->getValueOperand();
    const SCEV *Next = Leaf;
    if (Stored->getType() == Load->getType()) {
      // Results that rest on the open variable must not be remembered.
      auto Remembered = RewriteResults;
      Next = visit(SE.getSCEV(Stored));
      RewriteResults = std::move(Remembered);
    }
    Open.erase(Written);
    auto RestsOnItself = [&](const SCEV *Whole) {
      return SCEVExprContains(Whole,
                              [&](const SCEV *S) { return S == Initial; });
    };
    if (!RestsOnItself(Next))
      return Next;
    const SCEV *Step = SE.getMinusSCEV(Next, Initial);
    if (isa<SCEVCouldNotCompute>(Step) || RestsOnItself(Step) ||
        !SE.isLoopInvariant(Step, &L))
      return Leaf;
    return recurrence(Initial, Step);
  }

  const SCEV *visitZeroExtendExpr(const SCEVZeroExtendExpr *E) {
    return widen(visit(E->getOperand()), E->getType());
  }
  const SCEV *visitSignExtendExpr(const SCEVSignExtendExpr *E) {
    return widen(visit(E->getOperand()), E->getType());
  }
  const SCEV *visitAddRecExpr(const SCEVAddRecExpr *E) {
    if (E->getLoop() != &L || !E->isAffine())
      return E;
    return recurrence(E->getStart(), E->getOperand(1));
  }

private:
  const SCEV *recurrence(const SCEV *Start, const SCEV *Step) {
    return SE.getAddRecExpr(Start, Step, &L, SCEV::FlagAnyWrap);
  }

  const SCEV *widen(const SCEV *Narrow, Type *Wide) {
    // An index masked to a few bits is meant to wrap.
    if (!is_contained<uint64_t>({8, 16, 32, 64},
                                SE.getTypeSizeInBits(Narrow->getType())) &&
        !SE.isLoopInvariant(Narrow, &L))
      return SE.getZeroExtendExpr(Narrow, Wide);
    const auto *Moving = dyn_cast<SCEVAddRecExpr>(Narrow);
    if (Moving && Moving->getLoop() == &L && Moving->isAffine())
      return recurrence(widen(Moving->getStart(), Wide),
                        widen(Moving->getOperand(1), Wide));
    if (const auto *Sum = dyn_cast<SCEVAddExpr>(Narrow)) {
      SmallVector<const SCEV *> Terms;
      for (const SCEV *Term : Sum->operands())
        Terms.push_back(widen(Term, Wide));
      return SE.getAddExpr(Terms);
    }
    return SE.getSignExtendExpr(Narrow, Wide);
  }

  /// An invariant for "what is at \p Address when the loop starts".
  const SCEV *standIn(const SCEV *Address, const SCEV *Like) {
    Type *Loaded = Like->getType();
    std::unique_ptr<GlobalVariable> &Symbol = StandIns[{Address, Loaded}];
    if (!Symbol)
      Symbol = std::make_unique<GlobalVariable>(
          Type::getInt8Ty(SE.getContext()), /*isConstant=*/false,
          GlobalValue::ExternalLinkage, nullptr, Twine(StandIns.size()),
          GlobalValue::NotThreadLocal,
          Loaded->isPointerTy() ? Loaded->getPointerAddressSpace() : 0);
    const SCEV *Pointer = SE.getUnknown(Symbol.get());
    return Loaded->isPointerTy() ? Pointer
                                 : SE.getPtrToIntExpr(Pointer, Loaded);
  }

  bool runsEachTrip(const Instruction &I) const {
    return none_of(L, [&](const Loop *Inner) { return Inner->contains(&I); }) &&
           all_of(predecessors(L.getHeader()), [&](const BasicBlock *From) {
             return !L.contains(From) || DT.dominates(I.getParent(), From);
           });
  }

  const Loop &L;
  const DominatorTree &DT;
  DenseMap<const SCEV *, SmallVector<StoreInst *, 1>> Stores;
  SmallPtrSet<const SCEV *, 4> Open;
  std::map<std::pair<const SCEV *, Type *>, std::unique_ptr<GlobalVariable>>
      StandIns;
};

/// Splits \p Address into a constant and the rest.
std::pair<const SCEV *, int64_t> splitOffset(const SCEV *Address,
                                             ScalarEvolution &SE) {
  if (const auto *Moving = dyn_cast<SCEVAddRecExpr>(Address)) {
    SmallVector<const SCEV *> Operands(Moving->operands());
    auto [Rest, Offset] = splitOffset(Operands.front(), SE);
    Operands.front() = Rest;
    return {SE.getAddRecExpr(Operands, Moving->getLoop(), SCEV::FlagAnyWrap),
            Offset};
  }
  const auto *Sum = dyn_cast<SCEVAddExpr>(Address);
  const auto *Offset =
      Sum ? dyn_cast<SCEVConstant>(Sum->getOperand(0)) : nullptr;
  if (!Offset)
    return {Address, 0};
  SmallVector<const SCEV *> Rest(drop_begin(Sum->operands()));
  return {SE.getAddExpr(Rest), Offset->getAPInt().getSExtValue()};
}

/// The most bytes accessed at each offset.
using Extents = std::map<int64_t, int64_t>;

/// Whether stepping by \p Step leaves no byte between the accesses untouched.
bool coversStep(const Extents &Stream, int64_t Step) {
  Extents Folded;
  for (auto [Offset, Bytes] : Stream) {
    int64_t &Longest = Folded[(Offset - Stream.begin()->first) % Step];
    Longest = std::max(Longest, Bytes);
  }
  int64_t Covered = 0;
  for (auto [Offset, Bytes] : Folded)
    if (Offset <= Covered)
      Covered = std::max(Covered, Offset + Bytes);
  return Covered >= Step;
}

void countStreams(const SCEV *Base, const Extents &Accesses, const Loop &L,
                  ScalarEvolution &SE, facts::Strides &Counts) {
  const auto *Moving = dyn_cast<SCEVAddRecExpr>(Base);
  bool Regular = Moving && Moving->getLoop() == &L && Moving->isAffine();
  const auto *Known =
      Regular ? dyn_cast<SCEVConstant>(Moving->getOperand(1)) : nullptr;
  auto Step = static_cast<int64_t>(
      Known ? Known->getAPInt().abs().getLimitedValue(INT64_MAX) : 0);
  auto Count = [&](const Extents &Stream) {
    if (Known)
      ++(coversStep(Stream, Step) ? Counts.Unit : Counts.Constant);
    else if (Regular)
      ++Counts.Unknown;
    else
      ++(SE.isLoopInvariant(Base, &L) ? Counts.Invariant : Counts.Indirect);
  };
  Extents Stream;
  for (auto [Offset, Bytes] : Accesses) {
    if (!Stream.empty() &&
        Offset - Stream.rbegin()->first > std::max(Step, CacheLine))
      Count(std::exchange(Stream, {}));
    Stream[Offset] = Bytes;
  }
  Count(Stream);
}

} // namespace

facts::Strides classifyStreams(const Loop &L, Analyses &A,
                               const WorkAnalysis &Works) {
  facts::Strides Counts;
  Linearizer Linear(L, A);
  MapVector<const SCEV *, Extents> ByBase;
  for (const BasicBlock *Block : L.blocks()) {
    if (A.LI.getLoopFor(Block) != &L)
      continue;
    for (const Instruction &I : *Block)
      for (const Access &Moved : Works.accesses(I)) {
        if (Moved.Scattered) {
          ++Counts.Indirect;
          continue;
        }
        auto [Base, Offset] =
            splitOffset(Linear.visit(A.SE.getSCEV(Moved.Address)), A.SE);
        int64_t &Longest = ByBase[Base][Offset];
        Longest = std::max(Longest, static_cast<int64_t>(Moved.Bytes));
      }
  }
  for (const auto &[Base, Accesses] : ByBase)
    countStreams(Base, Accesses, L, A.SE, Counts);
  return Counts;
}

} // namespace loopreport
