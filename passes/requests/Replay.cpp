//===- Replay.cpp - Handing a loop to the runtime to replay ---------------===//

#include "passes/requests/Replay.h"

#include "passes/facts/Compatibility.h"
#include "passes/facts/Requests.h"
#include "passes/requests/Hints.h"
#include "passes/requests/Sites.h"
#include "passes/requests/Variants.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace loopreport {
namespace {

/// A loop may load its bound anew on each trip, as OpenMP's do, only because
/// the optimizer cannot rule out a write to it. While this lives, the loop has
/// the bound that it starts with.
class FixedBound {
public:
  explicit FixedBound(Loop &L) {
    BasicBlock *Last = L.getExitingBlock();
    auto *Exit = Last ? dyn_cast<BranchInst>(Last->getTerminator()) : nullptr;
    if (auto *Test = Exit ? dyn_cast<ICmpInst>(Exit->getCondition()) : nullptr)
      for (Use &Side : Test->operands())
        fix(isa<CastInst>(Side) && L.contains(cast<Instruction>(Side))
                ? cast<CastInst>(Side)->getOperandUse(0)
                : Side,
            L);
  }
  FixedBound(const FixedBound &) = delete;
  FixedBound &operator=(const FixedBound &) = delete;

  ~FixedBound() {
    for (auto [Where, Load] : Replaced) {
      auto *First = cast<Instruction>(Where->get());
      Where->set(Load);
      if (First->use_empty())
        First->eraseFromParent();
    }
  }

private:
  void fix(Use &Bound, Loop &L) {
    auto *Load = dyn_cast<LoadInst>(Bound);
    if (!Load || !L.contains(Load) || !Load->isSimple() ||
        !L.hasLoopInvariantOperands(Load) ||

        any_of(Load->getPointerOperand()->users(),
               [&](const User *User) {
                 return isa<StoreInst, CallBase>(User) &&
                        L.contains(cast<Instruction>(User));
               }) ||
        !isSafeToSpeculativelyExecute(Load))
      return;
    Instruction *First = Load->clone();
    First->dropUnknownNonDebugMetadata();
    First->insertBefore(L.getLoopPreheader()->getTerminator()->getIterator());
    Bound.set(First);
    Replaced.emplace_back(&Bound, Load);
  }

  SmallVector<std::pair<Use *, LoadInst *>, 2> Replaced;
};

GlobalVariable *siteOf(const ReplayLegality &Legality,
                       const facts::Probe &Facts, StructType *Entry,
                       FunctionAnalysisManager &Known) {
  Function &F = *Legality.L.getHeader()->getParent();
  IRBuilder<> Builder(F.getContext());
  Constant *Null = Constant::getNullValue(Builder.getPtrTy());
  SmallVector<Constant *> Fields = {
      Builder.getInt64(F.getParent()->getDataLayout().getTypeAllocSize(Entry)),
      Builder.getInt64(Facts.IterationsPerTrip)};
  for (unsigned Index = 0; Index < format::NumVariants; ++Index) {
    Function *Variant =
        Facts.Refusal.empty()
            ? makeVariant(Legality, static_cast<format::Variant>(Index), Entry,
                          Known)
            : nullptr;
    Fields.push_back(Variant ? Variant : Null);
  }
  Fields.push_back(Null);
  return addSite(F, Facts, Fields);
}

void addReplay(Loop &L, Analyses &A, facts::Probe Facts,
               FunctionAnalysisManager &Known) {
  Function &F = *L.getHeader()->getParent();
  Module &M = *F.getParent();
  FixedBound Bound(L);
  ReplayLegality Parts(L, A);
  Facts.Refusal = Parts.Refusal;
  if (Facts.Refusal.empty() && !Facts.IterationsPerTrip)
    Facts.Refusal = "the iterations in one pass through its code are unknown";
  if (!Facts.Refusal.empty())
    Parts.Inputs.clear();
  auto *Entry = StructType::get(
      F.getContext(),
      to_vector(map_range(Parts.Inputs, std::mem_fn(&Value::getType))),
      /*isPacked=*/true);
  GlobalVariable *Site = siteOf(Parts, Facts, Entry, Known);

  Instruction *Before = L.getLoopPreheader()->getTerminator();
  IRBuilder<> Builder(&*F.getEntryBlock().begin());
  Value *Values = Builder.CreateAlloca(Entry);
  Builder.SetInsertPoint(Before);
  Type *Word = Builder.getInt64Ty();
  Value *Trips = Builder.getInt64(1);
  if (Facts.Refusal.empty())
    Trips = Builder.CreateAdd(
        Builder.CreateZExtOrTrunc(
            compat::expander<SCEVExpander>(A.SE).expandCodeFor(Parts.BackEdges,
                                                               nullptr, Before),
            Word),
        Trips);
  Value *Due = Builder.CreateThreadLocalAddress(
      addVariable(F, Builder.getInt64(0), /*PerThread=*/true));
  Value *Sum = Builder.CreateAdd(Builder.CreateLoad(Word, Due), Trips);
  Builder.CreateStore(Sum, Due);
  Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      Builder.CreateIsNotNeg(Sum), Before, /*Unreachable=*/false,
      MDBuilder(F.getContext()).createUnlikelyBranchWeights()));
  for (auto [Field, Input] : enumerate(Parts.Inputs))
    Builder.CreateAlignedStore(
        Input, Builder.CreateStructGEP(Entry, Values, Field), Align());
  Type *Pointer = Builder.getPtrTy();
  Builder
      .CreateCall(M.getOrInsertFunction(format::ReplayFunction,
                                        Builder.getVoidTy(), Pointer, Pointer,
                                        Pointer, Word),
                  {Site, Due, Values, Trips})
      ->setDoesNotThrow();
}

} // namespace

void addReplays(Function &F, const Description &Described,
                FunctionAnalysisManager &Known) {
  for (const Description::Cycle &Cycle : Described.Cycles) {
    const facts::Loop &Source = Described.Facts.Loops[Cycle.Loop];
    StringRef File = Described.Facts.Files[Source.Where.File].Path;
    if (!requestOf(F, facts::ReplayRequest, Source.Id, File).isValid())
      continue;
    facts::Probe Facts;
    Facts.Id = Source.Id;
    Facts.File = File;
    Facts.Kind = Source.Versions[Cycle.Version].Kind;
    Facts.IterationsPerTrip = Source.Versions[Cycle.Version].IterationsPerTrip;
    // Each probe changes the control flow.
    Analyses A(F);
    if (Loop *L = A.LI.getLoopFor(Cycle.Header); L && L->getLoopPreheader())
      addReplay(*L, A, std::move(Facts), Known);
  }
}

} // namespace loopreport
