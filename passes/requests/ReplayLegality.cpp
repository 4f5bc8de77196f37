//===- ReplayLegality.cpp - What a loop needs to be replayed --------------===//

#include "passes/requests/ReplayLegality.h"

#include "passes/analysis/Work.h"
#include "passes/facts/Compatibility.h"
#include "passes/facts/Names.h"
#include "runtime/ProbeFormat.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace loopreport {
namespace {

using Moves = MemoryUse::Moves;

constexpr size_t MostInputs = 256;
/// A load of what was stored more trips ago than this does not wait for it.
constexpr int64_t FarthestWait = 8;

bool fitsRegisters(Type *Whole) {
  Type *Lane = Whole->getScalarType();
  return !isa<ScalableVectorType>(Whole) &&
         (Lane->isVoidTy() || Lane->isFloatTy() || Lane->isDoubleTy() ||
          Lane->is16bitFPTy() || Lane->isPointerTy() ||
          (Lane->isIntegerTy() &&
           (Whole->isVectorTy() ? is_contained({1U, 8U, 16U, 32U, 64U},
                                               Lane->getIntegerBitWidth())
                                : Lane->getIntegerBitWidth() <= 64)));
}

bool isMath(const CallInst &Call, const TargetLibraryInfo &TLI) {
  const Function *Callee = Call.getCalledFunction();
  LibFunc Known = NotLibFunc;
  return Callee && Call.getType()->isFPOrFPVectorTy() &&
         none_of(Call.args(),
                 [](const Use &Argument) {
                   return Argument->getType()->isPointerTy();
                 }) &&
         Callee->isDeclaration() &&
         (TLI.getLibFunc(*Callee, Known) ||
          Callee->getName().starts_with("_ZGV") ||
          Callee->getName().starts_with("__svml_"));
}

/// A counter, or a probe of an inner loop that has since been unrolled.
bool isOurs(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I); Call && !Call->isInlineAsm())
    return is_contained<StringRef>(
        {format::EnterFunction, format::LeaveFunction},
        Call->getCalledOperand()->getName());
  return isa<LoadInst, StoreInst, AtomicRMWInst, CallInst>(I) &&
         I.hasMetadata(LLVMContext::MD_nosanitize);
}

bool divides(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return Call->getIntrinsicID() == Intrinsic::sqrt ||
           is_contained<StringRef>({"sqrt", "sqrtf"},
                                   Call->getCalledOperand()->getName());
  return I.getOpcode() == Instruction::FDiv ||
         (I.isIntDivRem() && !isa<Constant>(I.getOperand(1)));
}

class LegalityAnalysis {
public:
  LegalityAnalysis(ReplayLegality &Legality, Analyses &A)
      : Legality(Legality), L(Legality.L), A(A), F(*L.getHeader()->getParent()),
        Works(F), Layout(F.getParent()->getDataLayout()) {}

  /// Returns why the loop cannot be replayed, or an empty string.
  std::string run() {
    if (!L.isInnermost())
      return "it holds other loops";
    if (F.hasOptNone())
      return "it was compiled without optimization";
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block)
        if (std::string Why = sort(I); !Why.empty())
          return Why;
    Legality.BackEdges = backEdges();
    if (!L.getExitingBlock() || !L.getExitBlock() ||
        isa<SCEVCouldNotCompute>(Legality.BackEdges) ||
        !compat::expander<SCEVExpander>(A.SE).isSafeToExpandAt(
            Legality.BackEdges, L.getLoopPreheader()->getTerminator()))
      return "its trip count is not known when it starts, so a variant might "
             "not end where it does";
    if (!findSteering())
      return "its branches depend on its data, so a variant would take other "
             "paths";
    findValues();
    if (!all_of(Legality.Inputs, [](const Value *Input) {
          return fitsRegisters(Input->getType());
        }))
      return OddType.str();
    if (!placeSlots() || Legality.Inputs.size() > MostInputs)
      return "it is too large";
    if (!shareSlots())
      return "it loads what it stored a few iterations before, and a variant "
             "would not wait for that";
    return "";
  }

