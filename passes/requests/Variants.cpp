//===- Variants.cpp - Copies of a loop with a part taken out --------------===//

#include "passes/requests/Variants.h"

#include "passes/requests/Opaque.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using loopreport::format::Variant;

namespace loopreport {
namespace {

using Moves = MemoryUse::Moves;

/// A function that runs the loop for each recorded entry.
class Copy {
public:
  Copy(const ReplayLegality &Legality, StructType *Entry, unsigned VectorBits)
      : Legality(Legality), Builder(Entry->getContext()),
        Hidden(Builder, VectorBits) {
    Function &Owner = *Legality.L.getHeader()->getParent();
    Type *Pointer = Builder.getPtrTy();
    VariantFn = Function::Create(
        FunctionType::get(Builder.getVoidTy(),
                          {Pointer, Builder.getInt64Ty(), Pointer}, false),
        GlobalValue::InternalLinkage, "loopreport_variant", Owner.getParent());
    VariantFn->setComdat(Owner.getComdat());
    VariantFn->addFnAttr(Attribute::NoUnwind);
    VariantFn->addFnAttr(Attribute::DisableSanitizerInstrumentation);
    for (StringRef Name : {"target-cpu", "target-features", "tune-cpu",
                           "prefer-vector-width", "min-legal-vector-width"})
      if (Owner.hasFnAttribute(Name))
        VariantFn->addFnAttr(Owner.getFnAttribute(Name));
    cloneInto(Entry);
  }

  Function &function() { return *VariantFn; }

  void keepResults() {
    Builder.SetInsertPoint(Next, Next->begin());
    for (Instruction *Result : Legality.Results)
      Hidden.keep(twin(Result));
  }

  void capture() {
    for (const MemoryUse &Access : Legality.Accesses) {
      Builder.SetInsertPoint(twin(Access.At)->getNextNode());
      Builder.CreateAlignedStore(twin(Access.data()),
                                 slot(VariantFn->getArg(2), Access.Slot),
                                 Align());
    }
  }

  void moveToL1(bool KeepsChains) {
    erase(Legality.Prefetches);
    Builder.SetInsertPoint(&*header()->getFirstInsertionPt());
    // Otherwise the loads would be moved out of the loop.
    Value *Slots = Hidden.hide(VariantFn->getArg(2));
    for (const MemoryUse &Access : Legality.Accesses) {
      if (Access.How == Moves::Never && KeepsChains)
        continue;
      Instruction *At = twin(Access.At);
      Builder.SetInsertPoint(At);
      Value *Address =
          slot(Slots, KeepsChains ? Access.SharedSlot.value_or(Access.Slot)
                                  : Access.Slot);
      // An irregular access still waits for its address.
      if (Access.How == Moves::Irregularly) {
        Value *Index = indexOf(Access);
        Value *Zero = Builder.CreateAnd(Index, zeroOf(Index->getType()));
        if (Index->getType()->isVectorTy() ==
            At->getOperand(Access.Address)->getType()->isVectorTy())
          Address = Builder.CreateGEP(Builder.getInt8Ty(), Address, Zero);
        else
          At->setOperand(Access.Address + 1, Zero);
      }
      At->setOperand(Access.Address, Address);
    }
  }

  void dropAccesses() {
    erase(Legality.Prefetches);
    for (const MemoryUse &Access : Legality.Accesses) {
      if (Access.How == Moves::Never)
        continue;
      Instruction *At = twin(Access.At);
      Builder.SetInsertPoint(At);
      if (Access.How == Moves::Irregularly)
        Hidden.keep(indexOf(Access));
      if (Access.Stores)
        Hidden.keep(At->getOperand(0));
      else
        At->replaceAllUsesWith(Hidden.hide(captured(Access)));
      At->eraseFromParent();
    }
  }

