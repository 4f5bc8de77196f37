//===- Lookup.cpp - Finding a thread's counters ---------------------------===//

#include "passes/counters/Lookup.h"

#include "passes/facts/Compatibility.h"
#include "runtime/Format.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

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

/// How the thunk that calls the runtime keeps its caller's vector registers.
struct Keeping {
  /// The linker keeps one thunk of a name, from objects of any version.
  StringLiteral Thunk;
  /// Each takes the address of an area. Empty if the caller keeps them.
  StringLiteral Save;
  StringLiteral Restore;
};
constexpr Keeping ByCaller = {"loopreport.attach.offset", "", ""};
constexpr Keeping ForSse = {"loopreport.attach.sse", "fxsave64 ($0)",
                            "fxrstor64 ($0)"};
/// The mask selects the state of x87, SSE, AVX, AVX-512 and APX. XSAVE leaves
/// most of its header as it is, and XRSTOR needs that to be zero.
constexpr Keeping ForAvx = {
    "loopreport.attach.avx",
    "xorl %edx, %edx\n"
    ".irp at, 512, 520, 528, 536, 544, 552, 560, 568\n"
    "movq %rdx, \\at($0)\n"
    ".endr\n"
    "movl $$0x800e7, %eax\nxsave64 ($0)",
    "xorl %edx, %edx\nmovl $$0x800e7, %eax\nxrstor64 ($0)"};
/// Where that state ends, in XSAVE's standard format.
constexpr unsigned AreaBytes = 2688;
constexpr unsigned AreaAlignment = 64;

Value *callRuntime(IRBuilder<> &Builder, Module &M) {
  auto Bound = [&](StringRef Which) {
    auto *Symbol = cast<GlobalVariable>(M.getOrInsertGlobal(
        (Which + format::CountersSection).str(), Builder.getInt8Ty()));
    Symbol->setLinkage(GlobalValue::ExternalWeakLinkage);
    Symbol->setVisibility(GlobalValue::HiddenVisibility);
    return Symbol;
  };
  Type *Pointer = Builder.getPtrTy();
  return Builder.CreateCall(M.getOrInsertFunction(format::AttachFunction,
                                                  Builder.getInt64Ty(), Pointer,
                                                  Pointer, Pointer),
                            {Bound("__start_"), Bound("__stop_"),
                             Builder.CreateThreadLocalAddress(biasOf(M))});
}

/// Calls the runtime, and keeps its caller's general registers, so that a hot
/// function need not save any for a call that it almost never makes. It returns
/// the bias only to a caller that keeps the others.
Function *attachThunk(Module &M, const Keeping &How) {
  if (Function *Known = M.getFunction(How.Thunk))
    return Known;
  IRBuilder<> Builder(M.getContext());
  Function *Thunk = Function::createWithDefaultAttr(
      FunctionType::get(How.Save.empty() ? Builder.getInt64Ty()
                                         : Builder.getVoidTy(),
                        /*isVarArg=*/false),
      GlobalValue::LinkOnceODRLinkage, 0, How.Thunk, &M);
  shareInModule(*Thunk);
  Thunk->setCallingConv(CallingConv::PreserveMost);
  Thunk->addFnAttr("stackrealign");
  for (Attribute::AttrKind Kind :
       {Attribute::Cold, Attribute::NoInline, Attribute::NoUnwind,
        Attribute::DisableSanitizerInstrumentation})
    Thunk->addFnAttr(Kind);
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Thunk));
  if (How.Save.empty()) {
    Builder.CreateRet(callRuntime(Builder, M));
    return Thunk;
  }

  AllocaInst *Area =
      Builder.CreateAlloca(ArrayType::get(Builder.getInt8Ty(), AreaBytes));
  Area->setAlignment(Align(AreaAlignment));
  auto Run = [&](StringRef Text) {
    auto *Type = FunctionType::get(Builder.getVoidTy(), {Area->getType()},
                                   /*isVarArg=*/false);
    Builder.CreateCall(InlineAsm::get(Type, Text,
                                      "r,~{rax},~{rdx},~{memory},~{flags}",
                                      /*hasSideEffects=*/true),
                       {Area});
  };
  Run(How.Save);
  callRuntime(Builder, M);
  Run(How.Restore);
  Builder.CreateRetVoid();
  return Thunk;
}

