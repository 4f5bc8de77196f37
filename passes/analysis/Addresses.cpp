//===- Addresses.cpp - Addresses by iteration number ----------------------===//
//
// Strides describe the source, so they should not depend on what the optimizer
// could prove. Unlike ScalarEvolution, this takes it that indices do not wrap,
// and that a variable in memory changes only where the loop stores to it.
//
//===----------------------------------------------------------------------===//

#include "passes/analysis/Addresses.h"

#include "llvm/ADT/SetVector.h"

#include <map>

using namespace llvm;

namespace loopreport {
namespace {

bool isRegular(const SCEV *Address, const Loop &L, ScalarEvolution &SE) {
  return SE.isLoopInvariant(Address, &L) || steppingIn(Address, L);
}

/// A part of \p Address that each iteration picks anew from several values.
Instruction *findChoice(const SCEV *Address, const Loop &L,
                        const LoopInfo &LI) {
  Instruction *Choice = nullptr;
  SCEVExprContains(Address, [&](const SCEV *Part) {
    const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
    auto *I = Leaf ? dyn_cast<Instruction>(Leaf->getValue()) : nullptr;
    if (I && LI.getLoopFor(I->getParent()) == &L &&
        (isa<SelectInst>(I) ||
         (isa<PHINode>(I) && I->getParent() != L.getHeader())))
      Choice = I;
    return Choice != nullptr;
  });
  return Choice;
}

} // namespace

/// Rewrites an address as an affine function of the loop's iteration number.
class Addresses::Linearizer : public SCEVRewriteVisitor<Linearizer> {
public:
  Linearizer(const Loop &L, Analyses &A)
      : SCEVRewriteVisitor(A.SE), L(L), DT(A.DT) {
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block)
        if (auto *Store = dyn_cast<StoreInst>(&I))
          Stores[SE.getSCEV(Store->getPointerOperand())].push_back(Store);
  }

  const SCEV *visitUnknown(const SCEVUnknown *Leaf) {
    if (auto *Phi = dyn_cast<PHINode>(Leaf->getValue())) {
      if (const SCEV *Variable = reloaded(*Phi, Leaf))
        return Variable;
      return Phi->getParent() == L.getHeader() ? carried(*Phi, Leaf)
                                               : merged(*Phi, Leaf);
    }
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
    if (!steppingIn(E, L))
      return E;
    return recurrence(E->getStart(), E->getOperand(1));
  }

private:
  const SCEV *recurrence(const SCEV *Start, const SCEV *Step) {
    return SE.getAddRecExpr(Start, Step, &L, SCEV::FlagAnyWrap);
  }

  /// The optimizer may keep a variable in a register, and load it again after
  /// each call or store that might change it. Null unless \p Phi is such a
  /// register.
  const SCEV *reloaded(PHINode &Phi, const SCEV *Leaf) {
    constexpr size_t MostPhis = 16;
    if (!L.contains(&Phi))
      return nullptr;
    SmallSetVector<PHINode *, 4> Phis;
    Phis.insert(&Phi);
    const SCEV *Address = nullptr;
    for (size_t Index = 0; Index < Phis.size(); ++Index)
      for (Use &Incoming : Phis[Index]->incoming_values()) {
        if (!L.contains(Phis[Index]->getIncomingBlock(Incoming)))
          continue;
        auto *Source = dyn_cast<Instruction>(Incoming);
        if (!Source || !L.contains(Source) || Phis.size() > MostPhis)
          return nullptr;
        if (auto *Earlier = dyn_cast<PHINode>(Source)) {
          Phis.insert(Earlier);
          continue;
        }
        auto *Load = dyn_cast<LoadInst>(Source);
        const SCEV *Loaded =
            Load ? SE.getSCEV(Load->getPointerOperand()) : nullptr;
        if (!Loaded || (Address && Address != Loaded))
          return nullptr;
        Address = Loaded;
      }
    return Address && SE.isLoopInvariant(Address, &L) &&
                   !Stores.contains(Address)
               ? standIn(Address, Leaf)
               : nullptr;
  }

