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
  Copy(const ReplayLegality &Of, StructType *Entry, unsigned VectorBits)
      : Of(Of), Builder(Entry->getContext()), Hidden(Builder, VectorBits) {
    Function &Owner = *Of.L.getHeader()->getParent();
    Type *Pointer = Builder.getPtrTy();
    Made = Function::Create(
        FunctionType::get(Builder.getVoidTy(),
                          {Pointer, Builder.getInt64Ty(), Pointer}, false),
        GlobalValue::InternalLinkage, "loopreport_variant", Owner.getParent());
    Made->setComdat(Owner.getComdat());
    Made->addFnAttr(Attribute::NoUnwind);
    Made->addFnAttr(Attribute::DisableSanitizerInstrumentation);
    for (StringRef Name : {"target-cpu", "target-features", "tune-cpu",
                           "prefer-vector-width", "min-legal-vector-width"})
      if (Owner.hasFnAttribute(Name))
        Made->addFnAttr(Owner.getFnAttribute(Name));
    cloneInto(Entry);
  }

  Function &function() { return *Made; }

  void keepResults() {
    Builder.SetInsertPoint(Next, Next->begin());
    for (Instruction *Each : Of.Results)
      Hidden.keep(twin(Each));
  }

  void capture() {
    for (const MemoryUse &Each : Of.Accesses) {
      Builder.SetInsertPoint(twin(Each.At)->getNextNode());
      Builder.CreateAlignedStore(twin(Each.data()),
                                 slot(Made->getArg(2), Each.Slot), Align());
    }
  }

  void moveToL1(bool KeepsChains) {
    erase(Of.Prefetches);
    Builder.SetInsertPoint(&*header()->getFirstInsertionPt());
    // Otherwise the loads would be moved out of the loop.
    Value *Slots = Hidden.hide(Made->getArg(2));
    for (const MemoryUse &Each : Of.Accesses) {
      if (Each.How == Moves::Never && KeepsChains)
        continue;
      Instruction *At = twin(Each.At);
      Builder.SetInsertPoint(At);
      Value *Address = slot(
          Slots, KeepsChains ? Each.SharedSlot.value_or(Each.Slot) : Each.Slot);
      // An irregular access still waits for its address.
      if (Each.How == Moves::Irregularly) {
        Value *Index = indexOf(Each);
        Value *Zero = Builder.CreateAnd(Index, zeroOf(Index->getType()));
        if (Index->getType()->isVectorTy() ==
            At->getOperand(Each.Address)->getType()->isVectorTy())
          Address = Builder.CreateGEP(Builder.getInt8Ty(), Address, Zero);
        else
          At->setOperand(Each.Address + 1, Zero);
      }
      At->setOperand(Each.Address, Address);
    }
  }

  void dropAccesses() {
    erase(Of.Prefetches);
    for (const MemoryUse &Each : Of.Accesses) {
      if (Each.How == Moves::Never)
        continue;
      Instruction *At = twin(Each.At);
      Builder.SetInsertPoint(At);
      if (Each.How == Moves::Irregularly)
        Hidden.keep(indexOf(Each));
      if (Each.Stores)
        Hidden.keep(At->getOperand(0));
      else
        At->replaceAllUsesWith(Hidden.hide(captured(Each)));
      At->eraseFromParent();
    }
  }

  void dropArithmetic() {
    bool Indexes = any_of(Of.Accesses, [](const MemoryUse &Each) {
      return Each.How == Moves::Irregularly;
    });
    for (const MemoryUse &Each : Of.Accesses) {
      Instruction *At = twin(Each.At);
      Builder.SetInsertPoint(At->getNextNode());
      if (!Each.Stores)
        Hidden.keep(At);
      // An integer that is stored may come back as an index.
      else if (!Indexes || Each.data()->getType()->isFPOrFPVectorTy())
        At->setOperand(0, captured(Each));
    }
    // The math functions, whose only effect is on errno.
    for (BasicBlock *Block : Of.L.blocks())
      for (Instruction &I : *Block)
        if (isa<CallInst>(I) && !isa<IntrinsicInst>(I) &&
            !is_contained(Of.Omitted, &I)) {
          cast<CallInst>(twin(&I))->setDoesNotAccessMemory();
          cast<CallInst>(twin(&I))->addFnAttr(Attribute::WillReturn);
        }
  }

  void cutChains() {
    for (PHINode *Each : Of.Carried) {
      auto *Phi = cast<PHINode>(twin(Each));
      for (BasicBlock *From : Phi->blocks())
        if (From != Start) {
          Builder.SetInsertPoint(From->getTerminator());
          Hidden.keep(Phi->getIncomingValueForBlock(From));
        }
    }
    Builder.SetInsertPoint(&*header()->getFirstInsertionPt());
    for (PHINode *Each : Of.Carried) {
      auto *Phi = cast<PHINode>(twin(Each));
      Phi->replaceAllUsesWith(
          Hidden.hide(Phi->getIncomingValueForBlock(Start)));
    }
  }

  void dropDivides() {
    for (Instruction *Each : Of.Divides) {
      Instruction *At = twin(Each);
      Builder.SetInsertPoint(At);
      Value *By = At->getOperand(isa<CallInst>(At) ? 0 : 1);
      At->replaceAllUsesWith(Builder.CreateBinOp(
          At->isIntDivRem() ? Instruction::Mul : Instruction::FMul,
          At->getOperand(0), By));
      At->eraseFromParent();
    }
  }