  void dropArithmetic() {
    bool Indexes = any_of(Legality.Accesses, [](const MemoryUse &Access) {
      return Access.How == Moves::Irregularly;
    });
    for (const MemoryUse &Access : Legality.Accesses) {
      Instruction *At = twin(Access.At);
      Builder.SetInsertPoint(At->getNextNode());
      if (!Access.Stores)
        Hidden.keep(At);
      // An integer that is stored may come back as an index.
      else if (!Indexes || Access.data()->getType()->isFPOrFPVectorTy())
        At->setOperand(0, captured(Access));
    }
    // The math functions, whose only effect is on errno.
    for (BasicBlock *Block : Legality.L.blocks())
      for (Instruction &I : *Block)
        if (isa<CallInst>(I) && !isa<IntrinsicInst>(I) &&
            !is_contained(Legality.Omitted, &I)) {
          cast<CallInst>(twin(&I))->setDoesNotAccessMemory();
          cast<CallInst>(twin(&I))->addFnAttr(Attribute::WillReturn);
        }
  }

  void cutChains() {
    for (PHINode *Carried : Legality.Carried) {
      auto *Phi = cast<PHINode>(twin(Carried));
      for (BasicBlock *From : Phi->blocks())
        if (From != Start) {
          Builder.SetInsertPoint(From->getTerminator());
          Hidden.keep(Phi->getIncomingValueForBlock(From));
        }
    }
    Builder.SetInsertPoint(&*header()->getFirstInsertionPt());
    for (PHINode *Carried : Legality.Carried) {
      auto *Phi = cast<PHINode>(twin(Carried));
      Phi->replaceAllUsesWith(
          Hidden.hide(Phi->getIncomingValueForBlock(Start)));
    }
  }

  void dropDivides() {
    for (Instruction *Divide : Legality.Divides) {
      Instruction *At = twin(Divide);
      Builder.SetInsertPoint(At);
      Value *Divisor = At->getOperand(isa<CallInst>(At) ? 0 : 1);
      At->replaceAllUsesWith(Builder.CreateBinOp(
          At->isIntDivRem() ? Instruction::Mul : Instruction::FMul,
          At->getOperand(0), Divisor));
      At->eraseFromParent();
    }
  }

private:
  void cloneInto(StructType *Entry) {
    LLVMContext &Context = Builder.getContext();
    BasicBlock *First = BasicBlock::Create(Context, "", VariantFn);
    Start = BasicBlock::Create(Context, "", VariantFn);
    Builder.SetInsertPoint(First);
    Builder.CreateBr(Start);
    Builder.SetInsertPoint(Start);
    PHINode *Number = Builder.CreatePHI(Builder.getInt64Ty(), 2);
    for (auto [Field, Input] : enumerate(Legality.Inputs))
      Twins[Input] = Builder.CreateAlignedLoad(
          Input->getType(),
          Builder.CreateGEP(Entry, VariantFn->getArg(0),
                            {Number, Builder.getInt32(Field)}),
          Align());

    // This block is made first, since the copied blocks branch into the
    // original loop until they are remapped.
    Next = BasicBlock::Create(Context, "", VariantFn);
    Twins[Legality.L.getLoopPreheader()] = Start;
    Twins[Legality.L.getExitBlock()] = Next;
    SmallVector<BasicBlock *> Blocks;
    for (BasicBlock *Block : Legality.L.blocks()) {
      Twins[Block] =
          Blocks.emplace_back(CloneBasicBlock(Block, Twins, "", VariantFn));
      for (Instruction &I : *Blocks.back()) {
        I.dropDbgRecords();
        I.dropUnknownNonDebugMetadata();
        I.setDebugLoc({});
      }
    }
    remapInstructionsInBlocks(Blocks, Twins);
    erase(Legality.Omitted);
    Builder.CreateBr(header());

    BasicBlock *Last = BasicBlock::Create(Context, "", VariantFn);
    Builder.SetInsertPoint(Next);
    Value *Done = Builder.CreateAdd(Number, Builder.getInt64(1));
    Builder.CreateCondBr(Builder.CreateICmpULT(Done, VariantFn->getArg(1)),
                         Start, Last);
    Number->addIncoming(Builder.getInt64(0), First);
    Number->addIncoming(Done, Next);
    ReturnInst::Create(Context, Last);
  }

  /// The copy of \p Original, or the value that has replaced that copy.
  Value *twin(Value *Original) {
    Value *Found = Twins.lookup(Original);
    return Found ? Found : Original;
  }
  Instruction *twin(Instruction *Original) {
    return cast<Instruction>(Twins[Original]);
  }
  BasicBlock *header() {
    return cast<BasicBlock>(Twins[Legality.L.getHeader()]);
  }

