//===- ShadowCFG.cpp - Where each loop event happens ----------------------===//

#include "passes/ledger/ShadowCFG.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace loopreport {
namespace {

using BlockList = SmallVector<BasicBlock *, 2>;

BlockList liveSuccessors(BasicBlock &Block, bool AllEdges = false) {
  Instruction *Last = Block.getTerminator();
  BlockList Live;
  auto *Branch = dyn_cast<BranchInst>(Last);
  auto *Switch = dyn_cast<SwitchInst>(Last);
  if (!AllEdges && Branch && Branch->isConditional() &&
      isa<ConstantInt>(Branch->getCondition())) {
    Live.push_back(Branch->getSuccessor(
        cast<ConstantInt>(Branch->getCondition())->isOne() ? 0 : 1));
  } else if (!AllEdges && Switch && isa<ConstantInt>(Switch->getCondition())) {
    Live.push_back(
        Switch->findCaseValue(cast<ConstantInt>(Switch->getCondition()))
            ->getCaseSuccessor());
  } else if (Branch) {
    Live.push_back(Branch->getSuccessor(0));
    if (Branch->isConditional() && Branch->getSuccessor(1) != Live.front())
      Live.push_back(Branch->getSuccessor(1));
  } else {
    append_range(Live, SmallSetVector<BasicBlock *, 8>(succ_begin(Last),
                                                       succ_end(Last)));
  }
  erase_if(Live, [](const BasicBlock *Next) {
    return isa<UnreachableInst>(Next->back()) &&
           isa<UnreachableInst>(*Next->getFirstNonPHIIt());
  });
  return Live;
}

SmallVector<BasicBlock *> livePostOrder(Function &F, bool AllEdges) {
  SmallVector<BasicBlock *> Order;
  DenseSet<BasicBlock *> Seen(F.size());
  SmallVector<std::pair<BasicBlock *, BlockList>> Stack;
  auto Enter = [&](BasicBlock *Block) {
    if (Seen.insert(Block).second)
      Stack.emplace_back(Block, liveSuccessors(*Block, AllEdges));
  };
  Enter(&F.getEntryBlock());
  while (!Stack.empty()) {
    if (Stack.back().second.empty())
      Order.push_back(Stack.pop_back_val().first);
    else
      Enter(Stack.back().second.pop_back_val());
  }
  return Order;
}

/// The part of tracked loop \p Id's effect that ends every one of \p Edges.
std::optional<Effect> takeCommonEnd(ArrayRef<Events *> Edges, TrackedId Id) {
  Effect First = Edges.front()->get(Id);
  if (all_of(Edges, [&](const Events *E) { return E->get(Id) == First; })) {
    for (Events *E : Edges)
      E->set(Id, {});
    return First;
  }
  SmallVector<Effect> Rests;
  for (const Events *E : Edges) {
    std::optional<Effect> Rest = E->get(Id).withoutLastIteration();
    if (!Rest)
      return std::nullopt;
    Rests.push_back(*Rest);
  }
  for (auto [E, Rest] : zip(Edges, Rests))
    E->set(Id, Rest);
  return Effect::iterate();
}

/// Moves the iterations that both ways out of \p Branch have onto it, for
/// tracked loops whose entries are settled.
void hoistCommonIterations(ShadowCFG::Node &Branch) {
  for (const auto &[Id, First] : Events(Branch.Out[0].Effects)) {
    Effect Second = Branch.Out[1].Effects.get(Id);
    int64_t Common = std::min(First.Iterations, Second.Iterations);
    if (Common <= 0 || First.After != Effect::Pending::AsBefore ||
        Second.After != Effect::Pending::AsBefore)
      continue;
    Branch.Effects.append(Id, Effect::iterations(Common));
    for (ShadowCFG::Edge &Next : Branch.Out)
      Next.Effects.append(Id, Effect::iterations(-Common));
  }
}

/// Moves what \p Preheader shares with its loop's back edge onto its own edge.
void sinkLikeBackEdge(ShadowCFG::Node &Preheader, const Events &Back) {
  Events &Entering = Preheader.Out.front().Effects;
  for (const auto &[Id, Value] : Back)
    if (Preheader.Effects.get(Id) == Value && Entering.get(Id) == Effect{}) {
      Preheader.Effects.set(Id, {});
      Entering.set(Id, Value);
    }
}

void noteEffects(ShadowCFG::Node &Node, const Instruction &I) {
  bool Cuts = mayNotComeBack(I);
  Node.Unspeculatable |= Cuts || I.mayReadOrWriteMemory();
  Node.HasEffects |= Cuts || (I.mayWriteToMemory() && !isa<IntrinsicInst>(I));
}

bool branchesTo(const ShadowCFG::Node &Node, size_t Successors) {
  return Node.Out.size() == Successors && Node.block() &&
         isa<BranchInst>(Node.block()->getTerminator());
}

} // namespace

