//===- Work.cpp - What one instruction computes and moves -----------------===//

#include "passes/analysis/Work.h"

#include "passes/analysis/AArch64.h"
#include "passes/analysis/Assembly.h"
#include "passes/analysis/X86.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace loopreport {
namespace {

bool isX86(const IntrinsicInst &Call) {
  return Call.getCalledFunction()->getName().starts_with("llvm.x86.");
}

bool isAArch64(const IntrinsicInst &Call) {
  return Call.getCalledFunction()->getName().starts_with("llvm.aarch64.");
}

bool isScalable(const Instruction &I) {
  return I.getType()->isScalableTy() ||
         any_of(I.operand_values(), [](const Value *Operand) {
           return Operand->getType()->isScalableTy();
         });
}

/// The lanes of \p T. For a scalable vector, the minimum number.
unsigned lanesOf(const Type *T) {
  const auto *Vector = dyn_cast<VectorType>(T);
  return Vector ? Vector->getElementCount().getKnownMinValue() : 1;
}

/// The back end inlines these, and calls the library only to set errno.
bool callsSquareRoot(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() &&
         I.getType()->isFloatingPointTy() &&
         is_contained({"sqrt", "sqrtf", "sqrtl"}, Callee->getName());
}

bool usesFloats(const Instruction &I) {
  return I.getType()->isFPOrFPVectorTy() ||
         any_of(I.operand_values(), [](const Value *Operand) {
           return Operand->getType()->isFPOrFPVectorTy();
         });
}

/// The back end turns a constant power into squarings and products, and a
/// division if it is negative. Any other is a library's work.
unsigned multiplicationsOfPower(const IntrinsicInst &Call) {
  const auto *Power = dyn_cast<ConstantInt>(Call.getArgOperand(1));
  if (!Power || Power->isZero())
    return 0;
  APInt Size = Power->getValue().abs();
  return Size.logBase2() + Size.popcount() - 1 + Power->isNegative();
}

unsigned operationsPerLane(const IntrinsicInst &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
  case Intrinsic::experimental_constrained_fma:
  case Intrinsic::experimental_constrained_fmuladd:
    return 2;
  case Intrinsic::sqrt:
  case Intrinsic::experimental_constrained_fadd:
  case Intrinsic::experimental_constrained_fsub:
  case Intrinsic::experimental_constrained_fmul:
  case Intrinsic::experimental_constrained_fdiv:
  case Intrinsic::experimental_constrained_sqrt:
  case Intrinsic::vector_reduce_fadd:
  case Intrinsic::vector_reduce_fmul:
  case Intrinsic::vector_reduce_add:
  case Intrinsic::vector_reduce_mul:
  case Intrinsic::sadd_sat:
  case Intrinsic::uadd_sat:
  case Intrinsic::ssub_sat:
  case Intrinsic::usub_sat:
  case Intrinsic::smul_fix:
  case Intrinsic::smul_fix_sat:
  case Intrinsic::umul_fix:
  case Intrinsic::umul_fix_sat:
    return 1;
  case Intrinsic::powi:
    return multiplicationsOfPower(Call);
  default:
    return Call.getCalledFunction()->getName().contains(".partial.reduce.");
  }
}

/// Whether \p Call, which belongs to no instruction set, may compute or move
/// more than is counted for it. A call of the math library is its callee's
/// work.
bool hidesWork(const IntrinsicInst &Call) {
  static const Regex Plain(
      "^llvm\\.(masked|vector|(experimental\\.)?(constrained|stepvector|cttz|"
      "vector\\.(partial|compress|extract|match))|get\\.active|loop\\.depend|"
      "a?(sin|cos|tan)|exp|ldexp|frexp|modf|l+r(int|ound)|[su]cmp|is\\.|"
      "arithmetic|convert|fptrunc|m(in|ax)imum|[su]shl|clmul|ssa|fake)");
  bool HasVectorsOrFloats = usesFloats(Call) || Call.getType()->isVectorTy() ||
                            any_of(Call.args(), [](const Use &Arg) {
                              return Arg->getType()->isVectorTy();
                            });
  return HasVectorsOrFloats && operationsPerLane(Call) == 0 &&
         !isTriviallyVectorizable(Call.getIntrinsicID()) &&
         !Call.isAssumeLikeIntrinsic() &&
         !Plain.match(Call.getCalledFunction()->getName());
}

/// Adds what an instruction set knows of \p Call, which has no Access.
void addIntrinsic(const IntrinsicInst &Call, Work &Work) {
  bool IsTargets = isX86(Call) || isAArch64(Call);
  if (isX86(Call))
    Work.ArithmeticUnknown =
        !x86::addArithmetic(Call, Work) && !x86::hasNoArithmetic(Call);
  else if (isAArch64(Call))
    Work.ArithmeticUnknown =
        !aarch64::addArithmetic(Call, Work) && !aarch64::hasNoArithmetic(Call);
  else
    Work.ArithmeticUnknown = hidesWork(Call);
  // A hint, such as a prefetch or a flush, moves none of the program's data.
  static const Regex Hint("pr(efetch|f)|\\.cl|monitor|tilecfg|mxcsr");
  Work.BytesUnknown = (IsTargets || Work.ArithmeticUnknown) &&
                      Call.mayReadOrWriteMemory() &&
                      any_of(Call.args(),
                             [](const Use &Arg) {
                               return Arg->getType()->isPtrOrPtrVectorTy();
                             }) &&
                      !Hint.match(Call.getCalledFunction()->getName());
}

