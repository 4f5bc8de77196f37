//===- Strides.cpp - How a loop steps through memory ----------------------===//
//
// Strides describe the source, so they should not depend on what the optimizer
// could prove. Unlike ScalarEvolution, this takes it that indices do not wrap,
// and that a variable in memory changes only where the loop stores to it.
//
//===----------------------------------------------------------------------===//

#include "passes/analysis/Strides.h"

#include "passes/facts/Extents.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IntrinsicInst.h"

#include <map>

using namespace llvm;

namespace loopreport {
namespace {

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

/// The accesses at one offset from a base.
struct Extent {
  /// The most that one of them moves.
  int64_t Bytes = 0;
  const Instruction *First = nullptr;
  bool Stores = false;
};
using Extents = std::map<int64_t, Extent>;

/// What an expression gains in an iteration of an enclosing loop while the
/// loops inside that one stand still.
class OuterStep {
public:
  OuterStep(const Loop &Outer, ScalarEvolution &SE) : Outer(Outer), SE(SE) {}

  /// Absent unless it is a small constant.
  std::optional<int64_t> of(const SCEV *S) {
    if (SE.isLoopInvariant(S, &Outer))
      return 0;
    if (Budget == 0)
      return std::nullopt;
    --Budget;
    if (const auto *Cast = dyn_cast<SCEVCastExpr>(S))
      return of(Cast->getOperand());
    if (const auto *Moving = dyn_cast<SCEVAddRecExpr>(S)) {
      const SCEV *Step = Moving->getStepRecurrence(SE);
      if (Moving->getLoop() == &Outer)
        return small(Step);
      return of(Step) == 0 ? of(Moving->getStart()) : std::nullopt;
    }
    if (const auto *Leaf = dyn_cast<SCEVUnknown>(S)) {
      auto *Load = dyn_cast<LoadInst>(Leaf->getValue());
      if (Load && of(SE.getSCEV(Load->getPointerOperand())) == 0)
        return 0;
      return std::nullopt;
    }
    int64_t Sum = 0;
    bool Still = true;
    for (const SCEV *Operand : S->operands()) {
      std::optional<int64_t> Step = of(Operand);
      if (!Step || !isInt<MostBits>(*Step))
        return std::nullopt;
      Sum += *Step;
      Still &= *Step == 0;
    }
    if (Still || isa<SCEVAddExpr>(S))
      return Sum;
    if (isa<SCEVMulExpr>(S) && S->operands().size() == 2)
      if (std::optional<int64_t> Factor = small(S->operands().front()))
        return *Factor * Sum;
    return std::nullopt;
  }

private:
  static std::optional<int64_t> small(const SCEV *S) {
    const auto *Known = dyn_cast<SCEVConstant>(S);
    if (!Known || !Known->getAPInt().isSignedIntN(MostBits))
      return std::nullopt;
    return Known->getAPInt().getSExtValue();
  }

  static constexpr unsigned MostBits = 16;
  const Loop &Outer;
  ScalarEvolution &SE;
  /// Expressions share parts, so a walk of a large one might never end.
  unsigned Budget = 64;
};

/// The nearest loop around \p L in which \p Stream is a unit stream.
const Loop *findUnitLoop(const SCEV *Base, const Extents &Stream, const Loop &L,
                         ScalarEvolution &SE) {
  for (const Loop *Outer = L.getParentLoop(); Outer;
       Outer = Outer->getParentLoop())
    if (int64_t Step = OuterStep(*Outer, SE).of(Base).value_or(0);
        Step != 0 && facts::coversStep(Stream, std::abs(Step)))
      return Outer;
  return nullptr;
}

void addStrided(facts::StreamKind Kind, const Extents &Stream, int64_t Step,
                const Loop *UnitIn, LoopStreams &Into) {
  Into.Counts.add(Kind);
  const Extent &Lowest = Stream.begin()->second;
  facts::Stream Facts;
  Facts.Kind = Kind;
  Facts.StepBytes = Step;
  Facts.ElementBytes = Lowest.Bytes;
  Facts.Stores =
      any_of(make_second_range(Stream), std::mem_fn(&Extent::Stores));
  Into.Strided.push_back({Facts, Lowest.First, UnitIn});
}

using UnitStreams = SmallVector<std::pair<const SCEV *, Extents>>;

/// How many of \p Units would step over memory if \p Outer were innermost.
uint32_t countSpoiled(const UnitStreams &Units, const Loop &Outer,
                      ScalarEvolution &SE) {
  return count_if(Units, [&](const auto &Unit) {
    std::optional<int64_t> Step = OuterStep(Outer, SE).of(Unit.first);
    return !Step ||
           (*Step != 0 && !facts::coversStep(Unit.second, std::abs(*Step)));
  });
}

void addStreams(const SCEV *Base, const Extents &Accesses, const Loop &L,
                ScalarEvolution &SE, LoopStreams &Into, UnitStreams &Units) {
  const auto *Moving = dyn_cast<SCEVAddRecExpr>(Base);
  bool Regular = Moving && Moving->getLoop() == &L && Moving->isAffine();
  const auto *Known =
      Regular ? dyn_cast<SCEVConstant>(Moving->getOperand(1)) : nullptr;
  auto Step = static_cast<int64_t>(
      Known ? Known->getAPInt().abs().getLimitedValue(INT64_MAX) : 0);
  auto Add = [&](const Extents &Stream) {
    using enum facts::StreamKind;
    if (Known && facts::coversStep(Stream, Step))
      Units.emplace_back(Base, Stream);
    else if (!Regular && SE.isLoopInvariant(Base, &L))
      ++Into.Counts.Invariant;
    else
      addStrided(Known ? Constant : (Regular ? Unknown : Indirect), Stream,
                 Step, findUnitLoop(Base, Stream, L, SE), Into);
  };
  facts::forEachStream(Accesses, Step, Add);
}

/// Whether \p I writes what \p Moved names. A copy only reads its source.
bool stores(const Instruction &I, const Access &Moved) {
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    return Moved.Address == Copy->getRawDest();
  return I.mayWriteToMemory() && !isa<LoadInst>(I);
}

} // namespace

LoopStreams classifyStreams(const Loop &L, Analyses &A,
                            const WorkAnalysis &Works) {
  LoopStreams Found;
  Linearizer Linear(L, A);
  MapVector<const SCEV *, Extents> ByBase;
  for (const BasicBlock *Block : L.blocks()) {
    if (A.LI.getLoopFor(Block) != &L)
      continue;
    for (const Instruction &I : *Block)
      for (const Access &Moved : Works.accesses(I)) {
        Extent Alone{static_cast<int64_t>(Moved.Bytes), &I, stores(I, Moved)};
        if (Moved.Scattered) {
          addStrided(facts::StreamKind::Indirect, {{0, Alone}}, 0, nullptr,
                     Found);
          continue;
        }
        auto [Base, Offset] =
            splitOffset(Linear.visit(A.SE.getSCEV(Moved.Address)), A.SE);
        Extent &Here = ByBase[Base].try_emplace(Offset, Alone).first->second;
        Here.Bytes = std::max(Here.Bytes, Alone.Bytes);
        Here.Stores |= Alone.Stores;
      }
  }
  UnitStreams Units;
  for (const auto &[Base, Accesses] : ByBase)
    addStreams(Base, Accesses, L, A.SE, Found, Units);
  Found.Counts.Unit = Units.size();
  for (StridedStream &Each : Found.Strided)
    if (Each.UnitIn)
      Each.Facts.Spoils = countSpoiled(Units, *Each.UnitIn, A.SE);
  return Found;
}

} // namespace loopreport
