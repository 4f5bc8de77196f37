//===- VectorLoop.cpp - What the vectorizer made of one loop --------------===//

#include "passes/versions/VectorLoop.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace loopreport {
namespace {

/// The first integer phi is the canonical one.
const PHINode *indexOf(const Loop &Cycle) {
  for (const PHINode &Phi : Cycle.getHeader()->phis())
    if (Phi.getType()->isIntegerTy())
      return &Phi;
  return nullptr;
}

std::optional<ElementCount> countIn(Value *Amount) {
  const APInt *Number = nullptr;
  Value *Part = nullptr;
  if (match(Amount, m_APInt(Number)))
    return ElementCount::getFixed(Number->getZExtValue());
  if (match(Amount, m_VScale()))
    return ElementCount::getScalable(1);
  bool Shifts = match(Amount, m_Shl(m_Value(Part), m_APInt(Number)));
  if (!Shifts && !match(Amount, m_Mul(m_Value(Part), m_APInt(Number))))
    return std::nullopt;
  std::optional<ElementCount> Count = countIn(Part);
  uint64_t By = Number->getZExtValue();
  return Count ? std::optional(*Count * (Shifts ? 1U << By : By))
               : std::nullopt;
}

/// Interleaved accesses are wider than the rest.
std::optional<ElementCount> fewestLanes(ArrayRef<BasicBlock *> Blocks) {
  std::optional<ElementCount> Fewest;
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block)
      if (const auto *Vector = dyn_cast<VectorType>(
              isa<StoreInst>(I) ? I.getOperand(0)->getType() : I.getType());
          Vector && (!Fewest || ElementCount::isKnownLT(
                                    Vector->getElementCount(), *Fewest)))
        Fewest = Vector->getElementCount();
  return Fewest;
}

VectorLoop readLoop(BasicBlock &Body, const LoopInfo &LI) {
  VectorLoop Vector;
  Vector.Cycle = LI.isLoopHeader(&Body) ? LI.getLoopFor(&Body) : nullptr;
  Vector.Before = Vector.Cycle ? Vector.Cycle->getLoopPredecessor()
                               : Body.getSinglePredecessor();
  Vector.IsEpilogue = Body.getName().starts_with("vec.epilog");
  Vector.RunsOnce =
      !Vector.Cycle || match(Vector.Cycle->getLoopLatch()->getTerminator(),
                             m_Br(m_One(), m_BasicBlock(), m_BasicBlock()));
  Vector.MayStop =
      Vector.Cycle && match(Vector.Cycle->getLoopLatch()->getTerminator(),
                            m_Br(m_LogicalOr(m_Value(), m_Value()),
                                 m_BasicBlock(), m_BasicBlock()));
  Vector.Blocks.insert(&Body);
  for (size_t Index = 0; Index < Vector.Blocks.size(); ++Index)
    for (BasicBlock *Next : successors(Vector.Blocks[Index])) {
      if (!Next->getName().contains("middle.")) {
        Vector.Blocks.insert(Next);
        continue;
      }
      // A minimum or maximum goes back to the scalar loop at the first NaN.
      if (Value *Test = nullptr;
          match(Next->getTerminator(),
                m_Br(m_Value(Test), m_BasicBlock(), m_BasicBlock())))
        Vector.MayStop |= !isa<Constant, ICmpInst>(Test);
      const BasicBlock *Only = Next->getSingleSuccessor();
      Vector.RunsToTheEnd =
          Only ? !Only->getName().contains("scalar.ph") &&
                     !Only->getName().starts_with("vec.epilog")
               : match(Next->getTerminator(),
                       m_Br(m_One(), m_BasicBlock(), m_BasicBlock()));
    }
  return Vector;
}

} // namespace

KeptNames::KeptNames(Function &F)
    : F(F), Dropped(F.getContext().shouldDiscardValueNames()) {
  F.getContext().setDiscardValueNames(false);
}