unsigned operationsPerLane(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return operationsPerLane(*Call);
  if (const auto *Atomic = dyn_cast<AtomicRMWInst>(&I))
    return is_contained({AtomicRMWInst::FAdd, AtomicRMWInst::FSub},
                        Atomic->getOperation());
  return callsSquareRoot(I) ||
         is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul,
                       Instruction::FDiv, Instruction::Add, Instruction::Sub,
                       Instruction::Mul, Instruction::SDiv, Instruction::UDiv},
                      I.getOpcode());
}

/// The widest of the result and the operands: what the instruction works on.
Type *workingType(const Instruction &I, const DataLayout &Layout) {
  Type *Widest = nullptr;
  auto Consider = [&](Type *T) {
    if ((T->isIntOrIntVectorTy() || T->isFPOrFPVectorTy()) &&

        (!Widest || Layout.getTypeSizeInBits(T).getKnownMinValue() >
                        Layout.getTypeSizeInBits(Widest).getKnownMinValue()))
      Widest = T;
  };
  Consider(I.getType());
  for (const Value *Operand : I.operand_values())
    Consider(Operand->getType());
  return Widest;
}

bool isArithmetic(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return (Call->doesNotAccessMemory() || isa<ConstrainedFPIntrinsic>(Call)) &&
           !Call->isAssumeLikeIntrinsic();
  if (isa<CastInst>(I))
    return !isa<BitCastInst>(I) &&
           (I.getType()->isFPOrFPVectorTy() ||
            I.getOperand(0)->getType()->isFPOrFPVectorTy());
  if (isa<SelectInst>(I))
    return !I.getType()->isPtrOrPtrVectorTy();
  return isa<BinaryOperator, UnaryOperator, CmpInst, AtomicRMWInst>(I) ||
         callsSquareRoot(I);
}

/// A constant, or a multiple of the width of scalable vectors.
bool isFixedAmount(const Value *V) {
  using namespace PatternMatch;
  if (match(V, m_CombineOr(m_ImmConstant(), m_VScale())))
    return true;
  if (const Value *Splat =
          V->getType()->isVectorTy() ? getSplatValue(V) : nullptr)
    return isFixedAmount(Splat);
  const auto *Operation = dyn_cast<Instruction>(V);
  return Operation && isa<BinaryOperator, CastInst>(Operation) &&
         all_of(Operation->operand_values(), isFixedAmount);
}

/// What is left of \p V without the constants added to it.
const Value *withoutSteps(const Value *V) {
  using namespace PatternMatch;
  for (Value *Rest = nullptr, *Step = nullptr;
       match(V, m_Add(m_Value(Rest), m_Value(Step))) && isFixedAmount(Step);)
    V = Rest;
  return V;
}

/// Whether \p I is a later value of a loop counter, or of a vector of them.
bool stepsCounter(const Instruction &I) {
  const auto *Counter = dyn_cast<PHINode>(withoutSteps(&I));
  return Counter && any_of(Counter->incoming_values(), [&](const Value *Next) {
           return withoutSteps(Next) == Counter;
         });
}

/// Lanes that differ in their operation are made by doing both operations in
/// all lanes, and picking. Only the picked ones count.
unsigned lanesKept(const Instruction &I, unsigned Lanes) {
  if (isa<BinaryOperator>(I) && !I.use_empty() &&
      all_of(I.users(), [](const User *U) {
        return isa<ExtractElementInst>(U) && isa<ConstantInt>(U->getOperand(1));
      }))
    return std::min(I.getNumUses(), Lanes);
  const auto *Pick =
      I.hasOneUse() ? dyn_cast<ShuffleVectorInst>(I.user_back()) : nullptr;
  if (!Pick || !all_of(Pick->operand_values(), IsaPred<BinaryOperator>))
    return Lanes;
  int First = Pick->getOperand(0) == &I ? 0 : static_cast<int>(Lanes);
  return count_if(seq<int>(First, First + Lanes), [&](int Lane) {
    return is_contained(Pick->getShuffleMask(), Lane);
  });
}

} // namespace

