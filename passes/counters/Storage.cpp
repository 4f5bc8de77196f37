//===- Storage.cpp - A function's counters in the IR ----------------------===//

#include "passes/counters/Storage.h"

#include "passes/facts/Compatibility.h"
#include "runtime/Format.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace loopreport {
namespace {

/// The bias until a thread has attached. Adding an address to it sets the sign
/// flag, which saves a test.
constexpr uint64_t Unattached = uint64_t{1} << 63;

/// Makes the linker keep one \p Object for the whole executable or shared
/// library.
void shareInModule(GlobalObject &Object) {
  Object.setVisibility(GlobalValue::HiddenVisibility);
  Object.setDSOLocal(true);
  Object.setComdat(Object.getParent()->getOrInsertComdat(Object.getName()));
}

void hideFromSanitizers(Instruction *I) {
  I->setMetadata(LLVMContext::MD_nosanitize, MDNode::get(I->getContext(), {}));
}

/// Calls the runtime, and keeps its caller's registers, so that a hot function
/// need not save any for a call that it almost never makes.
Function *attachThunk(Module &M) {
  // An object from another version may hold a thunk for another word.
  constexpr StringLiteral Name = "loopreport.attach.offset";
  if (Function *Known = M.getFunction(Name))
    return Known;
  IRBuilder<> Builder(M.getContext());
  Function *Thunk = Function::createWithDefaultAttr(
      FunctionType::get(Builder.getInt64Ty(), /*isVarArg=*/false),
      GlobalValue::LinkOnceODRLinkage, 0, Name, &M);
  shareInModule(*Thunk);
  Thunk->setCallingConv(CallingConv::PreserveMost);
  Thunk->addFnAttr("stackrealign");
  for (Attribute::AttrKind Kind :
       {Attribute::Cold, Attribute::NoInline, Attribute::NoUnwind,
        Attribute::DisableSanitizerInstrumentation})
    Thunk->addFnAttr(Kind);

  auto Bound = [&](StringRef Which) {
    auto *Symbol =
        new GlobalVariable(M, Builder.getInt8Ty(), /*isConstant=*/false,
                           GlobalValue::ExternalWeakLinkage, nullptr,
                           Which + format::CountersSection);
    Symbol->setVisibility(GlobalValue::HiddenVisibility);
    return Symbol;
  };
  Type *Pointer = Builder.getPtrTy();
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Thunk));
  Builder.CreateRet(Builder.CreateCall(
      M.getOrInsertFunction(format::AttachFunction, Builder.getInt64Ty(),
                            Pointer, Pointer, Pointer),
      {Bound("__start_"), Bound("__stop_"),
       Builder.CreateThreadLocalAddress(biasOf(M))}));
  return Thunk;
}

/// Flang has no parser for assembly.
bool takesX86Assembly(const Module &M) {
  auto For = Triple(M.getTargetTriple());
  std::string Unused;
  const Target *Found =
      TargetRegistry::lookupTarget(compat::named(For), Unused);
  return For.getArch() == Triple::x86_64 && Found && Found->hasMCAsmParser();
}

/// A call that the back end sees would give a leaf function a stack frame on
/// all of its paths.
Value *callAttach(IRBuilder<> &Builder) {
  Function &Caller = *Builder.GetInsertBlock()->getParent();
  Function *Thunk = attachThunk(*Caller.getParent());
  bool IsLeaf = none_of(instructions(Caller), [](const Instruction &I) {
    return isa<CallBase>(I) && !isa<IntrinsicInst>(I);
  });
  if (!IsLeaf || !takesX86Assembly(*Caller.getParent())) {
    CallInst *Call = Builder.CreateCall(Thunk);
    Call->setCallingConv(CallingConv::PreserveMost);
    return Call;
  }
  Caller.addFnAttr(Attribute::NoRedZone);
  std::string Constraints =
      "={rax},X,~{r11},~{memory},~{flags},~{dirflag},~{fpsr}";
  for (auto [Bank, Size] : {std::pair("xmm", 32), std::pair("k", 8)})
    for (int Number = 0; Number < Size; ++Number)
      Constraints += (Twine(",~{") + Bank + Twine(Number) + "}").str();
  auto *Type = FunctionType::get(Builder.getInt64Ty(), {Thunk->getType()},
                                 /*isVarArg=*/false);
  return Builder.CreateCall(
      InlineAsm::get(Type, "call ${1:P}", Constraints, /*hasSideEffects=*/true),
      {Thunk});
}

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

