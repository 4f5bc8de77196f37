//===- CallTreeBuilder.cpp - Merging the threads' stacks ------------------===//

#include "tools/report/CallTreeBuilder.h"

using namespace llvm;

namespace loopreport::report {

std::vector<ContextId> CallTreeBuilder::add(const profile::Thread &Thread) {
  // By frame; the root stands for a frame that has no node yet.
  std::vector<ContextId> NodeOf(Thread.Frames.size(), CallTree::Root);
  std::vector<ContextId> Leaves;
  for (const profile::Stack &Stack : Thread.Stacks) {
    SmallVector<std::pair<uint32_t, const FrameInfo *>, 64> NewFrames;
    std::optional<uint32_t> Frame = Stack.Leaf;
    for (; Frame && NodeOf[*Frame] == CallTree::Root;
         Frame = Thread.Frames[*Frame].Caller)
      NewFrames.emplace_back(*Frame, &Code.resolve(Thread.Frames[*Frame]));

    ContextId Id = Frame ? NodeOf[*Frame] : CallTree::Root;
    if (!Frame && Stack.Truncated)
      Id = child(Id, ContextKind::UnknownCallers, 0);
    for (auto [Index, Info] : reverse(NewFrames))
      Id = NodeOf[Index] = instruction(Id, *Info);

    ContextNode &Leaf = Tree.Nodes[Id];
    if (Leaf.Samples == 0)
      Leaf.Waiting = Code.isWaiting(stackOf(Id));
    Leaf.Samples += Stack.Samples;
    Leaf.CpuNs += Stack.CpuNs;
    Leaves.push_back(Id);
  }
  return Leaves;
}

SmallVector<const FrameInfo *, 64>
CallTreeBuilder::stackOf(ContextId Leaf) const {
  SmallVector<const FrameInfo *, 64> Stack;
  for (ContextId Id = Leaf; Id != CallTree::Root; Id = Tree.Nodes[Id].Parent)
    if (FrameOf[Id])
      Stack.push_back(FrameOf[Id]);
  return Stack;
}

ContextId CallTreeBuilder::child(ContextId Parent, ContextKind Kind,
                                 uint32_t Index) {
  auto [Entry, New] = Children.try_emplace(
      {Parent, static_cast<uint32_t>(Kind), Index}, Tree.Nodes.size());
  if (New) {
    Tree.Nodes.push_back({.Kind = Kind, .Parent = Parent, .Index = Index});
    FrameOf.push_back(nullptr);
  }
  return Entry->second;
}

ContextId CallTreeBuilder::instruction(ContextId CallSite,
                                       const FrameInfo &Frame) {
  auto [Entry, New] = Instructions.try_emplace({CallSite, &Frame});
  if (!New)
    return Entry->second;
  ContextId Parent = child(CallSite, ContextKind::Function, Frame.Function);
  if (Frame.Version)
    Parent = loopNest(Parent, Frame.Version->first);
  Entry->second = Tree.Nodes.size();
  Tree.Nodes.push_back({.Kind = ContextKind::Instruction,
                        .Parent = Parent,
                        .Index = Frame.Function,
                        .Address = Frame.Address,
                        .Source = Frame.Source});
  FrameOf.push_back(&Frame);
  return Entry->second;
}

/// Adds the loops and inlined calls from \p Function down to a copy of a loop,
/// and returns the node of that loop.
ContextId CallTreeBuilder::loopNest(ContextId Function, uint32_t CopyIndex) {
  SmallVector<const Copy *> Nest;
  for (std::optional<uint32_t> Index = CopyIndex; Index;
       Index = Loops.Copies[*Index].Parent)
    if (!Code.neverRan(*Index))
      Nest.push_back(&Loops.Copies[*Index]);

  ContextId Id = Function;
  // A loop was inlined through the calls of the loop around it, and maybe more.
  size_t Depth = 0;
  for (const Copy *Loop : reverse(Nest)) {
    for (; Depth < Loop->Facts->InlinedAt.size(); ++Depth)
      Id = child(Id, ContextKind::Inlined, inlinedCall(*Loop, Depth));
    Id = child(Id, ContextKind::Loop, Loop->Row);
  }
  return Id;
}

/// One of the calls that inlined \p Loop; \p Depth is 0 for the outermost.
uint32_t CallTreeBuilder::inlinedCall(const Copy &Loop, size_t Depth) {
  ArrayRef<facts::Site> Calls =
      ArrayRef(Loop.Facts->InlinedAt).drop_back(Depth);
  facts::Site Call = Calls.back();
  StringRef Callee;
  if (Calls.size() == 1)
    Callee = Loop.Facts->SourceFunction;
  auto [Entry, New] = InlinedIndex.try_emplace(
      {Callee, Loops.path(Loop, Call.File), Call.Line, Call.Column},
      Tree.InlinedCalls.size());
  if (New)
    Tree.InlinedCalls.push_back({Callee.str(), Loops.locate(Loop, Call)});
  return Entry->second;
}

} // namespace loopreport::report
