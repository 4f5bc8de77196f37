//===- Storage.cpp - A function's counters in the IR ----------------------===//

#include "passes/counters/Storage.h"

#include "passes/counters/Lookup.h"
#include "runtime/Format.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace loopreport {
namespace {

/// The last point outside any loop that every increment comes after.
Instruction *beforeAll(ArrayRef<Increment> Increments, const DominatorTree &DT,
                       const LoopInfo &LI) {
  Instruction *Point = Increments.front().Before;
  for (const Increment &Increment : Increments)
    Point = DT.findNearestCommonDominator(Point, Increment.Before);
  while (LI.getLoopFor(Point->getParent()))
    Point =
        DT.getNode(Point->getParent())->getIDom()->getBlock()->getTerminator();
  return Point;
}

/// Where the code after \p Switch must find its counters anew. A loop that has
/// no increment can leave that until it ends.
SmallVector<Instruction *, 2>
pointsAfter(Instruction &Switch, const LoopInfo &LI,
            const SmallPtrSetImpl<const Loop *> &Counting) {
  const Loop *Idle = nullptr;
  for (const Loop *L = LI.getLoopFor(Switch.getParent());
       L && !Counting.contains(L); L = L->getParentLoop())
    Idle = L;
  if (!Idle && !Switch.isTerminator())
    return {Switch.getNextNode()};
  SmallVector<BasicBlock *> Next;
  if (Idle)
    Idle->getExitBlocks(Next);
  else
    append_range(Next, successors(&Switch));
  return map_to_vector<2>(
      Next, [](BasicBlock *Block) { return &*Block->getFirstInsertionPt(); });
}

/// The instructions before which a function finds its counters, from last to
/// first. Each of them is the last such point on some path to an increment.
SmallVector<Instruction *> lookupPoints(Instruction *First, const LoopInfo &LI,
                                        ArrayRef<Increment> Increments,
                                        const Hazards &Risks) {
  Function &F = *First->getFunction();
  SmallPtrSet<const Loop *, 8> Counting;
  for (const Increment &Add : Increments)
    for (const Loop *L = LI.getLoopFor(Add.Before->getParent());
         L && Counting.insert(L).second;)
      L = L->getParentLoop();
  SmallPtrSet<Instruction *, 16> Candidates;
  Candidates.insert(First);
  for (Instruction &I : instructions(F))
    if (Risks.mayChangeThread(I))
      for (Instruction *Point : pointsAfter(I, LI, Counting))
        Candidates.insert(Point);

  SmallPtrSet<Instruction *, 32> Reached;
  SmallVector<Instruction *> Work;
  for (const Increment &Add : Increments)
    Work.push_back(Add.Before);
  while (!Work.empty()) {
    Instruction *At = Work.pop_back_val();
    if (!Reached.insert(At).second || Candidates.contains(At))
      continue;
    if (Instruction *Earlier = At->getPrevNode())
      Work.push_back(Earlier);
    else
      for (BasicBlock *From : predecessors(At->getParent()))
        Work.push_back(From->getTerminator());
  }
  SmallVector<Instruction *> Points;
  for (BasicBlock &Block : reverse(F))
    for (Instruction &I : reverse(Block))
      if (Candidates.contains(&I) && Reached.contains(&I))
        Points.push_back(&I);
  return Points;
}

/// A signal handler must not get between the load and the store, which a back
/// end is free to separate. \p InOneInstruction needs x86's assembly.
void emitAdd(IRBuilder<> &Builder, Value *Counter, Value *Amount,
             bool InOneInstruction, bool InHandler) {
  Type *Word = Builder.getInt64Ty();
  if (InOneInstruction) {
    auto *Signature = FunctionType::get(
        Builder.getVoidTy(), {Counter->getType(), Word, Counter->getType()},
        /*isVarArg=*/false);
    CallInst *Add = Builder.CreateCall(InlineAsm::get(Signature, "addq $1, $0",
                                                      "=*m,er,*m,~{flags}",
                                                      /*hasSideEffects=*/false),
                                       {Counter, Amount, Counter});
    for (unsigned Argument : {0, 2})
      Add->addParamAttr(Argument, Attribute::get(Builder.getContext(),
                                                 Attribute::ElementType, Word));
    Add->setDoesNotThrow();
    hideFromSanitizers(Add);
  } else if (InHandler) {
    hideFromSanitizers(Builder.CreateAtomicRMW(
        AtomicRMWInst::Add, Counter, Amount, MaybeAlign(),
        AtomicOrdering::Monotonic, SyncScope::SingleThread));
  } else {
    LoadInst *Old = Builder.CreateLoad(Word, Counter);
    hideFromSanitizers(Old);
    hideFromSanitizers(
        Builder.CreateStore(Builder.CreateAdd(Old, Amount), Counter));
  }
}

} // namespace

GlobalVariable *emitCounters(Function &F, uint32_t NumCounters,
                             ArrayRef<Increment> Increments,
                             const Hazards &Risks) {
  auto *Array = ArrayType::get(Type::getInt64Ty(F.getContext()), NumCounters);
  auto *Slots = new GlobalVariable(
      *F.getParent(), Array, /*isConstant=*/false, GlobalValue::PrivateLinkage,
      Constant::getNullValue(Array), "loopreport.counters");
  Slots->setSection(format::CountersSection);
  Slots->setAlignment(Align(sizeof(uint64_t)));
  Slots->setComdat(F.getComdat());
  GlobalValue::SanitizerMetadata Unchecked;
  Unchecked.NoAddress = Unchecked.NoHWAddress = true;
  Slots->setSanitizerMetadata(Unchecked);

  DominatorTree DT(F);
  LoopInfo LI(DT);
  Instruction *First = beforeAll(Increments, DT, LI);
  SmallVector<Instruction *> Points =
      lookupPoints(First, LI, Increments, Risks);
  IRBuilder<> Builder(&F.getEntryBlock().front());
  AllocaInst *Base = Builder.CreateAlloca(Builder.getPtrTy());
  for (Instruction *Point : Points) {
    Value *Found = emitLookup(Slots, Point, /*IsFirst=*/Point == First);
    Builder.SetInsertPoint(Point);
    Builder.CreateStore(Found, Base);
  }
  bool InOneInstruction = takesX86Assembly(*F.getParent());
  for (const Increment &Add : Increments) {
    Builder.SetInsertPoint(Add.Before);
    emitAdd(Builder,
            Builder.CreateConstGEP1_64(
                Builder.getInt8Ty(),
                Builder.CreateLoad(Builder.getPtrTy(), Base),
                (Add.Counter * sizeof(uint64_t)) - format::BiasOffset),
            Add.Amount, InOneInstruction, Risks.mayRunInHandler(F));
  }
  DT.recalculate(F);
  PromoteMemToReg({Base}, DT);
  return Slots;
}

void admitMemoryEffects(ArrayRef<Function *> Counted) {
  SetVector<Function *> Affected(Counted.begin(), Counted.end());
  for (size_t Index = 0; Index < Affected.size(); ++Index) {
    Function *F = Affected[Index];
    for (Attribute::AttrKind Claim :
         {Attribute::Memory, Attribute::Speculatable}) {
      F->removeFnAttr(Claim);
      for (User *U : F->users())
        if (auto *Call = dyn_cast<CallBase>(U)) {
          Call->removeFnAttr(Claim);
          Affected.insert(Call->getFunction());
        }
    }
  }
}

} // namespace loopreport