/// The instructions before which \p F finds its counters, from last to first.
/// Each of them is the last such point on some path to an increment.
SmallVector<Instruction *> lookupPoints(Function &F,
                                        ArrayRef<Increment> Increments,
                                        const Hazards &Risks) {
  DominatorTree DT(F);
  LoopInfo LI(DT);
  SmallPtrSet<const Loop *, 8> Counting;
  for (const Increment &Add : Increments)
    for (const Loop *L = LI.getLoopFor(Add.Before->getParent());
         L && Counting.insert(L).second;)
      L = L->getParentLoop();
  SmallPtrSet<Instruction *, 16> Candidates;
  Candidates.insert(beforeAll(Increments, DT, LI));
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

/// AArch64's back end takes the thread pointer for a constant, and would keep
/// it across a call. On x86-64 each access reads it as a segment.
Value *addressOnThisThread(IRBuilder<> &Builder, GlobalVariable *Variable) {
  Value *Address = Builder.CreateThreadLocalAddress(Variable);
  if (!Triple(Variable->getParent()->getTargetTriple()).isAArch64())
    return Address;
  LLVMContext &Context = Builder.getContext();
  Value *Current = Builder.CreateIntrinsic(
      Builder.getInt64Ty(), Intrinsic::read_volatile_register,
      {MetadataAsValue::get(
          Context, MDNode::get(Context, MDString::get(Context, "tpidr_el0")))});
  Value *Offset = Builder.CreatePtrDiff(
      Builder.getInt8Ty(), Address,
      Builder.CreateIntrinsic(Builder.getPtrTy(), Intrinsic::thread_pointer,
                              {}));
  return Builder.CreateIntToPtr(Builder.CreateAdd(Current, Offset),
                                Builder.getPtrTy());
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

Value *emitBase(GlobalVariable *Slots, Instruction *Point) {
  // An alloca that ended up after the branch would no longer be static.
  BasicBlock *Block = Point->getParent();
  for (Instruction &Later : make_early_inc_range(
           make_range(std::next(Point->getIterator()), Block->end())))
    if (auto *Slot = dyn_cast<AllocaInst>(&Later);
        Slot && Slot->isStaticAlloca())
      Slot->moveBefore(*Block, Point->getIterator());

  Module &M = *Slots->getParent();
  IRBuilder<> Builder(Point);
  LoadInst *Known = Builder.CreateLoad(Builder.getInt64Ty(),
                                       addressOnThisThread(Builder, biasOf(M)));
  hideFromSanitizers(Known);
  auto SumOf = [&](Value *Bias) {
    return Builder.CreateAdd(Bias,
                             Builder.CreatePtrToInt(Slots, Bias->getType()));
  };
  Value *Sum = SumOf(Known);
  Value *Usual = Builder.CreateIntToPtr(Sum, Builder.getPtrTy());
  Instruction *Once = SplitBlockAndInsertIfThen(
      Builder.CreateIsNeg(Sum), Point, /*Unreachable=*/false,
      MDBuilder(M.getContext()).createUnlikelyBranchWeights());
  Builder.SetInsertPoint(Once);
  Value *First =
      Builder.CreateIntToPtr(SumOf(callAttach(Builder)), Builder.getPtrTy());

  Builder.SetInsertPoint(Point);
  PHINode *Base = Builder.CreatePHI(Builder.getPtrTy(), 2);
  Base->addIncoming(Usual, Block);
  Base->addIncoming(First, Once->getParent());
  return Base;
}

} // namespace

GlobalVariable *biasOf(Module &M) {
  constexpr StringLiteral Name = "loopreport.offset";
  if (GlobalVariable *Known = M.getNamedGlobal(Name))
    return Known;
  Type *Word = Type::getInt64Ty(M.getContext());
  auto *Bias = new GlobalVariable(M, Word, /*isConstant=*/false,
                                  GlobalValue::LinkOnceODRLinkage,
                                  ConstantInt::get(Word, Unattached), Name,
                                  nullptr, GlobalValue::InitialExecTLSModel);
  shareInModule(*Bias);
  return Bias;
}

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

  SmallVector<Instruction *> Points = lookupPoints(F, Increments, Risks);
  IRBuilder<> Builder(&F.getEntryBlock().front());
  AllocaInst *Base = Builder.CreateAlloca(Builder.getPtrTy());
  for (Instruction *Point : Points) {
    Value *Found = emitBase(Slots, Point);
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
  DominatorTree DT(F);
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
