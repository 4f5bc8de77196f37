//===- Instances.cpp - Telling the runtime of each entry ------------------===//

#include "passes/requests/Instances.h"

#include "passes/analysis/Addresses.h"
#include "passes/analysis/Work.h"
#include "passes/describe/Naming.h"
#include "passes/facts/Compatibility.h"
#include "passes/facts/Requests.h"
#include "passes/requests/Hints.h"
#include "passes/requests/Sites.h"
#include "runtime/ProbeFormat.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace loopreport {
namespace {

constexpr StringLiteral Mark = "loopreport.instances";

class InstanceProbe {
public:
  InstanceProbe(Loop &L, Analyses &A)
      : L(L), A(A), F(*L.getHeader()->getParent()), Names(*F.getParent()),
        Before(L.getLoopPreheader()->getTerminator()), Builder(Before),
        Expander(compat::expander<SCEVExpander>(A.SE)) {
    // The canonical mode would add a counter to the loops around it.
    Expander.disableCanonicalMode();
  }

  void install(const MDNode &Request) {
    Facts.Id = cast<MDString>(Request.getOperand(1))->getString();
    Facts.File = cast<MDString>(Request.getOperand(2))->getString();
    findStreams();
    Value *Trips = countTrips();

    Type *Word = Builder.getInt64Ty();
    Type *Pointer = Builder.getPtrTy();
    GlobalVariable *Site =
        addSite(F, Facts, {Builder.getInt64(Facts.Streams.size())});
    GlobalVariable *State = addVariable(F,
                                        Constant::getNullValue(ArrayType::get(
                                            Word, format::InstancesStateWords)),
                                        /*PerThread=*/true);
    Value *Began =
        call(format::EnterFunction, FunctionType::get(Word, {Pointer}, false),
             {Builder.CreateThreadLocalAddress(State)});
    SmallVector<BasicBlock *> Exits;
    L.getUniqueExitBlocks(Exits);
    for (BasicBlock *Exit : Exits) {
      Builder.SetInsertPoint(Exit, Exit->getFirstInsertionPt());
      Builder.SetCurrentDebugLocation(Before->getDebugLoc());
      SmallVector<Value *> Arguments = {
          Site, Builder.CreateThreadLocalAddress(State), Began, Trips};
      append_range(Arguments, Bounds);
      call(format::LeaveFunction,
           FunctionType::get(Builder.getVoidTy(),
                             {Pointer, Pointer, Word, Word}, true),
           Arguments);
    }
  }

private:
  /// The optimizer may keep the program's data in registers across it.
  Value *call(StringRef Name, FunctionType *Type, ArrayRef<Value *> Arguments) {
    CallInst *Call = Builder.CreateCall(
        F.getParent()->getOrInsertFunction(Name, Type), Arguments);
    Call->setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
    Call->setDoesNotThrow();
    Call->addFnAttr(Attribute::WillReturn);
    return Call;
  }

  bool isKnownBefore(const SCEV *Value) const {
    return !isa<SCEVCouldNotCompute>(Value) &&
           Expander.isSafeToExpandAt(Value, Before);
  }

  Value *expand(const SCEV *Value) {
    return Expander.expandCodeFor(Value, Value->getType(), Before);
  }

  Value *countTrips() {
    Type *Word = Builder.getInt64Ty();
    const SCEV *Taken = A.SE.getBackedgeTakenCount(&L);
    // A call in it may leave by another way, and then Taken does not hold.
    if (isKnownBefore(Taken) && A.SE.loopHasNoAbnormalExits(&L))
      return expand(A.SE.getAddExpr(A.SE.getTruncateOrZeroExtend(Taken, Word),
                                    A.SE.getOne(Word)));
    IRBuilder<> Inside(L.getHeader(), L.getHeader()->begin());
    PHINode *Done = Inside.CreatePHI(Word, 2);
    Inside.SetInsertPoint(L.getHeader(), L.getHeader()->getFirstInsertionPt());
    Value *Trips = Inside.CreateAdd(Done, Inside.getInt64(1));
    for (BasicBlock *From : predecessors(L.getHeader()))
      Done->addIncoming(L.contains(From) ? Trips : Inside.getInt64(0), From);
    return Trips;
  }