private:
  static constexpr StringLiteral OddType =
      "it works on a type that has no plain register, such as long double";

  /// An unrolled loop steps by several until it equals its bound. LLVM can no
  /// longer prove that it will, but the program relies on it.
  const SCEV *backEdges() const {
    const SCEV *Proved = A.SE.getBackedgeTakenCount(&L);
    const ICmpInst *Test =
        L.getLoopLatch() == L.getExitingBlock() ? L.getLatchCmpInst() : nullptr;
    if (!isa<SCEVCouldNotCompute>(Proved) || !Test || !Test->isEquality() ||
        L.contains(L.getLoopLatch()->getTerminator()->getSuccessor(0)) !=
            (Test->getPredicate() == CmpInst::ICMP_NE))
      return Proved;
    const auto *UnlabelledRegion =
        steppingIn(A.SE.getMinusSCEV(A.SE.getSCEV(Test->getOperand(0)),
                                     A.SE.getSCEV(Test->getOperand(1))),
                   L);
    if (!UnlabelledRegion ||
        !isa<SCEVConstant>(UnlabelledRegion->getOperand(1)))
      return Proved;
    const SCEV *Step = UnlabelledRegion->getOperand(1);
    return A.SE.isKnownNegative(Step)
               ? A.SE.getUDivExpr(UnlabelledRegion->getStart(),
                                  A.SE.getNegativeSCEV(Step))
               : A.SE.getUDivExpr(
                     A.SE.getNegativeSCEV(UnlabelledRegion->getStart()), Step);
  }

  std::string sort(Instruction &I) {
    const auto *Builtin = dyn_cast<IntrinsicInst>(&I);
    if (isOurs(I) || (Builtin && Builtin->isAssumeLikeIntrinsic() &&
                      I.getType()->isVoidTy())) {
      Legality.Omitted.push_back(&I);
      return "";
    }
    if (Builtin && Builtin->getIntrinsicID() == Intrinsic::prefetch) {
      Legality.Prefetches.push_back(&I);
      return "";
    }
    if (I.isVolatile() || I.isAtomic())
      return "it has volatile or atomic accesses, which may reach a device or "
             "another thread";
    if (const auto *Call = dyn_cast<CallBase>(&I)) {
      if (Call->isInlineAsm())
        return "it holds inline assembly, whose effects are unknown";
      bool Harmless =
          Builtin ? Builtin->doesNotAccessMemory() && !I.mayHaveSideEffects()
                  : isa<CallInst>(I) && isMath(cast<CallInst>(I), A.TLI);
      if (!Harmless && !(Builtin && addAccess(I)))
        return "it calls " + calleeOf(*Call) +
               ", whose effects a replay cannot contain";
    } else if (I.mayReadOrWriteMemory() ? !addAccess(I)
                                        : isa<AllocaInst, IndirectBrInst>(I)) {
      return "it has an instruction that a replay cannot repeat";
    }
    bool Fits = fitsRegisters(I.getType()) || I.getType()->isStructTy();
    return Fits && (Legality.Accesses.empty() ||
                    fitsRegisters(Legality.Accesses.back().data()->getType()))
               ? ""
               : OddType.str();
  }

  static std::string calleeOf(const CallBase &Call) {
    const Function *Callee = Call.getCalledFunction();
    if (!Callee)
      return "through a pointer";
    StringRef Name = Callee->getName();
    if (Name.consume_front("llvm."))
      Name = Name.split(".p0").first;
    return "`" + facts::sourceName(Name) + "`";
  }

  bool addAccess(Instruction &I) {
    SmallVector<Access, 2> Accessed = Works.accesses(I);
    if (Accessed.size() != 1 || isa<MemIntrinsic>(I))
      return false;
    MemoryUse Added;
    Added.At = &I;
    Added.Stores = I.getType()->isVoidTy();
    // A store's data is its first operand, except in some target intrinsics.
    Added.Address =
        Added.Stores
            ? 1
            : find(I.operands(), Accessed.front().Address) - I.op_begin();
    Value *Address = I.getOperand(Added.Address);
    if (Address != Accessed.front().Address ||
        Address->getType()->getPointerAddressSpace() != 0)
      return false;

    Added.How = Moves::Irregularly;
    if (!Accessed.front().Scattered) {
      const SCEV *Place = A.SE.getSCEV(Address);
      if (A.SE.isLoopInvariant(Place, &L))
        Added.How = Moves::Never;
      else if (steppingIn(Place, L))
        Added.How = Moves::Evenly;
    }
    // A target's gather intrinsic takes a base and then its indices.
    Added.Index =
        Accessed.front().Scattered && !Address->getType()->isVectorTy()
            ? I.getOperand(Added.Address + 1)
            : indexOf(Address);
    Legality.Accesses.push_back(Added);
    return true;
  }

  Value *indexOf(Value *Address) const {
    auto *Element = dyn_cast<GetElementPtrInst>(Address);
    if (!Element)
      return nullptr;
    auto Varying = to_vector(
        make_filter_range(Element->operand_values(), [&](const Value *Operand) {
          return !L.isLoopInvariant(Operand);
        }));
    if (Varying.size() != 1 ||
        !Varying.front()->getType()->isIntOrIntVectorTy() ||
        Varying.front()->getType()->isVectorTy() !=
            Address->getType()->isVectorTy())
      return nullptr;
    auto *Widened = dyn_cast<CastInst>(Varying.front());
    return Widened && Widened->isIntegerCast() &&
                   Widened->getSrcTy()->getScalarSizeInBits() == 32
               ? Widened->getOperand(0)
               : Varying.front();
  }

  /// Returns false if memory steers a branch.
  bool findSteering() {
    SmallVector<Value *> Work;
    for (BasicBlock *Block : L.blocks())
      Work.push_back(Block->getTerminator());
    while (!Work.empty()) {
      auto *I = dyn_cast<Instruction>(Work.pop_back_val());
      if (!I || !L.contains(I) || !Steering.insert(I).second)
        continue;
      if (I->mayReadFromMemory())
        return false;
      append_range(Work, I->operand_values());
    }
    return true;
  }

  void findValues() {
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block) {
        for (Value *Operand : I.operand_values())
          if (isa<Argument, Instruction>(Operand) && L.isLoopInvariant(Operand))
            Legality.Inputs.insert(Operand);
        if (!isOurs(I) && fitsRegisters(I.getType()) &&
            any_of(I.users(), [&](User *User) {
              return !L.contains(cast<Instruction>(User));
            }))
          Legality.Results.push_back(&I);
        if (Steering.contains(&I))
          continue;
        if (divides(I))
          Legality.Divides.push_back(&I);
        if (isa<PHINode>(I) && Block == L.getHeader() &&
            fitsRegisters(I.getType()) &&
            !(A.SE.isSCEVable(I.getType()) &&
              isa<SCEVAddRecExpr>(A.SE.getSCEV(&I))))
          Legality.Carried.push_back(cast<PHINode>(&I));
      }
  }

  uint64_t bytesOf(const MemoryUse &Access) const {
    return Layout.getTypeStoreSize(Access.data()->getType());
  }

  bool placeSlots() {
    uint64_t End = 0;
    for (MemoryUse &Access : Legality.Accesses) {
      uint64_t Size = PowerOf2Ceil(bytesOf(Access));
      uint64_t Claimed = isa<LoadInst, StoreInst>(Access.At)
                             ? getLoadStoreAlignment(Access.At).value()
                             : format::CacheLineBytes;
      Access.Slot = alignTo(
          End,
          std::max(Claimed, std::min<uint64_t>(Size, format::CacheLineBytes)));
      End = Access.Slot + Size;
    }
    return End <= format::SlotsSize;
  }

  /// A load that waits for a store must still do so in L1. Returns false if one
  /// slot cannot bring that about.
  bool shareSlots() {
    for (MemoryUse &Load : Legality.Accesses)
      for (const MemoryUse &Store : Legality.Accesses) {
        if (Load.Stores || !Store.Stores || Load.How != Moves::Evenly ||
            Store.How != Moves::Evenly)
          continue;
        const auto *From = cast<SCEVAddRecExpr>(
            A.SE.getSCEV(Load.At->getOperand(Load.Address)));
        const auto *Step = dyn_cast<SCEVConstant>(From->getOperand(1));
        const auto *Ahead = dyn_cast<SCEVConstant>(A.SE.getMinusSCEV(
            A.SE.getSCEV(Store.At->getOperand(Store.Address)), From));
        if (!Step || !Ahead || Ahead->getAPInt().srem(Step->getAPInt()) != 0)
          continue;
        int64_t Trips = Ahead->getAPInt().sdiv(Step->getAPInt()).getSExtValue();
        bool StoredFirst = A.DT.dominates(Store.At, Load.At);
        if (Trips < (StoredFirst ? 0 : 1) || Trips > FarthestWait)
          continue;
        if (Trips != (StoredFirst ? 0 : 1) || bytesOf(Load) > bytesOf(Store))
          return false;
        Load.SharedSlot = Store.Slot;
      }
    return true;
  }

  ReplayLegality &Legality;
  Loop &L;
  Analyses &A;
  Function &F;
  WorkAnalysis Works;
  const DataLayout &Layout;
  SmallPtrSet<const Instruction *, 16> Steering;
};

} // namespace

ReplayLegality::ReplayLegality(Loop &L, Analyses &A) : L(L) {
  Refusal = LegalityAnalysis(*this, A).run();
}

} // namespace loopreport
