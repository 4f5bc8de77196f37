//===- Tracker.cpp - Keeping the ledger true while passes run -------------===//

#include "passes/Tracker.h"

#include "passes/ledger/Transfer.h"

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

Tracker::Tracker(Module &M, Ledger Opened, Pinning Pins)
    : M(M), Books(std::move(Opened)), Pins(Pins) {}

void Tracker::beforePass(StringRef Name, const Any &Unit) {
  Pass = {};
  Pass.Name = Name;
  const Loop *L = unitAs<Loop>(Unit);
  Function *F = L ? L->getHeader()->getParent() : unitAs<Function>(Unit);
  if (F) {
    Page *Filed = Books.page(*F);
    if (!Filed)
      return;
    Pass.Functions.emplace_back(F);
    if (habitsOf(Name).Skips && std::exchange(Filed->Stale, false))
      Filed->Current->refreshEffects();
    if (L && Name == "LoopIdiomRecognizePass")
      Pass.Stores.emplace(*L);
    if (L && is_contained({"IndVarSimplifyPass", "LoopDeletionPass",
                           "LoopIdiomRecognizePass"},
                          Name))
      Pass.Idle = IdleLoop::note(*Filed->Current, *L, LatestIdiom);
    if (Name == "DSEPass")
      rememberLengths(*F);
    if (Name == "SimplifyCFGPass" && Pins == Pinning::Allowed &&
        Filed->HasVersions)
      Pass.Branches.emplace(*Filed->Current);
    if (Name == "LoopVectorizePass")
      Pass.Vectorizer = std::make_unique<VectorizerWatch>(Books, *F, Pins);
    return;
  }
  const auto *Group = unitAs<LazyCallGraph::SCC>(Unit);
  Pass.Roams =
      !Group || (Name != "InlinerPass" && Name != "PostOrderFunctionAttrsPass");
  if (!Pass.Roams)
    for (const LazyCallGraph::Node &Member : *Group)
      Pass.Functions.emplace_back(&Member.getFunction());
}

void Tracker::afterPass(StringRef Name, const PreservedAnalyses &Kept) {
  Running Ran = std::exchange(Pass, {});
  if (Ran.Name != Name)
    return;
  if (Ran.Vectorizer) {
    Ran.Vectorizer->finish();
    return;
  }
  auto First = [&]() -> Function & {
    return *cast<Function>(Ran.Functions.front());
  };
  // LLVM 22 makes a CRC table without saying that it changed anything.
  if (Ran.Stores && Ran.Idle)
    Ran.Idle->doubtIfTabled(Books, *Books.page(First())->Current);
  if (Kept.areAllPreserved())
    return;
  // Any other change might leave the loop with fewer trips than the call says.
  if (Name != "IndVarSimplifyPass")
    LatestIdiom = Ran.Stores ? Ran.Stores->result() : std::nullopt;
  if (Ran.Idle)
    Ran.Idle->settle(Books, *Books.page(First())->Current);
  if (Ran.Branches)
    Ran.Branches->pinFolded(Books, First(), *Books.page(First())->Current);

  // A pass that keeps every edge can only have made conditions constant.
  PassHabits Habits = habitsOf(Name);
  bool KeptEdges = Kept.allAnalysesInSetPreserved<CFGAnalyses>();
  if (!Habits.Known && KeptEdges)
    Habits = {};
  SmallVector<Function *> Changed;
  auto Consider = [&](Function &F) {
    if (F.isDeclaration())
      return;
    Page *Filed = Books.page(F);
    if (Filed)
      Filed->Stale = true;
    // A function that the pass made may have labelled code of another.
    bool Fresh = Known.insert({&F, true}).second;
    if (Filed ? Habits.Inlines || !Filed->Current->describes(F)
              : (Habits.Inlines || Fresh) && !Books.labelsIn(F).empty())
      Changed.push_back(&F);
  };
  if (Ran.Roams)
    for_each(M, Consider);
  for (const WeakVH &F : Ran.Functions)
    if (F)
      Consider(*cast<Function>(F));
  for (Function *F : Changed)
    if (KeptEdges && !Habits.Inlines && Books.page(*F))
      Books.restoreLabels(*F);
  transfer(Books, Changed, Habits);
}

} // namespace loopreport