  void findStreams() {
    WorkAnalysis Works(F);
    Addresses Linear(L, A);
    SmallDenseSet<std::pair<const SCEV *, unsigned>> Seen;
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block)
        for (const Access &Access : Works.accesses(I)) {
          if (A.LI.getLoopFor(Block) != &L || Access.Scattered)
            continue;
          const SCEV *Address = A.SE.getSCEV(Access.Address);
          if (Seen.insert({Address, I.mayWriteToMemory()}).second &&
              !addStream(I, Address, Access.Bytes))
            Facts.MissesStreams |=
                any_of(Linear.of(*Access.Address), [&](const SCEV *Regular) {
                  return A.SE.hasComputableLoopEvolution(Regular, &L);
                });
        }
  }

  bool addStream(const Instruction &I, const SCEV *Address, uint64_t Bytes) {
    const auto *Moving = steppingIn(Address, L);
    if (!Moving || Facts.Streams.size() == format::MaxProbedStreams)
      return false;
    const SCEV *Step = Moving->getOperand(1);
    if (!isKnownBefore(Moving->getStart()) || !isKnownBefore(Step))
      return false;
    Value *Start = Builder.CreatePtrToInt(expand(Moving->getStart()),
                                          Builder.getInt64Ty());
    // Going down, a vector ends where its first element does.
    if (A.SE.isKnownNegative(Step))
      Start = Builder.CreateAdd(Start, Builder.getInt64(Bytes));
    Bounds.push_back(Start);
    Bounds.push_back(
        Builder.CreateSExtOrTrunc(expand(Step), Builder.getInt64Ty()));

    facts::ProbedStream &Added = Facts.Streams.emplace_back();
    Added.Bytes = Bytes;
    Added.Stores = I.mayWriteToMemory();
    Added.SetAtRunTime = !isa<SCEVConstant>(Step);
    for (const DILocation *At = I.getDebugLoc(); At && !Added.Where.Line;
         At = At->getInlinedAt())
      if (!Names.isSystemHeader(At->getFile()))
        Added.Where = {Names.resolve(At->getFile()).Path, At->getLine(),
                       At->getColumn()};
    return true;
  }

  Loop &L;
  Analyses &A;
  Function &F;
  Naming Names;
  Instruction *Before;
  IRBuilder<> Builder;
  SCEVExpander Expander;
  facts::Probe Facts;
  /// The start and the step of each stream.
  SmallVector<Value *> Bounds;
};

const MDNode *markOf(const Loop *L) { return findOptionMDForLoop(L, Mark); }

} // namespace

MDNode *instancesMark(LLVMContext &Context, StringRef Id, StringRef File) {
  return MDNode::get(Context,
                     {MDString::get(Context, Mark), MDString::get(Context, Id),
                      MDString::get(Context, File)});
}

PreservedAnalyses InstancesPass::run(Function &F,
                                     FunctionAnalysisManager &Known) {
  if (!hasRequest(F, facts::InstancesRequest) ||
      none_of(Known.getResult<LoopAnalysis>(F).getLoopsInPreorder(), markOf))
    return PreservedAnalyses::all();
  // Through a pass manager, so that the ledger sees it.
  FunctionPassManager Simplify;
  Simplify.addPass(LoopSimplifyPass());
  Simplify.run(F, Known);

  Analyses A(F);
  for (Loop *L : A.LI.getLoopsInPreorder())
    if (const MDNode *Request = markOf(L); Request && L->isLoopSimplifyForm()) {
      InstanceProbe(*L, A).install(*Request);
      // With -flto this pass may run again.
      L->setLoopID(makePostTransformationMetadata(F.getContext(),
                                                  L->getLoopID(), {Mark}, {}));
    }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace loopreport