  void erase(ArrayRef<Instruction *> Originals) {
    for (Instruction *Original : Originals) {
      Instruction *At = twin(Original);
      if (!At->use_empty())
        At->replaceAllUsesWith(Constant::getNullValue(At->getType()));
      At->eraseFromParent();
    }
  }

  Value *slot(Value *Slots, uint64_t Offset) {
    return Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Slots, Offset);
  }

  Value *indexOf(const MemoryUse &Use) {
    if (Use.Index)
      return twin(Use.Index);
    Value *Address = twin(Use.At)->getOperand(Use.Address);
    return Builder.CreatePtrToInt(
        Address, Address->getType()->getWithNewType(Builder.getInt64Ty()));
  }

  Value *zeroOf(Type *Like) {
    Value *&Zero = Zeros[Like];
    if (!Zero) {
      IRBuilder<>::InsertPointGuard Back(Builder);
      Builder.SetInsertPoint(VariantFn->getEntryBlock().getTerminator());
      Zero = Hidden.hide(Constant::getNullValue(Like));
    }
    return Zero;
  }

  /// The value that \p Use loaded or stored in the capture. Beyond a few values
  /// of one type, accesses share them, so that all stay in registers.
  Value *captured(const MemoryUse &Use) {
    constexpr size_t MostOfAType = 4;
    Type *Moved = Use.data()->getType();
    SmallVector<Value *> &Known = Captured[Moved];
    if (Known.size() >= MostOfAType)
      return Known.emplace_back(
          static_cast<Value *>(Known[Known.size() - MostOfAType]));
    IRBuilder<>::InsertPointGuard Back(Builder);
    Builder.SetInsertPoint(VariantFn->getEntryBlock().getTerminator());
    return Known.emplace_back(Builder.CreateAlignedLoad(
        Moved, slot(VariantFn->getArg(2), Use.Slot), Align()));
  }

  const ReplayLegality &Legality;
  IRBuilder<> Builder;
  Opaque Hidden;
  Function *VariantFn = nullptr;
  /// The blocks before and after the loop.
  BasicBlock *Start = nullptr;
  BasicBlock *Next = nullptr;
  ValueToValueMapTy Twins;
  DenseMap<Type *, Value *> Zeros;
  DenseMap<Type *, SmallVector<Value *>> Captured;
};

bool hasChain(const ReplayLegality &Legality) {
  return !Legality.Carried.empty() ||
         any_of(Legality.Accesses, [](const MemoryUse &Access) {
           return Access.SharedSlot ||
                  (Access.Stores && Access.How == Moves::Never);
         });
}

} // namespace

Function *makeVariant(const ReplayLegality &Legality, Variant Kind,
                      StructType *Entry, FunctionAnalysisManager &Known) {
  if ((Kind == Variant::Unchained && !hasChain(Legality)) ||
      (Kind == Variant::Undivided && Legality.Divides.empty()) ||
      (Kind == Variant::AccessesOnly && Legality.Accesses.empty()))
    return nullptr;
  uint64_t VectorBits =
      Known.getResult<TargetIRAnalysis>(*Legality.L.getHeader()->getParent())
          .getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector);
  Copy Clone(Legality, Entry, std::max<uint64_t>(VectorBits, 128));
  if (Kind != Variant::AccessesOnly)
    Clone.keepResults();
  switch (Kind) {
  case Variant::Capture:
    Clone.capture();
    break;
  case Variant::Original:
    break;
  case Variant::InL1:
    Clone.moveToL1(/*KeepsChains=*/true);
    break;
  case Variant::ArithmeticOnly:
    Clone.dropAccesses();
    break;
  case Variant::AccessesOnly:
    Clone.dropArithmetic();
    break;
  case Variant::Unchained:
    Clone.moveToL1(/*KeepsChains=*/false);
    Clone.cutChains();
    break;
  case Variant::Undivided:
    Clone.moveToL1(/*KeepsChains=*/true);
    Clone.dropDivides();
    break;
  }
  ADCEPass().run(Clone.function(), Known);
  Known.invalidate(Clone.function(), PreservedAnalyses::none());
  return &Clone.function();
}

} // namespace loopreport
