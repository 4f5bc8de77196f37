//===- LabelMap.cpp - Where the labels are after a pass -------------------===//

#include "passes/ledger/LabelMap.h"

#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace loopreport {
namespace {

bool isTrusted(const ShadowCFG &Old, NodeId Marked,
               const ShadowCFG::Node &NewNode, bool FollowsCall,
               bool LeadsToStop, const PassTraits &Traits) {
  if (Traits.Labels == PassTraits::Trust::All)
    return true;
  const ShadowCFG::Node &OldNode = Old.Nodes[Marked];
  // No pass speculates a call that may not come back.
  if ((OldNode.AfterCall && FollowsCall) ||
      (LeadsToStop && Old.mayStopIn(Marked)))
    return true;
  // Empty landing pads get merged with their twins.
  if (OldNode.block() == NewNode.block())
    return OldNode.AfterCall || !NewNode.block()->isEHPad();
  return Traits.Labels == PassTraits::Trust::UnmovedOrCopied &&
         !Old.firstNode(NewNode.block());
}

/// The labels in node \p Id that can run, each with whether it comes right
/// after the call before the node.
SmallVector<std::pair<const DbgLabelRecord *, bool>>
labelsInNode(const Ledger &TheLedger, const ShadowCFG &CFG, NodeId Id) {
  SmallVector<std::pair<const DbgLabelRecord *, bool>> Labels;
  const ShadowCFG::Node &Node = CFG.Nodes[Id];
  for (const Instruction &I : CFG.instructions(Id)) {
    if (&I != Node.First && isa<UnreachableInst>(I) &&
        mayNotComeBack(*I.getPrevNode()))
      break;
    for (const DbgRecord &Record : I.getDbgRecordRange())
      if (TheLedger.ownerOf(Record))
        Labels.emplace_back(cast<DbgLabelRecord>(&Record),
                            Node.AfterCall && &I == Node.First &&
                                Labels.empty());
  }
  return Labels;
}

} // namespace

std::vector<LabelMap> findLabels(Ledger &TheLedger, const Function &F,
                                 const ShadowCFG &New,
                                 const PassTraits &Traits) {
  std::vector<LabelMap> Maps;
  DenseMap<std::pair<const FunctionState *, const DILocation *>, unsigned>
      Index;
  auto MapOf = [&](const FunctionState *From,
                   const DILocation *InlinedAt) -> LabelMap & {
    auto [Found, Fresh] = Index.try_emplace({From, InlinedAt}, Maps.size());
    if (Fresh) {
      BitVector None(From->CFG->Nodes.size());
      Maps.push_back({From->CFG.get(), false, InlinedAt, {}, None, None, None});
    }
    return Maps[Found->second];
  };
  if (const FunctionState *Own = TheLedger.stateOf(F)) {
    LabelMap &Map = MapOf(Own, nullptr);
    Map.Own = true;
    Map.Trusted.reserve(New.Nodes.size());
    Map.Trusted[ShadowCFG::Entry] = {ShadowCFG::Entry};
    Map.Trusted[ShadowCFG::Exit] = {ShadowCFG::Exit};
  }

  for (NodeId Id = ShadowCFG::FirstBlock; Id < New.Nodes.size(); ++Id) {
    const ShadowCFG::Node &Node = New.Nodes[Id];
    auto Labels = labelsInNode(TheLedger, New, Id);
    for (auto [Label, FollowsCall] : Labels) {
      LabelMap &Map =
          MapOf(TheLedger.ownerOf(*Label), Label->getDebugLoc().getInlinedAt());
      NodeId Marked = Label->getLabel()->getLine();
      if (Marked >= Map.Old->Nodes.size())
        continue;
      bool LeadsToStop = New.isDeadEnd(Id) && Label == Labels.back().first;
      if (isTrusted(*Map.Old, Marked, Node, FollowsCall, LeadsToStop, Traits)) {
        Map.Trusted[Id].push_back(Marked);
        Map.Seen.set(Marked);
        if (Node.Unspeculatable && Map.Old->Nodes[Marked].Unspeculatable)
          Map.Unspeculatable.set(Marked);
      } else {
        Map.Untrusted.set(Marked);
      }
    }
  }
  return Maps;
}

} // namespace loopreport