bool mayNotComeBack(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || Call->isMustTailCall())
    return false;
  if (Call->isInlineAsm() || isa<IntrinsicInst>(Call))
    return Call->doesNotReturn() ||
           Call->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp;
  return !Call->doesNotThrow() || !Call->hasFnAttr(Attribute::WillReturn) ||
         Call->hasFnAttr(Attribute::ReturnsTwice);
}

ShadowCFG::ShadowCFG(Function &F, bool AllEdges) : Nodes(FirstBlock) {
  SmallVector<BasicBlock *> Order = livePostOrder(F, AllEdges);
  Nodes.reserve(FirstBlock + (Order.size() * 2));
  FirstNodes.reserve(Order.size());
  auto Connect = [&](NodeId From, NodeId To) {
    Nodes[From].Out.push_back({To, {}});
    Nodes[To].In.push_back(From);
  };
  SmallVector<NodeId> Lasts;
  for (BasicBlock *Block : reverse(Order)) {
    FirstNodes[Block] = Nodes.size();
    bool Cut = true;
    for (Instruction &I : *Block) {
      // SimplifyCFG takes labels off `unreachable`, and does not say so.
      if (Cut && (&I == &Block->front() || !isa<UnreachableInst>(I))) {
        Node &Node = Nodes.emplace_back();
        Node.Block = Block;
        Node.First = &I;
        Node.AfterCall = &I != &Block->front();
        if (Node.AfterCall) {
          Node.Call = I.getPrevNode();
          Connect(Nodes.size() - 2, Nodes.size() - 1);
        }
      }
      Cut = mayNotComeBack(I);
      noteEffects(Nodes.back(), I);
    }
    Lasts.push_back(Nodes.size() - 1);
  }
  Connect(Entry, FirstBlock);
  for (NodeId Last : Lasts) {
    BasicBlock &Block = *Nodes[Last].block();
    if (isa<ReturnInst>(Block.getTerminator()))
      Connect(Last, Exit);
    for (const BasicBlock *Next : liveSuccessors(Block, AllEdges))
      Connect(Last, FirstNodes[Next]);
  }
}

bool ShadowCFG::describes(const Function &F, bool AllowDeadEdges) const {
  if (Nodes[FirstBlock].block() != &F.getEntryBlock())
    return false;
  for (NodeId Id = FirstBlock; Id < Nodes.size(); ++Id) {
    const Node &Node = Nodes[Id];
    if (!Node.block() || callMoved(Id))
      return false;
    if (isCutAfter(Id))
      continue;
    BlockList Live = liveSuccessors(*Node.block());
    bool Returns = isa<ReturnInst>(Node.block()->getTerminator());
    size_t LiveEdges = 0;
    for (const Edge &Next : Node.Out) {
      BasicBlock *To = Nodes[Next.To].block();
      // The order is mostly the same, which saves searching a large switch.
      if (Next.To == Exit
              ? Returns
              : (LiveEdges < Live.size() && Live[LiveEdges] == To) ||
                    is_contained(Live, To))
        ++LiveEdges;
      else if (!AllowDeadEdges || !is_contained(successors(Node.block()), To))
        return false;
    }
    if (LiveEdges != Live.size() + (Returns ? 1 : 0))
      return false;
  }
  return true;
}

void ShadowCFG::refreshEffects() {
  for (Node &Node : Nodes)
    Node.Unspeculatable = Node.HasEffects = false;
  for (NodeId First = FirstBlock; First < Nodes.size(); ++First) {
    if (Nodes[First].AfterCall || !Nodes[First].block())
      continue;
    NodeId Id = First;
    for (const Instruction &I : *Nodes[First].block()) {
      noteEffects(Nodes[Id], I);
      if (isCutAfter(Id) && Nodes[Id + 1].Call == &I)
        ++Id;
    }
  }
}