private:
  void cloneInto(StructType *Entry) {
    LLVMContext &Context = Builder.getContext();
    BasicBlock *First = BasicBlock::Create(Context, "", Made);
    Start = BasicBlock::Create(Context, "", Made);
    Builder.SetInsertPoint(First);
    Builder.CreateBr(Start);
    Builder.SetInsertPoint(Start);
    PHINode *Number = Builder.CreatePHI(Builder.getInt64Ty(), 2);
    for (auto [Field, Input] : enumerate(Of.Inputs))
      Twins[Input] = Builder.CreateAlignedLoad(
          Input->getType(),
          Builder.CreateGEP(Entry, Made->getArg(0),
                            {Number, Builder.getInt32(Field)}),
          Align());

    // This block is made first, since the copied blocks branch into the
    // original loop until they are remapped.
    Next = BasicBlock::Create(Context, "", Made);
    Twins[Of.L.getLoopPreheader()] = Start;
    Twins[Of.L.getExitBlock()] = Next;
    SmallVector<BasicBlock *> Blocks;
    for (BasicBlock *Block : Of.L.blocks()) {
      Twins[Block] =
          Blocks.emplace_back(CloneBasicBlock(Block, Twins, "", Made));
      for (Instruction &I : *Blocks.back()) {
        I.dropDbgRecords();
        I.dropUnknownNonDebugMetadata();
        I.setDebugLoc({});
      }
    }
    remapInstructionsInBlocks(Blocks, Twins);
    erase(Of.Omitted);
    Builder.CreateBr(header());

    BasicBlock *Last = BasicBlock::Create(Context, "", Made);
    Builder.SetInsertPoint(Next);
    Value *Done = Builder.CreateAdd(Number, Builder.getInt64(1));
    Builder.CreateCondBr(Builder.CreateICmpULT(Done, Made->getArg(1)), Start,
                         Last);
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
  BasicBlock *header() { return cast<BasicBlock>(Twins[Of.L.getHeader()]); }

  void erase(ArrayRef<Instruction *> Originals) {
    for (Instruction *Each : Originals) {
      Instruction *At = twin(Each);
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
      Builder.SetInsertPoint(Made->getEntryBlock().getTerminator());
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
    Builder.SetInsertPoint(Made->getEntryBlock().getTerminator());
    return Known.emplace_back(Builder.CreateAlignedLoad(
        Moved, slot(Made->getArg(2), Use.Slot), Align()));
  }

  const ReplayLegality &Of;
  IRBuilder<> Builder;
  Opaque Hidden;
  Function *Made = nullptr;
  /// The blocks before and after the loop.
  BasicBlock *Start = nullptr;
  BasicBlock *Next = nullptr;
  ValueToValueMapTy Twins;
  DenseMap<Type *, Value *> Zeros;
  DenseMap<Type *, SmallVector<Value *>> Captured;
};

bool hasChain(const ReplayLegality &Of) {
  return !Of.Carried.empty() || any_of(Of.Accesses, [](const MemoryUse &Each) {
    return Each.SharedSlot || (Each.Stores && Each.How == Moves::Never);
  });
}

} // namespace

Function *makeVariant(const ReplayLegality &Of, Variant Which,
                      StructType *Entry, FunctionAnalysisManager &Known) {
  if ((Which == Variant::Unchained && !hasChain(Of)) ||
      (Which == Variant::Undivided && Of.Divides.empty()) ||
      (Which == Variant::AccessesOnly && Of.Accesses.empty()))
    return nullptr;
  uint64_t VectorBits =
      Known.getResult<TargetIRAnalysis>(*Of.L.getHeader()->getParent())
          .getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector);
  Copy Made(Of, Entry, std::max<uint64_t>(VectorBits, 128));
  if (Which != Variant::AccessesOnly)
    Made.keepResults();
  switch (Which) {
  case Variant::Capture:
    Made.capture();
    break;
  case Variant::Original:
    break;
  case Variant::InL1:
    Made.moveToL1(/*KeepsChains=*/true);
    break;
  case Variant::ArithmeticOnly:
    Made.dropAccesses();
    break;
  case Variant::AccessesOnly:
    Made.dropArithmetic();
    break;
  case Variant::Unchained:
    Made.moveToL1(/*KeepsChains=*/false);
    Made.cutChains();
    break;
  case Variant::Undivided:
    Made.moveToL1(/*KeepsChains=*/true);
    Made.dropDivides();
    break;
  }
  ADCEPass().run(Made.function(), Known);
  Known.invalidate(Made.function(), PreservedAnalyses::none());
  return &Made.function();
}

} // namespace loopreport
