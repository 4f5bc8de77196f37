//===- Sightings.cpp - Where the labels are after a pass ------------------===//

#include "passes/ledger/Sightings.h"

#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace loopreport {
namespace {

bool isTrusted(const Sheet &Old, NodeId Marked, const Sheet::Node &Here,
               bool FollowsCall, bool LeadsToStop, const PassHabits &Habits) {
  if (Habits.Labels == PassHabits::Trust::All)
    return true;
  const Sheet::Node &Was = Old.Nodes[Marked];
  // No pass speculates a call that may not come back.
  if ((Was.AfterCall && FollowsCall) || (LeadsToStop && Old.mayStopIn(Marked)))
    return true;
  // Empty landing pads get merged with their twins.
  if (Was.block() == Here.block())
    return Was.AfterCall || !Here.block()->isEHPad();
  return Habits.Labels == PassHabits::Trust::UnmovedOrCopied &&
         !Old.firstNode(Here.block());
}

/// The labels in node \p Id that can run, each with whether it comes right
/// after the call before the node.
SmallVector<std::pair<const DbgLabelRecord *, bool>>
labelsInNode(const Ledger &Books, const Sheet &S, NodeId Id) {
  SmallVector<std::pair<const DbgLabelRecord *, bool>> Labels;
  const Sheet::Node &Here = S.Nodes[Id];
  for (const Instruction &I : S.instructions(Id)) {
    if (&I != Here.First && isa<UnreachableInst>(I) &&
        mayNotComeBack(*I.getPrevNode()))
      break;
    for (const DbgRecord &Record : I.getDbgRecordRange())
      if (Books.pageOf(Record))
        Labels.emplace_back(cast<DbgLabelRecord>(&Record),
                            Here.AfterCall && &I == Here.First &&
                                Labels.empty());
  }
  return Labels;
}

} // namespace

std::vector<Sightings> findLabels(Ledger &Books, const Function &F,
                                  const Sheet &New, const PassHabits &Habits) {
  std::vector<Sightings> Layers;
  DenseMap<std::pair<const Page *, const DILocation *>, unsigned> Index;
  auto LayerOf = [&](const Page *From,
                     const DILocation *InlinedAt) -> Sightings & {
    auto [Found, Fresh] = Index.try_emplace({From, InlinedAt}, Layers.size());
    if (Fresh) {
      BitVector None(From->Current->Nodes.size());
      Layers.push_back(
          {From->Current.get(), false, InlinedAt, {}, None, None, None});
    }
    return Layers[Found->second];
  };
  if (const Page *Own = Books.page(F)) {
    Sightings &Layer = LayerOf(Own, nullptr);
    Layer.Own = true;
    Layer.Trusted[Sheet::Entry] = {Sheet::Entry};
    Layer.Trusted[Sheet::Exit] = {Sheet::Exit};
  }

  for (NodeId Id = Sheet::FirstBlock; Id < New.Nodes.size(); ++Id) {
    const Sheet::Node &Here = New.Nodes[Id];
    auto Labels = labelsInNode(Books, New, Id);
    for (auto [Label, FollowsCall] : Labels) {
      Sightings &Layer =
          LayerOf(Books.pageOf(*Label), Label->getDebugLoc().getInlinedAt());
      NodeId Marked = Label->getLabel()->getLine();
      if (Marked >= Layer.Old->Nodes.size())
        continue;
      bool LeadsToStop = New.isDeadEnd(Id) && Label == Labels.back().first;
      if (isTrusted(*Layer.Old, Marked, Here, FollowsCall, LeadsToStop,
                    Habits)) {
        Layer.Trusted[Id].push_back(Marked);
        Layer.Seen.set(Marked);
        if (Here.Anchored && Layer.Old->Nodes[Marked].Anchored)
          Layer.Anchored.set(Marked);
      } else {
        Layer.Strayed.set(Marked);
      }
    }
  }
  return Layers;
}

} // namespace loopreport