KeptNames::~KeptNames() {
  if (!Dropped)
    return;
  for (BasicBlock &Block : F) {
    Block.setName("");
    for (Instruction &I : Block)
      I.setName("");
  }
  F.getContext().setDiscardValueNames(true);
}

std::optional<ElementCount> VectorLoop::step(ElementCount Reported) const {
  if (!Cycle)
    return IsEpilogue ? fewestLanes(Blocks.getArrayRef()) : Reported;
  const PHINode *Index = indexOf(*Cycle);
  Value *Step = nullptr;
  return Index && match(Index->getIncomingValueForBlock(Cycle->getLoopLatch()),
                        m_Add(m_Specific(Index), m_Value(Step)))
             ? countIn(Step)
             : std::nullopt;
}

Value *VectorLoop::lastIteration(IRBuilder<> &Builder) const {
  auto IsAtHand = [&](Value *Bound) {
    auto *Definition = dyn_cast_or_null<Instruction>(Bound);
    return Bound && !(Definition && Blocks.contains(Definition->getParent()));
  };
  // A mask that is carried round is first made before the loop.
  for (BasicBlock *Block : {Before, Blocks.front()})
    for (Instruction &I : *Block) {
      Value *Bound = nullptr;
      if (match(&I, m_Intrinsic<Intrinsic::get_active_lane_mask>(
                        m_Value(), m_Value(Bound))))
        return IsAtHand(Bound)
                   ? Builder.CreateSub(Bound,
                                       ConstantInt::get(Bound->getType(), 1))
                   : nullptr;
      if (const auto *Mask = dyn_cast<ICmpInst>(&I);
          Mask && Block != Before &&
          Mask->getPredicate() == ICmpInst::ICMP_ULE) {
        Bound = Mask->getOperand(1);
        if (Bound->getType()->isVectorTy())
          Bound = getSplatValue(Bound);
        return IsAtHand(Bound) ? Bound : nullptr;
      }
    }
  return nullptr;
}

Value *VectorLoop::iterations(ElementCount Step, IRBuilder<> &Builder) const {
  if (RunsOnce)
    return Builder.CreateElementCount(Builder.getInt64Ty(), Step);
  const auto *Back =
      dyn_cast<BranchInst>(Cycle->getLoopLatch()->getTerminator());
  const PHINode *Index = indexOf(*Cycle);
  const auto *Test = Back && Back->isConditional()
                         ? dyn_cast<ICmpInst>(Back->getCondition())
                         : nullptr;
  if (!Test || !Test->isEquality() ||
      Test->getOperand(0) !=
          Index->getIncomingValueForBlock(Back->getParent()) ||
      !Cycle->isLoopInvariant(Test->getOperand(1)))
    return nullptr;
  return Builder.CreateSub(Test->getOperand(1),
                           Index->getIncomingValueForBlock(Before));
}

Vectorized readVectorized(BasicBlock &Preheader, const LoopInfo &LI,
                          function_ref<bool(const BasicBlock *)> IsNew) {
  Vectorized Result;
  SetVector<BasicBlock *> Reached;
  Reached.insert(&Preheader);
  for (size_t Index = 0; Index < Reached.size(); ++Index)
    for (BasicBlock *Next : successors(Reached[Index])) {
      if (!IsNew(Next) || !Reached.insert(Next))
        continue;
      StringRef Name = Next->getName();
      Result.Checked |= Name.contains("memcheck") || Name.contains("scevcheck");
      Result.LeavesEarly |= Name.contains("early.exit");
      Result.RoundsUp |= any_of(*Next, [](const Instruction &I) {
        return I.getName().starts_with("n.rnd.up") ||
               match(&I, m_Intrinsic<Intrinsic::get_active_lane_mask>());
      });
      if (Name.rtrim("0123456789").ends_with("vector.body"))
        Result.LeavesEarly |=
            Result.Loops.emplace_back(readLoop(*Next, LI)).MayStop;
    }
  return Result;
}

} // namespace loopreport