  /// The optimizer may compute `I + 1` anew in each branch.
  const SCEV *merged(const PHINode &Phi, const SCEV *Leaf) {
    auto Options = map_range(Phi.incoming_values(), [&](Value *Incoming) {
      return SE.getSCEV(Incoming);
    });
    return L.contains(&Phi) && Phi.getNumIncomingValues() > 1 &&
                   all_equal(to_vector(Options)) && *Options.begin() != Leaf
               ? visit(*Options.begin())
               : Leaf;
  }

  /// A variable that is stepped, or that lags behind one: `Last = I` makes it
  /// `I - 1` in all but the first iteration.
  const SCEV *carried(const PHINode &Phi, const SCEV *Leaf) {
    if (!L.getLoopLatch() || !L.getLoopPredecessor() || Open.size() > MostLag ||
        !Open.insert(Leaf).second)
      return Leaf;
    auto From = [&](const BasicBlock *Block) {
      return SE.getSCEV(Phi.getIncomingValueForBlock(Block));
    };
    auto Remembered = RewriteResults;
    const SCEV *Next = visit(From(L.getLoopLatch()));
    RewriteResults = std::move(Remembered);
    Open.erase(Leaf);
    if (const auto *Leader = steppingIn(Next, L)) {
      const SCEV *Step = Leader->getOperand(1);
      return recurrence(SE.getMinusSCEV(Leader->getStart(), Step), Step);
    }
    const SCEV *Step = SE.getMinusSCEV(Next, Leaf);
    if (isa<SCEVCouldNotCompute>(Step) || !SE.isLoopInvariant(Step, &L))
      return Leaf;
    return recurrence(From(L.getLoopPredecessor()), Step);
  }

  const SCEV *widen(const SCEV *Narrow, Type *Wide) {
    // An index masked to a few bits is meant to wrap.
    if (!is_contained<uint64_t>({8, 16, 32, 64},
                                SE.getTypeSizeInBits(Narrow->getType())) &&
        !SE.isLoopInvariant(Narrow, &L))
      return SE.getZeroExtendExpr(Narrow, Wide);
    if (const auto *Moving = steppingIn(Narrow, L))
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

  /// How many iterations a variable may lag behind another. The analysis of
  /// variables that feed each other takes time exponential in this limit.
  static constexpr unsigned MostLag = 3;
  const Loop &L;
  const DominatorTree &DT;
  DenseMap<const SCEV *, SmallVector<StoreInst *, 1>> Stores;
  SmallPtrSet<const SCEV *, 4> Open;
  std::map<std::pair<const SCEV *, Type *>, std::unique_ptr<GlobalVariable>>
      StandIns;
};

Addresses::Addresses(const Loop &L, Analyses &A)
    : L(L), A(A), Linear(std::make_unique<Linearizer>(L, A)) {}

Addresses::~Addresses() = default;

SmallVector<const SCEV *> Addresses::of(Value &Pointer) {
  const SCEV *Whole = Linear->visit(A.SE.getSCEV(&Pointer));
  SmallVector<const SCEV *> Regular;
  SmallVector<const SCEV *> Open{Whole};
  unsigned Budget = 16;
  while (!Open.empty()) {
    const SCEV *Address = Open.pop_back_val();
    if (isRegular(Address, L, A.SE)) {
      Regular.push_back(Address);
      continue;
    }
    Instruction *Choice = findChoice(Address, L, A.LI);
    if (!Choice || Budget-- == 0)
      return {Whole};
    for (Value *Option :
         drop_begin(Choice->operands(), isa<SelectInst>(Choice) ? 1 : 0)) {
      ValueToSCEVMapTy Picked{{Choice, A.SE.getSCEV(Option)}};
      Open.push_back(
          Linear->visit(SCEVParameterRewriter::rewrite(Address, A.SE, Picked)));
    }
  }
  return Regular;
}

} // namespace loopreport