WorkAnalysis::WorkAnalysis(const Function &F)
    : Layout(F.getParent()->getDataLayout()) {
  for (const Instruction &I : F.getEntryBlock())
    if (const auto *Slot = dyn_cast<AllocaInst>(&I);
        Slot && isAllocaPromotable(Slot))
      Variables.insert(Slot);

  // Data is whatever flows into memory, floating point, a call or the result.
  SmallVector<const Value *> Flowing;
  for (const Instruction &I : instructions(F)) {
    const auto *Store = dyn_cast<StoreInst>(&I);
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (Store  ? !Variables.contains(Store->getPointerOperand())
        : Call ? !accesses(I).empty() || usesFloats(I)
               : isa<CallBase, ReturnInst, AtomicRMWInst>(I) || usesFloats(I))
      Flowing.push_back(&I);
    // A vector that is tested as a whole is data too.
    if (isa<BitCastInst, IntrinsicInst>(I) && I.getType()->isIntegerTy() &&
        I.getOperand(0)->getType()->isVectorTy())
      Flowing.push_back(&I);
  }
  while (!Flowing.empty()) {
    const auto *I = dyn_cast<Instruction>(Flowing.pop_back_val());
    if (!I || I->getType()->isPtrOrPtrVectorTy() || !Data.insert(I).second)
      continue;
    append_range(Flowing, I->operand_values());
    if (isa<LoadInst>(I) && Variables.contains(I->getOperand(0)))
      copy_if(I->getOperand(0)->users(), std::back_inserter(Flowing),
              IsaPred<StoreInst>);
  }
}

SmallVector<Access, 2> WorkAnalysis::accesses(const Instruction &I) const {
  auto AccessTo = [&](Value *Address, Type *Moved) -> SmallVector<Access, 2> {
    if (Variables.contains(Address))
      return {};
    return {{Address, Layout.getTypeStoreSize(Moved).getKnownMinValue(),
             Address->getType()->isVectorTy()}};
  };
  if (isa<LoadInst>(I))
    return AccessTo(I.getOperand(0), I.getType());
  if (isa<StoreInst>(I))
    return AccessTo(I.getOperand(1), I.getOperand(0)->getType());
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
    SmallVector<Access, 2> Both =
        AccessTo(I.getOperand(0), I.getOperand(1)->getType());
    Both.push_back(Both.front());
    return Both;
  }
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return {};
  if (const auto *Block = dyn_cast<MemIntrinsic>(Call)) {
    const auto *Length = dyn_cast<ConstantInt>(Block->getLength());
    // A copy or fill of constant length is an assignment. Any other is a
    // library call, whose work is not the loop's.
    if (!Length)
      return {};
    SmallVector<Access, 2> Ends{{Block->getRawDest(), Length->getZExtValue()}};
    if (const auto *Copy = dyn_cast<MemTransferInst>(Block))
      Ends.push_back({Copy->getRawSource(), Length->getZExtValue()});
    return Ends;
  }
  switch (Call->getIntrinsicID()) {
  case Intrinsic::masked_load:
  case Intrinsic::masked_gather:
  case Intrinsic::masked_expandload:
    return AccessTo(I.getOperand(0), I.getType());
  case Intrinsic::masked_store:
  case Intrinsic::masked_scatter:
  case Intrinsic::masked_compressstore:
    return AccessTo(I.getOperand(1), I.getOperand(0)->getType());
  default:
    if (auto Special = isX86(*Call) ? x86::access(*Call) : std::nullopt)
      return {*Special};
    if (auto Special = isAArch64(*Call) ? aarch64::access(*Call) : std::nullopt)
      return {*Special};
    return {};
  }
}

Work WorkAnalysis::of(const Instruction &I) const {
  if (const auto *Call = dyn_cast<CallBase>(&I); Call && Call->isInlineAsm())
    return assemblyWork(*Call).value_or(
        Work{.ArithmeticUnknown = true, .BytesUnknown = true});
  Work Work;
  Work.Scalable = isScalable(I);
  if (SmallVector<Access, 2> Moved = accesses(I); !Moved.empty()) {
    for (const Access &Access : Moved)
      Work.Bytes += Access.Bytes;
    Work.Bits = Moved.front().Bytes * 8;
    Type *Loaded = I.getType();
    Work.Lanes =
        lanesOf(Loaded->isStructTy() ? Loaded->getContainedType(0) : Loaded);
    if (I.getType()->isVoidTy())
      for (const Value *Operand : I.operand_values())
        Work.Lanes = std::max(Work.Lanes, lanesOf(Operand->getType()));
    if (isa<AtomicRMWInst>(I))
      Work.Flops = operationsPerLane(I);
    return Work;
  }

  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  bool Special = Call && isX86(*Call);
  Type *Working = workingType(I, Layout);
  if (isArithmetic(I) && Working && !Working->isIntOrIntVectorTy(1) &&
      Data.contains(&I) && !stepsCounter(I)) {
    Work.Bits = Layout.getTypeSizeInBits(Working).getKnownMinValue();
    Work.Lanes = lanesOf(Special ? I.getType() : Working);
    uint64_t Operations =
        uint64_t{operationsPerLane(I)} * lanesKept(I, Work.Lanes);
    if (usesFloats(I))
      Work.Flops = Operations;
    else if (Work.Lanes > 1)
      Work.IntOps = Operations;
  }
  if (Call)
    addIntrinsic(*Call, Work);
  return Work;
}

unsigned targetVectorBits(const Function &F) {
  StringRef Features = F.getFnAttribute("target-features").getValueAsString();
  return Triple(F.getParent()->getTargetTriple()).isAArch64()
             ? aarch64::vectorBits(Features)
             : x86::vectorBits(
                   Features, F.getFnAttribute("target-cpu").getValueAsString());
}

} // namespace loopreport
