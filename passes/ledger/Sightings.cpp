//===- Sightings.cpp - Where the labels are after a pass ------------------===//

#include "passes/ledger/Sightings.h"

#include "llvm/IR/DebugProgramInstruction.h"

using namespace llvm;

namespace loopreport {
namespace {

bool isTrusted(const Sheet &Old, NodeId Marked, const Sheet::Node &Here,
               bool FollowsCall, const PassHabits &Habits) {
  if (Habits.Labels == PassHabits::Trust::All)
    return true;
  const Sheet::Node &Was = Old.Nodes[Marked];
  // No pass speculates a call that may not come back.
  if (Was.AfterCall && FollowsCall)
    return true;
  // Empty landing pads get merged with their twins.
  if (Was.block() == Here.block())
    return Was.AfterCall || !Here.block()->isEHPad();
  return Habits.Labels == PassHabits::Trust::UnmovedOrCopied &&
         !Old.firstNode(Here.block());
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
    bool FollowsCall = Here.AfterCall;
    for (const Instruction &I : New.instructions(Id)) {
      for (const DbgRecord &Record : I.getDbgRecordRange()) {
        const Page *From = Books.pageOf(Record);
        if (!From)
          continue;
        Sightings &Layer = LayerOf(From, Record.getDebugLoc().getInlinedAt());
        NodeId Marked = cast<DbgLabelRecord>(Record).getLabel()->getLine();
        if (Marked >= Layer.Old->Nodes.size())
          continue;
        if (isTrusted(*Layer.Old, Marked, Here,
                      std::exchange(FollowsCall, false), Habits)) {
          Layer.Trusted[Id].push_back(Marked);
          Layer.Seen.set(Marked);
          if (Here.Anchored && Layer.Old->Nodes[Marked].Anchored)
            Layer.Anchored.set(Marked);
        } else {
          Layer.Strayed.set(Marked);
        }
      }
      FollowsCall = false;
    }
  }
  return Layers;
}

} // namespace loopreport