Value *lookupInAssembly(IRBuilder<> &Builder, GlobalVariable *Slots) {
  Function &Caller = *Builder.GetInsertBlock()->getParent();
  Module &M = *Caller.getParent();
  Caller.addFnAttr(Attribute::NoRedZone);
  bool HasAvx = Caller.getFnAttribute("target-features")
                    .getValueAsString()
                    .contains("+avx");
  Type *Pointer = Builder.getPtrTy();
  auto *Signature = FunctionType::get(Pointer, {Pointer, Pointer, Pointer},
                                      /*isVarArg=*/false);
  CallInst *Lookup = Builder.CreateCall(
      InlineAsm::get(Signature,
                     "leaq $1, $0\naddq $2, $0\njns 1f\n"
                     "call ${3:P}\nleaq $1, $0\naddq $2, $0\n1:",
                     "=&r,*m,*m,X,~{r11},~{flags}", /*hasSideEffects=*/true),
      {Slots, Builder.CreateThreadLocalAddress(biasOf(M)),
       attachThunk(M, HasAvx ? ForAvx : ForSse)});
  for (unsigned Argument : {0, 1})
    Lookup->addParamAttr(Argument,
                         Attribute::get(M.getContext(), Attribute::ElementType,
                                        Builder.getInt64Ty()));
  Lookup->setDoesNotThrow();
  hideFromSanitizers(Lookup);
  return Lookup;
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

/// An alloca that ended up after a branch would no longer be static.
void hoistAllocas(Instruction *Point) {
  BasicBlock *Block = Point->getParent();
  for (Instruction &Later : make_early_inc_range(
           make_range(std::next(Point->getIterator()), Block->end())))
    if (auto *Slot = dyn_cast<AllocaInst>(&Later);
        Slot && Slot->isStaticAlloca())
      Slot->moveBefore(*Block, Point->getIterator());
}

} // namespace

bool takesX86Assembly(const Module &M) {
  auto For = Triple(M.getTargetTriple());
  std::string Unused;
  const Target *Found =
      TargetRegistry::lookupTarget(compat::named(For), Unused);
  return For.getArch() == Triple::x86_64 && Found && Found->hasMCAsmParser();
}

void hideFromSanitizers(Instruction *I) {
  I->setMetadata(LLVMContext::MD_nosanitize, MDNode::get(I->getContext(), {}));
}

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

Value *emitLookup(GlobalVariable *Slots, Instruction *Point, bool IsFirst) {
  Module &M = *Slots->getParent();
  bool InAssembly = takesX86Assembly(M);
  IRBuilder<> Builder(Point);
  if (InAssembly && !IsFirst)
    return lookupInAssembly(Builder, Slots);

  hoistAllocas(Point);
  BasicBlock *Block = Point->getParent();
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
  Value *Attached = nullptr;
  if (InAssembly) {
    Attached = lookupInAssembly(Builder, Slots);
  } else {
    CallInst *Call = Builder.CreateCall(attachThunk(M, ByCaller));
    Call->setCallingConv(CallingConv::PreserveMost);
    Attached = Builder.CreateIntToPtr(SumOf(Call), Builder.getPtrTy());
  }

  Builder.SetInsertPoint(Point);
  PHINode *Base = Builder.CreatePHI(Builder.getPtrTy(), 2);
  Base->addIncoming(Usual, Block);
  Base->addIncoming(Attached, Once->getParent());
  return Base;
}

} // namespace loopreport