void ShadowCFG::normalize() {
  for (Node &Node : Nodes)
    if (branchesTo(Node, 2))
      hoistCommonIterations(Node);
  for (NodeId Id = FirstBlock; Id < Nodes.size(); ++Id) {
    Node &Node = Nodes[Id];
    if (Node.In.size() == 2 && Node.In[0] < Id && Node.In[1] >= Id &&
        branchesTo(Nodes[Node.In[0]], 1))
      sinkLikeBackEdge(Nodes[Node.In[0]], edge(Node.In[1], Id)->Effects);
    if (edge(Node.In.front(), Id)->Effects.empty())
      continue;
    SmallVector<Events *> Edges;
    for (NodeId From : Node.In)
      Edges.push_back(&edge(From, Id)->Effects);
    for (TrackedId Tracked : to_vector(make_first_range(*Edges.front())))
      if (std::optional<Effect> Common = takeCommonEnd(Edges, Tracked))
        Node.Effects.set(Tracked, Common->then(Node.Effects.get(Tracked)));
  }
}

const ShadowCFG::Edge *ShadowCFG::edge(NodeId From, NodeId To) const {
  const auto &Out = Nodes[From].Out;
  const auto *Found = find_if(Out, [&](const Edge &E) { return E.To == To; });
  return Found == Out.end() ? nullptr : Found;
}

ShadowCFG::Edge *ShadowCFG::edge(NodeId From, NodeId To) {
  return const_cast<Edge *>(std::as_const(*this).edge(From, To));
}

Events &ShadowCFG::at(Place Where) {
  assert((!Where.To || edge(Where.From, *Where.To)) && "no such edge");
  return Where.To ? edge(Where.From, *Where.To)->Effects
                  : Nodes[Where.From].Effects;
}

std::map<TrackedId, EffectsByPlace> ShadowCFG::effectsByLoop() const {
  std::map<TrackedId, EffectsByPlace> Effects;
  forEachPlace(*this, [&](Place Where, const Events &Events) {
    for (const auto &[Id, Value] : Events)
      Effects[Id][Where] = Value;
  });
  return Effects;
}

std::optional<NodeId> ShadowCFG::firstNode(const BasicBlock *Block) const {
  auto Found = FirstNodes.find(Block);
  if (Found == FirstNodes.end() || Nodes[Found->second].block() != Block)
    return std::nullopt;
  return Found->second;
}

std::optional<NodeId> ShadowCFG::lastNode(const BasicBlock *Block) const {
  std::optional<NodeId> Id = firstNode(Block);
  while (Id && isCutAfter(*Id))
    ++*Id;
  return Id;
}

iota_range<NodeId> ShadowCFG::nodesOf(const BasicBlock *Block) const {
  std::optional<NodeId> First = firstNode(Block);
  return First ? seq_inclusive(*First, *lastNode(Block)) : seq<NodeId>(0, 0);
}

iterator_range<BasicBlock::iterator> ShadowCFG::instructions(NodeId Id) const {
  assert(Nodes[Id].block() && Nodes[Id].First && "the node has no code");
  return {Nodes[Id].First->getIterator(),
          isCutAfter(Id) ? Nodes[Id + 1].First->getIterator()
                         : Nodes[Id].block()->end()};
}

bool ShadowCFG::callMoved(NodeId Id) const {
  const auto *Call = cast_or_null<Instruction>(Nodes[Id].Call);
  if (!Nodes[Id].AfterCall)
    return false;
  if (!Call || !Call->getNextNode())
    return true;
  // A pass may have put new instructions before the label, but no other call.
  for (const Instruction &Next :
       make_range(std::next(Call->getIterator()), Call->getParent()->end())) {
    for (const DbgRecord &Record : Next.getDbgRecordRange())
      if (const auto *Label = dyn_cast<DbgLabelRecord>(&Record);
          Label && Label->getLabel()->getName().starts_with(LabelPrefix))
        return Label->getLabel()->getLine() != Id;
    if (isa<UnreachableInst>(Next))
      return false;
    if (mayNotComeBack(Next))
      break;
  }
  return true;
}

bool ShadowCFG::closesCycle(NodeId Id) const {
  return Id >= FirstBlock &&
         any_of(Nodes[Id].In, [&](NodeId From) { return From >= Id; });
}

} // namespace loopreport
