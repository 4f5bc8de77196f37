//===- Tracker.cpp - Keeping the ledger true while passes run -------------===//

#include "passes/Tracker.h"

#include "passes/ledger/Printer.h"
#include "passes/ledger/Transfer.h"
#include "passes/ledger/Verifier.h"

#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace loopreport {
namespace {

template <typename T> T *unitAs(const Any &Unit) {
  const T *const *Found = any_cast<const T *>(&Unit);
  return Found ? const_cast<T *>(*Found) : nullptr;
}

} // namespace

Tracker::Tracker(Module &M, Ledger Initial, Pinning Pins)
    : M(M), TheLedger(std::move(Initial)), Pins(Pins) {}

void Tracker::beforePass(StringRef Name, const Any &Unit) {
  Pass = {};
  Pass.Name = Name;
  const Loop *L = unitAs<Loop>(Unit);
  Function *F = L ? L->getHeader()->getParent() : unitAs<Function>(Unit);
  if (L && Name.starts_with("PassManager<"))
    return;
  FunctionState *State = F ? TheLedger.stateOf(*F) : nullptr;
  bool MayCutShort = L && State &&
                     is_contained({"IndVarSimplifyPass", "LoopDeletionPass",
                                   "LoopIdiomRecognizePass"},
                                  Name) &&
                     !hasSideEffects(*L);
  Pass.OnLoop = L && State;
  if (Pass.OnLoop)
    Pass.MayMake = Backlog::changeBy(Name, *L, *State, MayCutShort);
  if (!L || !Late.admits(*L, Pass.MayMake))
    catchUp();
  if (F) {
    if (!State)
      return;
    Pass.Functions.emplace_back(F);
    // The observers of these two passes read the blocks of the shadow CFG.
    if (Name == "SimplifyCFGPass" || Name == "LoopVectorizePass")
      verifyOrRecover(TheLedger, *F, "before " + Name);
    if (traitsOf(Name).Skips && std::exchange(State->Stale, false))
      State->CFG->refreshEffects();
    if (L && Name == "LoopIdiomRecognizePass")
      Pass.Stores.emplace(*L);
    if (MayCutShort && Pass.MayMake == Backlog::Change::Urgent)
      Pass.EffectFree = SideEffectFreeLoop::note(*State->CFG, *L, LatestIdiom);
    if (Name == "DSEPass")
      rememberLengths(*F);
    if (Name == "SimplifyCFGPass" && Pins == Pinning::Allowed &&
        State->HasVersions)
      Pass.Branches.emplace(*State->CFG);
    if (Name == "LoopVectorizePass")
      Pass.Vectorizer =
          std::make_unique<VectorizerObserver>(TheLedger, *F, Pins);
    return;
  }
  const auto *Group = unitAs<LazyCallGraph::SCC>(Unit);
  Pass.ChangesAnyFunction =
      !Group || (Name != "InlinerPass" && Name != "PostOrderFunctionAttrsPass");
  if (!Pass.ChangesAnyFunction)
    for (const LazyCallGraph::Node &Member : *Group)
      Pass.Functions.emplace_back(&Member.getFunction());
}

void Tracker::afterPass(StringRef Name, const PreservedAnalyses &Kept) {
  Running Ran = std::exchange(Pass, {});
  if (Ran.Name != Name)
    return;
  for (Function *F : follow(Ran, Kept))
    followed(*F, Name, Ran.OnLoop);
  if (!verifiesStrictly() || !Late.empty())
    return;
  for (const WeakVH &F : Ran.Functions)
    if (F)
      verifyOrRecover(TheLedger, *cast<Function>(F), "after " + Name);
}

void Tracker::followed(Function &F, StringRef After, bool OnLoop) {
  LEDGER_DEBUG(F, printLedger(errs() << "*** After " << After << " ***\n",
                              TheLedger, F));
  if (OnLoop) {
    FunctionState &State = *TheLedger.stateOf(F);
    State.Revisited += State.CFG->Nodes.size();
  }
  // Loop passes are many, and a pass that is verified soon follows them.
  if (!OnLoop || verifiesStrictly())
    verifyOrRecover(TheLedger, F, "after " + After);
}

void Tracker::catchUp() {
  if (Function *F = Late.catchUp(TheLedger))
    followed(*F, "several loop passes", /*OnLoop=*/true);
}

void Tracker::verify(const Twine &When) {
  for (Function &F : M)
    verifyOrRecover(TheLedger, F, When);
}

void Tracker::finish() {
  verify("at the end of the pipeline");
  for (Function &F : M)
    if (TheLedger.stateOf(F) && eraseUnknownPins(TheLedger, F))
      reportBrokenAssumption(
          TheLedger, F,
          "it has an llvm.annotation call that the plugin did not make");
}

SmallVector<Function *> Tracker::follow(const Running &Ran,
                                        const PreservedAnalyses &Kept) {
  StringRef Name = Ran.Name;
  auto First = [&]() -> Function & {
    return *cast<Function>(Ran.Functions.front());
  };
  if (Ran.Vectorizer) {
    Ran.Vectorizer->finish();
    return {&First()};
  }
  // LLVM 22 makes a CRC table without saying that it changed anything.
  if (Ran.Stores && Ran.EffectFree)
    Ran.EffectFree->markInexactIfCrcTable(TheLedger,
                                          *TheLedger.stateOf(First())->CFG);
  if (Kept.areAllPreserved())
    return {};
  // Any other change might leave the loop with fewer trips than the call says.
  if (Name != "IndVarSimplifyPass")
    LatestIdiom = Ran.Stores ? Ran.Stores->result() : std::nullopt;
  if (Ran.MayMake != Backlog::Change::Urgent) {
    Late.add(First(), Ran.MayMake);
    return {};
  }
  if (Ran.EffectFree)
    Ran.EffectFree->recordSkippedTrips(TheLedger,
                                       *TheLedger.stateOf(First())->CFG);
  if (Ran.Branches)
    Ran.Branches->pinFolded(TheLedger, First(),
                            *TheLedger.stateOf(First())->CFG);

  // A pass that keeps every edge can only have made conditions constant.
  PassTraits Traits = traitsOf(Name);
  bool KeptEdges = Kept.allAnalysesInSetPreserved<CFGAnalyses>();
  if (!Traits.Known && KeptEdges)
    Traits = {};
  SmallVector<Function *> Changed;
  auto Consider = [&](Function &F) {
    if (F.isDeclaration())
      return;
    FunctionState *State = TheLedger.stateOf(F);
    if (State)
      State->Stale = true;
    // A function that the pass made may have labelled code of another.
    bool IsNew = Known.insert({&F, true}).second;
    if (State ? Traits.Inlines || !State->CFG->describes(F)
              : (Traits.Inlines || IsNew) && !TheLedger.labelsIn(F).empty())
      Changed.push_back(&F);
  };
  if (Ran.ChangesAnyFunction)
    for_each(M, Consider);
  for (const WeakVH &F : Ran.Functions)
    if (F)
      Consider(*cast<Function>(F));
  for (Function *F : Changed)
    if (KeptEdges && !Traits.Inlines && TheLedger.stateOf(*F))
      TheLedger.restoreLabels(*F);
  transfer(TheLedger, Changed, Traits);
  return Changed;
}

} // namespace loopreport
